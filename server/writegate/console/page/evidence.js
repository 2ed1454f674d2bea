// One claim: its verdict, why, and each source with the deciding words marked.
import { ask, latestOnly } from "./api.js";
import { failure, fill, h, icon, reveal, sentence, toast } from "./dom.js";
import { ACQUIRED, badge, CLASSES, duration, moment, quoted, signed, toneOf, VERDICTS } from "./words.js";

const load = latestOnly();
const textOf = (row) => row.pieces.map((piece) => piece.text).join("");

export function showClaim(panel, view, number, actions) {
  const { id, claims } = view.result, claim = claims[number - 1], sources = h("div.exhibits", { "aria-busy": true });
  const decided = claim.verdict === "unverified" ? "left open" : "decided";
  const repeatsEvidence = claim.verdict === "supported" && /^[da]_\d+ has `/.test(claim.reason);
  fill(panel,
    h("header", h("h2", `Claim ${number} of ${claims.length}`), badge(toneOf(claim), VERDICTS[claim.verdict].picture, claim.verdict),
      h("span.aside", `${claim.kind.replace("_", " ")} · ${decided} by the ${claim.decided_by} · ${signed(claim.delta)}`)),
    h(`div.body.${toneOf(claim)}`,
      h("blockquote", quoted(claim.text)),
      h("dl", !repeatsEvidence && [h("dt", "Why"), h("dd", sentence(claim.reason))], claim.fix && [h("dt", "Fix"), h("dd", sentence(claim.fix))]),
      actions, sources));

  const show = () => load(`decisions/${id}/claims/${number}`, (exhibits) => {
    fill(sources, exhibits.map((exhibit) => exhibitView(exhibit, claim, view.made_at))).ariaBusy = false;
    if (!exhibits.length) fill(sources, h("p.nothing", icon("none"), "No source was found for this claim."));
    for (const text of sources.querySelectorAll(".source")) if (text.querySelector("mark")) reveal(text.querySelector("mark"), text);
    // Beside the draft the panel is a box of its own, so this moves nothing else.
    if (sources.querySelector("mark")) reveal(sources.querySelector("mark"), sources.parentElement);
  }, (error) => (fill(sources, failure(error, show)).ariaBusy = false));
  show();
}

const marked = (pieces) => pieces.map((piece) => (piece.marked ? h("mark", piece.text) : piece.text));

function exhibitView(exhibit, claim, decidedAt) {
  const { key, origin, provenance, registered_as: registered, observed_at: observed, rows } = exhibit;
  // What was found for a doubtful claim is only the best candidate, and must not read as its support.
  const decides = claim.sources.includes(key), acquired = ACQUIRED[exhibit.acquired];
  const age = observed && moment(observed, `${duration((new Date(decidedAt) - new Date(observed)) / 1000)} old when checked`);
  const hasColumns = rows.every((row) => textOf(row).length < 200) && rows.some((row) => /\S( {3}|\t)|[=_-]{8}/.test(textOf(row)));
  return h(`section.exhibit${decides ? "" : ".guess"}`,
    h("h3", decides ? VERDICTS[claim.verdict].evidence : "Nearest, but not support:", " ", h("b", key)),
    h("div.frame",
      h("div.about",
        origin && h("code.origin", marked(exhibit.marked_origin)),
        h("div.facts",
          h(`span.badge.${provenance}`, { title: CLASSES[provenance] }, provenance),
          registered && registered !== provenance && h("span", `registered as ${registered}`),
          age && h("span", icon("clock"), age),
          h("span", icon(acquired.picture), acquired.words))),
      [exhibit, ...exhibit.via].map(retractionView),
      !observed && h("p.warning.plain", icon("weak"), "The source's text was pruned. Only these words are kept."),
      exhibit.absence && rows.length > 0 && h("p.warning.plain", icon("none"), "No words are quoted: this rests on what the source lacks."),
      h(`div.source${hasColumns ? "" : ".wrapped"}`, { tabindex: 0, role: "group", "aria-label": `The text of ${key}` },
        h("div", rows.map((row) => rowView(row, key)), !rows.length && observed && h("div.gap", "The output was empty.")))),
    exhibit.via.length > 0 && h("ol.path", { "aria-label": "The path from the source to the claim" },
      [exhibit, ...exhibit.via].map((step) => h("li", h("b", step.key), " ", step.origin)), h("li", "this claim")));
}

function retractionView({ key, retraction }) {
  return retraction && h("p.warning.block", icon("weak"),
    h("span", `${key} was retracted on `, moment(retraction.made_at), retraction.reason && `: ${retraction.reason}`));
}

function rowView({ line, pieces, left_out: leftOut }, key) {
  if (!leftOut) return h(`div.row${pieces.some((piece) => piece.marked) ? ".hit" : ""}`, { "data-line": line }, h("span", marked(pieces)));
  const onclick = async () => {
    gap.disabled = true;
    try {
      const rows = await ask(`sources/${key}/${leftOut.join("/")}`);
      gap.closest(".source").focus({ preventScroll: true });
      gap.replaceWith(...rows.map((row) => rowView(row, key)));
    } catch (error) {
      gap.disabled = false;
      toast(error.message);
    }
  };
  const gap = h("button.gap", { onclick }, h("span", `Show ${pieces[0].text}`));
  return gap;
}
