// One decision: the draft with its claims, the score, and the panels beside them.
import { approve, claimActions, eventsOf, markWrong } from "./actions.js";
import { ask, go, latestOnly, place } from "./api.js";
import { byId, failure, fill, h, icon, notice, reveal, sentence, toast } from "./dom.js";
import { draftCard, refusedCard, refusedIn, showOpinions } from "./draft.js";
import { showClaim } from "./evidence.js";
import { lineageCard } from "./lineage.js";
import { counted, DECISIONS, moment, signed, toneOf } from "./words.js";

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
    open = { view, buttons: h("div.buttons"), events: h("ol.events"), actions: h("div.actions"),
      lineage: lineageCard(id), panel: h("section.card.evidence", { "aria-label": "Evidence" }) };
    show(h("article", backButton(), heading(view), open.events, failedTiers(view.result),
      h("div.columns", refusedCard(view.result, pickClaim, stepThroughRefused), draftCard(view, pickClaim), open.panel, scoreCard(view.result)),
      open.lineage.card));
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
  const refused = refusedIn(claims), worst = refused.find((number) => claims[number - 1].verdict !== "unverified") ?? refused[0] ?? 1;
  const number = claims[given - 1] ? Number(given) : worst;
  if (number === open.claim) return;
  open.claim = number;
  if (!claims.length) return fill(panel, notice("none", "No claims", h("p", "Nothing in this draft was checked against a source.")));
  for (const part of page.querySelectorAll("[data-part]")) part.classList.toggle("picked", Number(part.dataset.part) === number);
  for (const claim of page.querySelectorAll("[data-claim], [data-refused]")) {
    claim.ariaPressed = Number(claim.dataset.claim ?? claim.dataset.refused) === number;
  }
  for (const box of page.querySelectorAll(".draft :is(.text, .wide, pre), .refusals ol")) {
    const picked = box.querySelector("[aria-pressed=true]");
    if (picked) reveal(picked, box);
  }
  showClaim(panel, view, number, open.actions);
  showClaimActions();
  lineage.select(`${id}.${number}`);
}

export function stepThroughRefused(by) {
  const numbers = open ? refusedIn(open.view.result.claims) : [], ahead = by > 0 ? numbers : numbers.toReversed();
  if (numbers.length) go({ claim: ahead.find((number) => (number - open.claim) * by > 0) ?? ahead[0] }, { replace: true });
}

export function stepThroughClaims(by) {
  const next = open && page.querySelector(`[data-claim="${open.claim + by}"]`);
  if (!next) return;
  go({ claim: open.claim + by }, { replace: true });
  next.focus();
}

/** What to do once the server has taken a person's action on this decision. */
function changing(view) {
  return (message) => (aftermath) => {
    toast(message);
    dispatchEvent(new Event("changed"));
    if (open?.view !== view) return;
    showAftermath(aftermath);
    page.focus({ preventScroll: true });
  };
}

function showClaimActions() {
  const { view, claim, actions } = open, mark = view.aftermath.claim_marks.find((given) => given.claim === claim);
  fill(actions, view.result.claims[claim - 1] && claimActions(view, claim, mark, changing(view)));
}

function showAftermath(aftermath) {
  const { view, buttons, events, lineage } = open, { id, claims } = view.result, changed = changing(view);
  if (open.shown === (open.shown = JSON.stringify(aftermath))) return;
  const retracted = JSON.stringify(aftermath.retractions) !== JSON.stringify(view.aftermath.retractions);
  view.aftermath = aftermath;
  const onApprove = () => approve(view, changed(`${id} is approved, for one write.`));
  const onMark = () => markWrong(view, claims[open.claim - 1], changed(`${id} is marked as wrong.`));
  const unmark = () => ask(`decisions/${id}/mark`, { method: "DELETE" }).then(changed("The mark is removed."), (error) => toast(error.message));
  fill(buttons,
    !aftermath.mark && h("button", { "data-key": "m", onclick: onMark }, icon("flag"), "Mark wrong"),
    aftermath.held && h("button.primary", { "data-key": "a", onclick: onApprove }, "Approve…"));
  fill(events, eventsOf(aftermath, unmark));
  showOpinions(page, aftermath.claim_marks);
  showClaimActions();
  if (retracted) showClaim(open.panel, view, open.claim, open.actions);
  lineage.draw();
}

/** An approval, a mark or a retraction may be made elsewhere while the decision is open. False if it must wait. */
export async function refreshDecision() {
  if (!open) return page.ariaBusy !== "true";
  const asked = open, { shown } = open, aftermath = await ask(`decisions/${open.view.result.id}/aftermath`);
  if (open !== asked || open.shown !== shown) return false;
  showAftermath(aftermath);
  return true;
}
