// One claim: its verdict, why, and each source with the deciding words marked.
import { latestOnly } from "./api.js";
import { failure, fill, h, icon, sentence } from "./dom.js";
import { ACQUIRED, badge, CLASSES, duration, moment, signed, toneOf, VERDICTS } from "./words.js";

const load = latestOnly();
const textOf = (row) => row.pieces.map((piece) => piece.text).join("");

export function showClaim(panel, view, number) {
  const { id, claims } = view.result, claim = claims[number - 1], sources = h("div.exhibits", { "aria-busy": true });
  const decided = claim.verdict === "unverified" ? "left open" : "decided";
  const repeatsEvidence = claim.verdict === "supported" && /^[da]_\d+ has `/.test(claim.reason);
  fill(panel,
    h("header", h("h2", `Claim ${number} of ${claims.length}`), badge(toneOf(claim), VERDICTS[claim.verdict].picture, claim.verdict),
      h("span.aside", `${claim.kind.replace("_", " ")} · ${decided} by the ${claim.decided_by} · ${signed(claim.delta)}`)),
    h(`div.body.${toneOf(claim)}`,
      h("blockquote", claim.text),
      h("dl", !repeatsEvidence && [h("dt", "Why"), h("dd", sentence(claim.reason))], claim.fix && [h("dt", "Fix"), h("dd", sentence(claim.fix))]),
      sources));

  const show = (far) => load(`decisions/${id}/claims/${number}${far ? "?far" : ""}`, (exhibits) => {
    const hadFocus = sources.contains(document.activeElement);
    fill(sources, exhibits.map((exhibit) => exhibitView(exhibit, claim, view.made_at, !far && (() => show(true))))).ariaBusy = false;
    if (!exhibits.length) fill(sources, h("p.nothing", icon("none"), "No source was found for this claim."));
    for (const text of sources.querySelectorAll(".source")) scrollToMark(text);
    if (hadFocus) sources.querySelector(".source").focus();
  }, (error) => (fill(sources, failure(error, () => show(far))).ariaBusy = false));
  show(false);
}

function scrollToMark(text) {
  const mark = text.querySelector("mark");
  if (!mark) return;
  text.scrollTop = mark.offsetTop - text.clientHeight / 2;
  if (mark.offsetLeft > text.clientWidth * 0.8) text.scrollLeft = mark.offsetLeft - text.clientWidth / 3;
}

function exhibitView(exhibit, claim, decidedAt, showMore) {
  const { key, origin, provenance, registered_as: registered, observed_at: observed, rows } = exhibit;
  // What was found for a doubtful claim is only the best candidate, and must not read as its support.
  const decides = claim.sources.includes(key), acquired = ACQUIRED[exhibit.acquired];
  const age = observed && moment(observed, `${duration((new Date(decidedAt) - new Date(observed)) / 1000)} old when checked`);
  const hasColumns = rows.every((row) => textOf(row).length < 200) && rows.some((row) => /\S( {3}|\t)/.test(textOf(row)));
  return h(`section.exhibit${decides ? "" : ".guess"}`,
    h("h3", decides ? VERDICTS[claim.verdict].evidence : "Nearest, but not support:", " ", h("b", key)),
    h("div.frame",
      h("div.about",
        origin && h("code.origin", origin),
        h("div.facts",
          h(`span.badge.${provenance}`, { title: CLASSES[provenance] }, provenance),
          registered && registered !== provenance && h("span", `registered as ${registered}`),
          age && h("span", icon("clock"), age),
          h("span", icon(acquired.picture), acquired.words))),
      [exhibit, ...exhibit.via].map(retractionView),
      !observed && h("p.warning.plain", icon("weak"), "The source's text was pruned. Only these words are kept."),
      h(`div.source${hasColumns ? "" : ".wrapped"}`, { tabindex: 0, role: "group", "aria-label": `The text of ${key}` },
        h("div", rows.map((row) => rowView(row, showMore)), !rows.length && h("div.gap", "The output was empty.")))),
    exhibit.via.length > 0 && h("ol.path", { "aria-label": "The path from the source to the claim" },
      [exhibit, ...exhibit.via].map((step) => h("li", h("b", step.key), " ", step.origin)), h("li", "this claim")));
}

function retractionView({ key, retraction }) {
  return retraction && h("p.warning.block", icon("weak"),
    h("span", `${key} was retracted on `, moment(retraction.made_at), retraction.reason && `: ${retraction.reason}`));
}

function rowView({ line, pieces }, showMore) {
  if (line === null) return showMore ? h("button.gap", { onclick: showMore }, `Show ${pieces[0].text}`) : h("div.gap", pieces[0].text);
  const text = pieces.map((piece) => (piece.marked ? h("mark", piece.text) : piece.text));
  return h(`div.row${pieces.some((piece) => piece.marked) ? ".hit" : ""}`, { "data-line": line }, h("span", text));
}
