// One decision: the draft with its claims, the score, and the panels beside them.
import { approve, eventsOf, markWrong } from "./actions.js";
import { ask, go, latestOnly, place } from "./api.js";
import { byId, failure, fill, h, icon, notice, sentence, toast } from "./dom.js";
import { showClaim } from "./evidence.js";
import { lineageCard } from "./lineage.js";
import { showFollowed } from "./list.js";
import { counted, DECISIONS, moment, signed, toneOf, VERDICTS } from "./words.js";

const page = byId("decision"), load = latestOnly();
let wanted = null, open = null;

const backButton = () => h("button.quiet.back", { onclick: () => go({ id: null, claim: null }) }, icon("back"), "Decisions");

export function showDecision({ id, claim }) {
  if (id === wanted) return open && selectClaim(claim);
  [wanted, open] = [id, null];
  document.title = id ? `${id} · Writegate` : "Writegate";
  page.ariaBusy = Boolean(id);
  const show = (...content) => Object.assign(fill(page, content), { ariaBusy: false, scrollTop: 0 });
  if (!id) return show(notice("search", "Pick a decision", h("p", "You will see the draft, and the source behind each claim in it.")));
  load(`decisions/${encodeURIComponent(id)}`, (view) => {
    if (id !== wanted) return;
    open = { view, buttons: h("div.buttons"), events: h("ol.events"), lineage: lineageCard(id), panel: h("section.card.evidence", { "aria-label": "Evidence" }) };
    show(h("article", backButton(), heading(view), open.events, failedTiers(view.result),
      h("div.columns", draftCard(view), open.panel, scoreCard(view.result)), open.lineage.card));
    showAftermath(view.aftermath);
    selectClaim(place().claim);
  }, (error) => {
    const retry = () => {
      wanted = null;
      showDecision(place());
    };
    if (id === wanted) show(backButton(), failure(error, retry));
  });
}

function summary({ decision, claims, score, threshold }) {
  const refused = claims.filter((claim) => claim.blocking).length, all = counted(claims.length, "claim");
  if (decision === "unverified") return `${refused} of ${all} could not be checked, which is not a pass`;
  if (refused) return `${refused} of ${all} refused`;
  if (decision === "block") return `the score of ${score} is short of ${threshold}`;
  return claims.length ? `${all}, none refused` : "the draft makes no claim that needs a source";
}

function heading({ result, task, made_at: madeAt }) {
  const { name, picture } = DECISIONS[result.decision];
  return h("header.verdict",
    h(`span.seal.${result.decision}`, icon(picture)),
    h("div.title",
      h("h1", h(`b.${result.decision}`, name), " ", h("span", summary(result))),
      h("p", h("span", result.id), h("span", "for ", h("code", result.surface)),
        h("button.link", { title: "List only this task's decisions", onclick: () => go({ task }) }, task || "default task"), moment(madeAt))),
    open.buttons);
}

const failedTiers = ({ tiers }) => tiers.filter((tier) => tier.status === "failed").map((tier) =>
  h("p.warning.unverified", icon("weak"), h("span", sentence(`the ${tier.name} did not finish; run \`writegate doctor\`. `), tier.detail)));

function pickClaim(number) {
  go({ claim: number }, { replace: true });
  open?.panel.firstChild.scrollIntoView({ block: "nearest" });
}

const withTags = (text) => text.split(/(\[REF(?:\|[da]_\d+)+\])/).map((part, at) => (at % 2 ? h("span.tag", part) : part));

function draftCard({ draft, result }) {
  const claimView = ({ text, claim: number }) => {
    const claim = result.claims[number - 1], onclick = () => pickClaim(number);
    const onkeydown = (event) => {
      if (event.key !== "Enter" && event.key !== " ") return;
      event.preventDefault();
      onclick();
    };
    const label = { supported: claim.provenance, weak: `weak: ${claim.provenance}` }[claim.verdict] ?? claim.verdict;
    const name = `Claim ${number}, ${claim.verdict}, ${claim.provenance}: ${claim.text}`;
    return h(`span.claim.${toneOf(claim)}`, { role: "button", tabindex: 0, "aria-label": name, "data-claim": number, onclick, onkeydown },
      h("span.words", withTags(text)), h("span.label", h("b", number), icon(VERDICTS[claim.verdict].picture), label));
  };
  return h("section.card.draft", { "aria-label": "Draft" },
    h("header", h("h2", "Draft"), result.claims.length > 0 && h("span.aside", "Pick a claim to see its evidence")),
    h("div.text", draft.map((piece) => (piece.claim ? claimView(piece) : withTags(piece.text)))));
}

