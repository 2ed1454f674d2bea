// The frame of the page: the token, the keys, the theme, and keeping up with the ledger.
import { ask, go, place, query, Refusal } from "./api.js";
import { refreshDecision, showDecision, stepThroughClaims, stepThroughRefused } from "./decision.js";
import { byId, fill, h, icon, notice, openDialog, toast, withCode } from "./dom.js";
import { nameLedger, offerSurfaces, refreshList, showAges, showList, stepThroughList } from "./list.js";
import { refreshOverview, showOverview } from "./overview.js";
import { counted } from "./words.js";

const LOOK_EVERY_MS = 1500;
const root = document.documentElement;
const press = (key) => document.querySelector(`[data-key="${key}"]`)?.click();
const inOverview = () => place().view === "overview";
let seen;
const KEYS = {
  j: ["Next decision", () => stepThroughList(1)],
  k: ["Previous decision", () => stepThroughList(-1)],
  n: ["Next claim", () => stepThroughClaims(1)],
  p: ["Previous claim", () => stepThroughClaims(-1)],
  "]": ["Next refused claim", () => stepThroughRefused(1)],
  "[": ["Previous refused claim", () => stepThroughRefused(-1)],
  "/": ["Search", () => byId("filters").elements.q.select()],
  a: ["Approve", press],
  c: ["Confirm the catch", press],
  w: ["Mark the claim wrong", press],
  m: ["Mark the whole decision wrong", press],
  g: ["Expand the graph", press],
  o: ["Overview, and back", () => byId(inOverview() ? "to-decisions" : "to-overview").click()],
  "?": ["Show these keys", showKeys],
};

function showKeys() {
  openDialog("keys", "Keyboard shortcuts", h("dl", Object.entries(KEYS).map(([key, [what]]) => [h("dt", h("kbd", key)), h("dd", what)])));
}

function onKey(event) {
  const typing = event.composedPath()[0].matches("input:not([type=radio]), textarea, select");
  if (typing || event.ctrlKey || event.metaKey || event.altKey || document.querySelector("dialog") || !KEYS[event.key]) return;
  if (inOverview() && !"o?".includes(event.key)) return;
  event.preventDefault();
  KEYS[event.key][1](event.key);
}

function switchTheme() {
  const wasDark = root.dataset.theme ? root.dataset.theme === "dark" : matchMedia("(prefers-color-scheme: dark)").matches;
  localStorage.setItem("theme", (root.dataset.theme = wasDark ? "light" : "dark"));
}

async function exportMarks() {
  const { lines, left_out: leftOut } = await ask("cases");
  if (!lines.length && !leftOut.length) return toast("No decision is marked yet.");
  if (lines.length) {
    const href = URL.createObjectURL(new Blob(lines.map((line) => `${line}\n`)));
    h("a", { href, download: "marks.jsonl" }).click();
    URL.revokeObjectURL(href);
  }
  toast([`Exported ${counted(lines.length, "case")}`, ...leftOut].join("; ") + ".");
}

function showPulse(tone, words) {
  if (byId("pulse").textContent !== words) fill(byId("pulse"), words).className = tone;
}

async function catchUp() {
  const revision = await ask("revision");
  if (revision === seen) return;
  if (inOverview()) return refreshOverview().then(() => (seen = revision));
  if ((await Promise.all([refreshList(), refreshDecision()])).every(Boolean)) seen = revision;
}

async function keepUp() {
  try {
    if (document.hidden) return;
    await catchUp();
    showAges();
    showPulse("allow", "Up to date");
  } catch (error) {
    if (!(error instanceof Refusal)) throw error;
    showPulse("block", { 0: "Not connected", 401: "Restarted: open the new address" }[error.status] ?? "The ledger cannot be read");
  } finally {
    setTimeout(keepUp, LOOK_EVERY_MS);
  }
}

async function route() {
  const where = place(), overview = inOverview();
  if (overview === byId("overview").hidden) seen = null;
  byId("overview").hidden = !overview;
  byId("decision").hidden = document.querySelector("nav").hidden = overview;
  for (const [tab, view] of [["to-decisions", null], ["to-overview", "overview"]]) {
    byId(tab).href = `#${query({ ...where, view })}`;
    byId(tab).ariaCurrent = overview === Boolean(view) ? "page" : null;
  }
  root.classList.toggle("reading", Boolean(where.id));
  showDecision(overview ? {} : where);
  await (overview ? showOverview(where) : showList(where));
}

function openNewest() {
  const newest = document.querySelector("#lines a");
  if (newest && !place().id && byId("decision").checkVisibility()) go({ id: newest.dataset.id }, { replace: true });
}

async function start() {
  const { token, ...rest } = place();
  if (token) {
    localStorage.setItem("token", token);
    history.replaceState(null, "", `#${query(rest)}`);
  }
  addEventListener("hashchange", () => place().token && location.reload());
  root.dataset.theme = localStorage.getItem("theme") ?? "";
  for (const element of document.querySelectorAll("[data-icon]")) element.prepend(icon(element.dataset.icon));
  byId("theme").addEventListener("click", switchTheme);
  byId("show-keys").addEventListener("click", showKeys);
  byId("export").addEventListener("click", () => exportMarks().catch((error) => toast(error.message)));
  const about = await ask("about").catch((error) => error);
  if (about.status === 401) {
    const advice = "Open the whole address that `writegate console` printed. Each start has a new token.";
    return fill(byId("panes"), h("main.locked", notice("person", "This page needs its token", h("p", withCode(advice)))));
  }
  fill(byId("ledger"), about.ledger);
  nameLedger(about.option ?? "");
  offerSurfaces(about.surfaces ?? []);
  addEventListener("hashchange", () => place().token || route());
  addEventListener("keydown", onKey);
  addEventListener("changed", () => catchUp().catch((error) => toast(error.message)));
  await route();
  openNewest();
  keepUp();
}

start();
