// The draft with its claims marked, and the list of those that were refused.
import { fill, h, icon } from "./dom.js";
import { badge, counted, MARKS, quoted, toneOf, VERDICTS } from "./words.js";

const STYLES = { code: "code", strong: "b", tag: "span.tag", syntax: "span.syntax" };
const styled = ({ text, style }) => (style ? h(STYLES[style], text) : text);

/** Pieces that follow each other in one claim, up to that claim's label. */
function runsOf(pieces) {
  const runs = [];
  for (const piece of pieces) {
    const last = runs.at(-1);
    if (last?.claim !== piece.claim || last.labelled) runs.push({ claim: piece.claim, pieces: [] });
    if (piece.text) runs.at(-1).pieces.push(piece);
    else runs.at(-1).labelled = true;
  }
  return runs;
}

function runView({ claim: number, pieces, labelled }, claims, pick) {
  if (!number) return pieces.map(styled);
  const claim = claims[number - 1], onclick = () => pick(number), words = h("span.words", pieces.map(styled));
  const name = `span.claim.${toneOf(claim)}${claim.blocking ? ".refused" : ""}`;
  // A claim that runs over several cells is one stop for the keyboard.
  if (!labelled) return h(name, { "data-part": number, onclick }, words);
  const onkeydown = (event) => {
    if (event.key !== "Enter" && event.key !== " ") return;
    event.preventDefault();
    onclick();
  };
  const label = { supported: claim.provenance, weak: `weak: ${claim.provenance}` }[claim.verdict] ?? claim.verdict;
  const spoken = `Claim ${number}, ${claim.verdict}, ${claim.provenance}: ${claim.text}`;
  return h(name, { role: "button", tabindex: 0, "aria-label": spoken, "data-part": number, "data-claim": number, onclick, onkeydown },
    pieces.length > 0 && [words, h("wbr")], h("span.label", h("b", number), icon(VERDICTS[claim.verdict].picture), label));
}

export function draftCard({ blocks, result: { claims } }, pick) {
  const cell = (pieces) => runsOf(pieces).map((run) => runView(run, claims, pick));
  const row = (cells, tag) => h("tr", cells.map((pieces) => h(tag, cell(pieces))));
  const blockView = ({ kind, rows: [first, ...rest] }) => {
    if (kind === "table") return h("div.wide", h("table", h("thead", row(first, "th")), h("tbody", rest.map((cells) => row(cells, "td")))));
    return kind === "code" ? h("pre", h("code", cell(first[0]))) : h({ heading: "h3", caption: "p.caption", text: "p" }[kind], cell(first[0]));
  };
  return h("section.card.draft", { "aria-label": "Draft" },
    h("header", h("h2", "Draft"), claims.length > 0 && h("span.aside", "Pick a claim to see its evidence")),
    h("div.text", blocks.map(blockView)));
}

export const refusedIn = (claims) => claims.flatMap((claim, at) => (claim.blocking ? [at + 1] : []));

export function refusedCard({ claims }, pick, step) {
  const numbers = refusedIn(claims), open = claims.every((claim) => !claim.blocking || claim.verdict === "unverified");
  const stepper = (by, picture, words) => h("button.quiet", { "aria-label": words, title: words, onclick: () => step(by) }, icon(picture));
  const item = (number) => {
    const { verdict, text } = claims[number - 1];
    return h(`li.${verdict}`, h("button", { "data-refused": number, onclick: () => pick(number) },
      badge(verdict, VERDICTS[verdict].picture, verdict), h("span.said", quoted(text)), h("span.opinion")));
  };
  return numbers.length > 0 && h("section.card.refusals", { "aria-label": "Refused claims" },
    h("header", h("h2", open ? `${counted(numbers.length, "claim")} not verified` : counted(numbers.length, "refused claim")),
      numbers.length > 1 && h("span.aside", stepper(-1, "up", "Previous refused claim"), stepper(1, "down", "Next refused claim"))),
    h("ol", numbers.map(item)));
}

export function showOpinions(page, marks) {
  for (const item of page.querySelectorAll("[data-refused]")) {
    const mark = MARKS[marks.find(({ claim }) => claim === Number(item.dataset.refused))?.opinion];
    fill(item.querySelector(".opinion"), mark && badge(...mark));
  }
}
