// The list of decisions, with its search and filters.
import { ask, go, latestOnly, place, query } from "./api.js";
import { byId, failure, fill, h, icon, notice, withCode } from "./dom.js";
import { ago, badge, DECISIONS, moment } from "./words.js";

const FIELDS = ["q", "decision", "surface", "followed"];
const TYPING_PAUSE_MS = 180;
// A write is noted just after its decision, so each look for news goes over the last few decisions again.
const LOOKED_AT_AGAIN = 20;
const form = byId("filters"), lines = byId("lines"), end = byId("list-end"), load = latestOnly();
let filters, newest = null, more = false, typing;

const rows = () => [...lines.querySelectorAll("a")];
const rowOf = (id) => rows().find((row) => row.dataset.id === id);
const pathFor = (range) => `decisions?${filters}&${query(range)}`;

function badges(followed) {
  const has = (word) => followed.includes(word), approved = has("approved") || has("overridden");
  return [
    has("refused") && !approved && badge("unverified", "pause", "Held"),
    approved && badge("reference", "person", "Approved"),
    has("observed") && badge("plain", "eye", "Observed"),
    has("marked") && badge("plain", "flag", "Marked wrong"),
  ];
}

function itemFor(line) {
  const id = `v_${line.number}`, { name, picture } = DECISIONS[line.decision];
  const open = (event) => {
    if (event.ctrlKey || event.metaKey || event.shiftKey) return;
    event.preventDefault();
    go({ id, claim: null });
    byId("decision").focus();
  };
  const item = h("li", h("a", { href: `#id=${id}`, "data-id": id, tabindex: -1, onclick: open },
    h("div.head", h(`b.${line.decision}`, icon(picture), name), h("span", line.surface), moment(line.made_at, ago(line.made_at))),
    h("p", line.opening),
    h("div.foot", h("span", id, line.task && ` · ${line.task}`), h("div.badges", badges(line.followed)))));
  return Object.assign(item, { number: line.number });
}

function showEnd() {
  const clear = () => go({ ...Object.fromEntries(FIELDS.map((name) => [name, null])), task: null });
  if (lines.children.length) fill(end, more && h("button", { onclick: showOlder }, "Show older decisions"));
  else if (filters) fill(end, notice("search", "No decision matches", h("button", { onclick: clear }, "Clear the search and filters")));
  else fill(end, notice("clock", "No decisions yet", h("p", withCode("They appear here as they are made. To make one now, run `writegate check`."))));
}

function reload() {
  newest = null;
  lines.ariaBusy = true;
  return load(pathFor({}), (listing) => {
    ({ newest, more } = listing);
    fill(lines, listing.lines.map(itemFor)).ariaBusy = false;
    byId("scroller").scrollTop = 0;
    showEnd();
    showCurrent();
  }, (error) => {
    fill(lines).ariaBusy = false;
    fill(end, failure(error, reload));
  });
}

async function showOlder() {
  if (!more || newest === null) return;
  await load(pathFor({ before: lines.lastChild.number }), (listing) => {
    const added = listing.lines.map(itemFor), hadFocus = end.contains(document.activeElement);
    more = listing.more;
    lines.append(...added);
    showEnd();
    if (hadFocus) added[0]?.firstChild.focus();
  }, (error) => fill(end, failure(error, showOlder)));
}

function showCurrent() {
  const current = rowOf(place().id);
  for (const row of rows()) {
    row.ariaCurrent = row === current ? "true" : null;
    row.tabIndex = row === (current ?? lines.firstChild.firstChild) ? 0 : -1;
  }
  return current;
}

export function showList(where) {
  const wanted = String(query(Object.fromEntries([...FIELDS, "task"].map((name) => [name, where[name]]))));
  showCurrent()?.scrollIntoView({ block: "nearest" });
  if (wanted === filters) return;
  filters = wanted;
  offerSurfaces([where.surface]);
  for (const name of FIELDS) if (name !== "q" || !typing) form.elements[name].value = where[name] ?? "";
  const task = where.task || "the default task";
  fill(byId("only-task"), h("span", `Only ${task}`), icon("cross")).hidden = where.task === undefined;
  return reload();
}

export function offerSurfaces(names) {
  const select = form.elements.surface, known = [...select.options].map((option) => option.value);
  for (const name of new Set(names)) if (name && !known.includes(name)) select.append(h("option", { value: name }, name));
}

/** Adds the decisions that were made since the last look. Rows are kept, and with them the focus and the scroll. */
export async function lookForNews() {
  if (lines.ariaBusy === "true") return;
  const asked = filters, listing = await ask(pathFor({ after: Math.max(newest - LOOKED_AT_AGAIN, 0) }));
  if (asked !== filters) return;
  if (newest === null || listing.more) return reload();
  newest = listing.newest;
  for (const line of listing.lines) {
    if (showFollowed(`v_${line.number}`, line.followed)) continue;
    lines.insertBefore(itemFor(line), [...lines.children].find((item) => item.number < line.number) ?? null);
    showEnd();
    showCurrent();
  }
  offerSurfaces(listing.lines.map((line) => line.surface));
  for (const time of lines.querySelectorAll("time")) if (time.textContent !== ago(time.dateTime)) fill(time, ago(time.dateTime));
}

export function showFollowed(id, followed) {
  const row = rowOf(id);
  return row && fill(row.querySelector(".badges"), badges(followed));
}

export async function stepThroughList(by) {
  const at = rows().indexOf(rowOf(place().id));
  if (at + by >= lines.children.length) await showOlder();
  const row = rows()[at < 0 ? 0 : at + by];
  if (!row) return;
  go({ id: row.dataset.id, claim: null }, { replace: at >= 0 });
  row.focus();
}

function applyFilters() {
  clearTimeout(typing);
  typing = null;
  go(Object.fromEntries(new FormData(form)), { replace: true });
}

form.addEventListener("input", ({ target }) => {
  clearTimeout(typing);
  if (target.name === "q") typing = setTimeout(applyFilters, TYPING_PAUSE_MS);
  else applyFilters();
});
form.addEventListener("submit", (event) => {
  event.preventDefault();
  applyFilters();
});
form.elements.q.addEventListener("keydown", ({ key }) => {
  if (key === "ArrowDown" || key === "Escape") lines.querySelector("[tabindex='0']")?.focus();
});
lines.addEventListener("keydown", (event) => {
  const by = { ArrowDown: 1, ArrowUp: -1 }[event.key];
  if (!by) return;
  event.preventDefault();
  stepThroughList(by);
});
byId("only-task").addEventListener("click", () => go({ task: null }));