function scoreCard({ score, threshold, score_lines: lines, tiers, claims }) {
  const row = ({ label, points }, at) => {
    const number = Number(/^claim (\d+):/.exec(label)?.[1]), claim = claims[number - 1];
    const name = claim ? h("button.link", { tabindex: -1, onclick: () => pickClaim(number) }, sentence(label)) : sentence(at ? label : "Start");
    return h(`tr.${claim ? toneOf(claim) : "plain"}`, h("td", name), h("td", at ? signed(points) : String(points)));
  };
  const ran = tiers.filter((tier) => tier.status === "ran"), title = ran.map((tier) => `${tier.name}: ${tier.detail}`).join("\n");
  return h("section.card.score", { "aria-label": "Score" },
    h("header", h("h2", "Score"), ran.length > 0 && h("span.aside", { title }, `Checked by the ${ran.map((tier) => tier.name).join(" and the ")}`)),
    h("div.body", h("table", h("tbody", lines.map(row)),
      h("tfoot", h("tr", h("td", `Total, ${score < threshold ? "short of" : "against"} a threshold of ${threshold}`), h("td", String(score).replace("-", "−")))))));
}

function selectClaim(given) {
  const { view, panel, lineage } = open, { claims, id } = view.result;
  const number = claims[given - 1] ? Number(given) : Math.max(claims.findIndex((claim) => claim.blocking), 0) + 1;
  if (number === open.claim) return;
  open.claim = number;
  if (!claims.length) return fill(panel, notice("none", "No claims", h("p", "Nothing in this draft was checked against a source.")));
  for (const claim of page.querySelectorAll(".claim")) claim.ariaPressed = Number(claim.dataset.claim) === number;
  showClaim(panel, view, number);
  lineage.select(`${id}.${number}`);
}

export function stepThroughClaims(by) {
  const next = open && page.querySelector(`[data-claim="${open.claim + by}"]`);
  if (!next) return;
  go({ claim: open.claim + by }, { replace: true });
  next.focus();
}

function showAftermath(aftermath) {
  const { view, buttons, events, lineage } = open, { id, decision, claims } = view.result;
  if (open.shown === (open.shown = JSON.stringify(aftermath))) return;
  const changed = (message) => (after) => {
    toast(message);
    if (open?.view !== view) return;
    showAftermath(after);
    page.focus();
  };
  const onApprove = () => approve(view, changed(`${id} is approved, for one write.`));
  const onMark = () => markWrong(view, claims[open.claim - 1], changed(`${id} is marked as wrong.`));
  const unmark = () => ask(`decisions/${id}/mark`, { method: "DELETE" }).then(changed("The mark is removed."), (error) => toast(error.message));
  fill(buttons,
    !aftermath.mark && h("button", { "data-key": "m", onclick: onMark }, icon("flag"), "Mark wrong"),
    decision !== "allow" && !aftermath.override && h("button.primary", { "data-key": "a", onclick: onApprove }, "Approve…"));
  fill(events, eventsOf(aftermath, unmark));
  showFollowed(id, [...aftermath.writes.map((write) => write.passage), aftermath.override && "approved", aftermath.mark && "marked"]);
  lineage.draw();
}

/** An approval may be given in a terminal, or used by the agent, while the decision is open. */
export async function refreshDecision() {
  const asked = open, shown = open?.shown, aftermath = open && (await ask(`decisions/${open.view.result.id}/aftermath`));
  if (open && open === asked && open.shown === shown) showAftermath(aftermath);
}
