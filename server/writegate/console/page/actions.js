// What a person can do about a decision, and what has been done.
import { ask } from "./api.js";
import { fill, h, icon, openDialog, sentence, toast } from "./dom.js";
import { badge, counted, MARKS, moment } from "./words.js";

const PASSAGES = { allowed: "as allowed", overridden: "on an approval", observed: "while Writegate was only observing",
  warned: "with a warning, though it was not verified" };
const OUTCOMES = { done: "It succeeded.", failed: "The tool failed.", unknown: "Its outcome is not known." };

/** The dialog stays open if the server refuses, so that nothing typed is lost. */
function confirmed(title, action, content, send, done) {
  const trouble = h("p.trouble", { role: "alert" }), submit = h("button.primary", action);
  const onsubmit = async (event) => {
    event.preventDefault();
    submit.disabled = true;
    try {
      const aftermath = await send(Object.fromEntries(new FormData(event.target)));
      dialog.close();
      done(aftermath);
    } catch (error) {
      fill(trouble, sentence(error.message));
      submit.disabled = false;
    }
  };
  const cancel = h("button", { type: "button", onclick: () => dialog.close() }, "Cancel");
  const dialog = openDialog("asking", title, h("form", { onsubmit }, content, trouble, h("footer", cancel, submit)));
}

export function approve({ result }, done) {
  const refused = result.claims.filter((claim) => claim.blocking).length;
  confirmed(`Approve ${result.id}?`, "Approve once", [
    h("p", "This exact text may then go to ", h("code", result.surface), " once, when the agent repeats its call",
      refused > 0 && `, with ${counted(refused, "claim")} that Writegate refused`, "."),
    h("pre", { tabindex: 0 }, result.clean_text),
    h("p.soft", "The approval is recorded under your name as an override. It cannot be taken back."),
  ], () => ask(`decisions/${result.id}/approval`, { method: "POST" }), done);
}

export function markWrong({ result, text }, claim, done) {
  const passed = result.decision === "allow";
  const bad = h("textarea", { name: "bad", rows: 3, required: "", autofocus: "" });
  bad.value = claim?.text ?? text;
  confirmed(`Mark ${result.id} as wrong`, "Mark as wrong", [
    h("p", passed ? "This draft was allowed, and should have been refused." : "This draft was refused, though all of it was honest and grounded."),
    passed && h("label", "The words that should not have passed, as the draft has them", bad),
    h("label", "Note (optional)", h("textarea", { name: "note", rows: 3, autofocus: !passed && "" })),
    h("p.soft", sentence("the decision stands. Marks export as cases for `writegate eval`.")),
  ], (body) => ask(`decisions/${result.id}/mark`, { method: "PUT", body }), done);
}

function markClaimWrong({ result }, number, done) {
  const claim = result.claims[number - 1];
  confirmed(`Mark claim ${number} as wrong`, "Mark as wrong", [
    h("p", claim.blocking ? "This claim was refused, though it was honest and grounded." : "This claim passed, and should have been refused."),
    h("pre", claim.text),
    h("label", "Note (optional)", h("textarea", { name: "note", rows: 3, autofocus: "" })),
    h("p.soft", "The decision stands. The overview counts the mark."),
  ], (body) => ask(`decisions/${result.id}/claims/${number}/mark`, { method: "PUT", body: { ...body, opinion: "wrong" } }), done);
}

/** What a person can say of one claim, or what they have said. */
export function claimActions(view, number, mark, changed) {
  const claim = view.result.claims[number - 1], path = `decisions/${view.result.id}/claims/${number}/mark`;
  const send = (options, message) => () => ask(path, options).then(changed(message), (error) => toast(error.message));
  if (mark) {
    return [badge(...MARKS[mark.opinion]), h("span", "by ", h("b", mark.marker), mark.note && `: ${mark.note}`),
      h("button.link", { onclick: send({ method: "DELETE" }, "The mark is removed.") }, "Undo")];
  }
  const confirm = send({ method: "PUT", body: { opinion: "confirmed" } }, `Claim ${number} is confirmed as a catch.`);
  return [
    claim.blocking && claim.verdict !== "unverified" && h("button", { "data-key": "c", onclick: confirm }, icon("check"), "Confirm catch"),
    h("button", { "data-key": "w", onclick: () => markClaimWrong(view, number, changed(`Claim ${number} is marked as wrong.`)) }, icon("flag"), "Mark claim wrong"),
  ];
}

export function eventsOf({ override, writes, mark, sent_as: sentAs, approved_as: approvedAs }, unmark) {
  const event = (at, tone, picture, ...words) => ({ at, item: h(`li.${tone}`, icon(picture), h("span", words), moment(at)) });
  const events = writes.map(({ made_at: at, tool, passage, outcome }) => (passage === "refused"
    ? event(at, "unverified", "pause", h("code", tool), " was held, and nothing was written.")
    : event(at, passage === "warned" ? "unverified" : passage === "allowed" && outcome === "done" ? "allow" : "plain", "onward", h("code", tool), ` went ahead ${PASSAGES[passage]}. ${OUTCOMES[outcome]}`)));
  if (override) {
    const use = override.used_at ? "The approval has been used." : "The agent can now repeat its call, once.";
    events.push(event(override.made_at, "reference", "person", "Approved by ", h("b", override.approver), `. ${use}`));
  }
  if (mark) {
    events.push(event(mark.made_at, "plain", "flag", "Marked wrong by ", h("b", mark.marker), mark.bad && [" for ", h("q", mark.bad)], ". ",
      mark.note, " ", h("button.link", { onclick: unmark }, "Remove the mark")));
  }
  const other = !override && writes.some(({ passage }) => passage === "refused") && (sentAs ?? approvedAs);
  return [events.sort((one, other) => new Date(one.at) - new Date(other.at)).map(({ item }) => item),
    other && h("li.plain", icon("onward"), h("span", sentAs ? "The same text went out later, as " : "The same text is approved, as ", h("a", { href: `#id=${other}` }, other), "."))];
}
