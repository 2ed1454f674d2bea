// The list of decisions, with its search and filters.
import { ask, go, latestOnly, place, query } from "./api.js";
import { byId, failure, fill, h, icon, notice, withCode } from "./dom.js";
import { ago, badge, DECISIONS, MARKS, moment, quoted } from "./words.js";

const FIELDS = ["q", "decision", "surface", "followed"];
const TYPING_PAUSE_MS = 180;
const PAGE = 50, MOST_LINES = 1000;
const form = byId("filters"), lines = byId("lines"), end = byId("list-end"), load = latestOnly();
let filters, ledgerOption = "", more = false, typing;

const rows = () => [...lines.querySelectorAll("a")];
const rowOf = (id) => rows().find((row) => row.dataset.id === id);
const pathFor = (range) => `decisions?${filters}&${query(range)}`;

const BADGES = {
  held: ["unverified", "pause", "Held"],
  sent_later: ["plain", "onward", "Sent later"],
  overridden: ["reference", "person", "Approved"],
  observed: ["plain", "eye", "Observed"],
  warned: ["unverified", "weak", "Sent with a warning"],
  confirmed: MARKS.confirmed,
  marked: MARKS.wrong,
  retracted: ["block", "weak", "Source retracted"],
};
const badges = (followed) => followed.map((word) => badge(...BADGES[word]));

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
    h("p", quoted(line.opening)),
    h("div.foot", h("span", id, line.task && ` · ${line.task}`), h("div.badges", badges(line.followed)))));
  return Object.assign(item, { number: line.number });
}

function clear() {
  stopTyping();
  go({ ...Object.fromEntries(FIELDS.map((name) => [name, null])), task: null });
}

export const nameLedger = (option) => (ledgerOption = option);

function showEnd() {
  const advice = `They appear here as they are made. To make one now, run \`writegate check DRAFT --surface ticket${ledgerOption}\`.`;
  if (lines.children.length) fill(end, more && h("button", { onclick: showOlder }, "Show older decisions"));
  else if (filters) fill(end, notice("search", "No decision matches", h("button", { onclick: clear }, "Clear the search and filters")));
  else fill(end, notice("clock", "No decisions yet", h("p", withCode(advice))));
}

function reload() {
  lines.ariaBusy = true;
  return load(pathFor({}), (listing) => {
    more = listing.more;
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
  if (!more || lines.ariaBusy === "true") return;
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
  for (const name of ["surface", "followed", ...(typing ? [] : ["q"])]) form.elements[name].value = where[name] ?? "";
  // Setting the group's value to "" would leave its last choice lit.
  for (const radio of form.elements.decision) radio.checked = radio.value === (where.decision ?? "");
  const task = where.task || "the default task";
  fill(byId("only-task"), h("span", `Only ${task}`), icon("cross")).hidden = where.task === undefined;
  return reload();
}

export function offerSurfaces(names) {
  const select = form.elements.surface, known = [...select.options].map((option) => option.value);
  for (const name of new Set(names)) if (name && !known.includes(name)) select.append(h("option", { value: name }, name));
}

/** Brings the rows up to date. Those that stay are kept, and with them the focus and the scroll. False if it must wait. */
export async function refreshList() {
  if (lines.ariaBusy === "true") return false;
  const asked = filters, had = lines.children.length;
  const listing = await ask(pathFor({ limit: Math.min(had + PAGE, MOST_LINES) }));
  if (asked !== filters || had !== lines.children.length) return false;
  const oldest = more && had ? lines.lastChild.number : 0, fresh = listing.lines.filter((line) => line.number >= oldest);
  const numbers = new Set(fresh.map((line) => line.number));
  more = listing.more || fresh.length < listing.lines.length;
  for (const item of [...lines.children]) if (!numbers.has(item.number)) item.remove();
  fresh.forEach((line, at) => {
    const item = lines.children[at];
    if (item?.number === line.number) fill(item.querySelector(".badges"), badges(line.followed));
    else lines.insertBefore(itemFor(line), item ?? null);
  });
  if (had !== fresh.length || !end.contains(document.activeElement)) showEnd();
  showCurrent();
  offerSurfaces(fresh.map((line) => line.surface));
  return true;
}

export function showAges() {
  for (const time of lines.querySelectorAll("time")) if (time.textContent !== ago(time.dateTime)) fill(time, ago(time.dateTime));
}

export async function stepThroughList(by) {
  const at = rows().indexOf(rowOf(place().id));
  if (at + by >= lines.children.length) await showOlder();
  const row = rows()[at < 0 ? 0 : at + by];
  if (!row) return;
  go({ id: row.dataset.id, claim: null }, { replace: at >= 0 });
  row.focus();
}

function stopTyping() {
  clearTimeout(typing);
  typing = null;
}

function applyFilters() {
  stopTyping();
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
// Words that were typed just before Back must not be applied to the place that it leads to.
addEventListener("popstate", () => {
  stopTyping();
  form.elements.q.value = place().q ?? "";
});
byId("only-task").addEventListener("click", () => go({ task: null }));
