// The overview of a period: what `writegate report` prints.
import { go, latestOnly, query } from "./api.js";
import { byId, failure, fill, h, icon, notice, sentence, withCode } from "./dom.js";
import { ago, badge, counted, DECISIONS, figure, MARKS, moment, quoted, VERDICTS } from "./words.js";

const PERIODS = { "24h": "24 hours", "7d": "7 days", "30d": "30 days", "90d": "90 days", all: "All time" };
const OUTCOMES = { stopped: "Stopped", observed: "Would have been stopped", warned: "Sent with a warning", overridden: "Sent on an approval", check_only: "Only checked" };
const STACK = ["block", "unverified", "allow"];
const CATCHES_AT_ONCE = 20, CLAIMS_SHOWN = 3, DAY_LABELS = 8, MOST_BARS = 100;
const DAY = new Intl.DateTimeFormat(undefined, { month: "short", day: "numeric", timeZone: "UTC" });
const page = byId("overview"), load = latestOnly();
let chosen, shown, listed = CATCHES_AT_ONCE;

export function showOverview({ since }) {
  document.title = "Overview · Writegate";
  if (since !== chosen) [shown, listed] = [null, CATCHES_AT_ONCE];
  chosen = since;
  return refreshOverview();
}

export function refreshOverview(since = chosen ?? "7d") {
  return load(`report?${query({ since })}`, (report) => {
    // A ledger of past work has nothing in the last week.
    if (!report.total && !chosen && since !== "all") return refreshOverview("all");
    if (shown !== (shown = JSON.stringify({ ...report, since, until: null }))) draw(report, since);
  }, (error) => {
    shown = null;
    fill(page, h("article", heading(since), failure(error, () => refreshOverview())));
  });
}

function draw(report, since) {
  const hadFocus = page.querySelector("input:focus");
  const advice = "Run `writegate scan` to check past work, or `writegate install` to check each write from now on.";
  fill(page, h("article", heading(since, report), report.total
    ? [tiles(report), h("div.pair", chart(report.days), causes(report.causes)),
      h("div.pair", catches(report.catches), h("div.stack", facts(report), unchecked(report.unchecked)))]
    : notice("clock", since === "all" ? "No writes yet" : "No writes in this period", h("p", withCode(advice)))));
  if (hadFocus) page.querySelector("input:checked")?.focus();
}

function heading(since, report) {
  const choice = ([value, name]) => h("label", h("input", { type: "radio", name: "since", checked: value === since && "", onchange: () => go({ since: value }) }), name);
  const days = report?.days.length && [report.days[0], report.days.at(-1)].map(({ day }) => new Date(day));
  return h("header.period", h("div", h("h1", "Overview"), h("p.soft", days ? `${DAY.formatRange(...days)} (UTC)` : "")),
    h("div.segments", { role: "radiogroup", "aria-label": "Period" }, Object.entries(PERIODS).map(choice)));
}

const card = (name, title, aside, ...content) => h(`section.card.${name}`, { "aria-label": title }, h("header", h("h2", title), h("span.aside", aside)), content);

function tiles({ total, decisions, outcomes, unchecked }) {
  const tile = (tone, picture, name, number, note) => h(`li.card.${tone}`, h("h2", icon(picture), name), h("b", figure(number)), h("p.soft", note));
  const main = outcomes.observed > outcomes.stopped ? "observed" : "stopped";
  const others = Object.keys(OUTCOMES).filter((way) => way !== main && outcomes[way]).map((way) => `${figure(outcomes[way])} ${OUTCOMES[way].toLowerCase()}`);
  return h("ol.tiles", { "aria-label": "Totals" },
    tile("plain", "search", "Writes", total, `${figure(decisions.allow)} allowed`),
    tile("block", "cross", "Blocked", decisions.block, `${Math.round((100 * decisions.block) / total)}% of all`),
    tile("unverified", "question", "Unverified", decisions.unverified,
      unchecked.length ? `${figure(unchecked.length)} could not be checked at all` : "Never counted as a pass"),
    tile("reference", main === "observed" ? "eye" : "pause", OUTCOMES[main], outcomes[main],
      others.length ? `Also ${others.join(", ")}` : "Blocked or unverified"));
}

function chart(days) {
  const span = Math.ceil(days.length / MOST_BARS), bars = [];
  for (let at = 0; at < days.length; at += span) {
    const sum = (name) => days.slice(at, at + span).reduce((total, day) => total + day[name], 0), counts = STACK.map(sum);
    bars.push({ name: DAY.format(new Date(days[at].day)), counts, total: counts.reduce((one, other) => one + other) });
  }
  const most = Math.max(...bars.map((bar) => bar.total)), every = Math.ceil(bars.length / DAY_LABELS);
  const barView = ({ name, counts, total }, at) => {
    const words = `${name}: ${STACK.map((decision, n) => `${counts[n]} ${DECISIONS[decision].name.toLowerCase()}`).join(", ")}`;
    const stack = h("div.bar", { "data-total": bars.length <= 31 && total > 0 && figure(total) }, STACK.map((decision, n) => counts[n] > 0 && sized(h(`i.${decision}`), "flexGrow", counts[n])));
    return h("li", { title: words, "aria-label": words }, sized(stack, "height", `${(100 * total) / most}%`), at % every === 0 && h(at % (2 * every) ? "span" : "span.always", name));
  };
  const legend = STACK.map((decision) => h(`span.key.${decision}`, h("i"), DECISIONS[decision].name));
  return card("days", span > 1 ? `By ${span} days` : "By day", legend, h(`ol${bars.length > 12 ? ".dense" : ""}`, bars.map(barView)));
}

/** The page's content policy allows no `style` attribute. */
function sized(element, property, value) {
  element.style[property] = value;
  return element;
}

function causes(found) {
  const most = Math.max(...found.map((cause) => cause.count));
  const row = ({ cause, description, count, stopped, observed }) => {
    const tone = { contradicted: "block", unsupported: "block", weak: "weak", guess: "weak", score: "weak" }[cause] ?? "unverified";
    return h(`li.${tone}`, { title: `${stopped} stopped, ${observed} would have been` }, h("span", description), h("b", figure(count)),
      h("div", sized(h("i"), "width", `${(100 * count) / most}%`)));
  };
  return card("causes", "Why writes did not pass", "", found.length ? h("ol", found.map(row)) : h("p.none", "Every write passed."));
}

function facts({ retries, overrides, reviewer, marks }) {
  const seconds = (number) => (number < 120 ? `${number.toFixed(number < 1 ? 2 : 1)} s` : `${figure(Math.round(number / 60))} min`);
  const some = reviewer.reviews_with_tokens < reviewer.reviews ? `, known for ${counted(reviewer.reviews_with_tokens, "review")}` : "";
  const list = (...rows) => h("dl", rows.map(([name, value]) => [h("dt", name), h("dd", value)]));
  return [
    card("figures", "Your marks", "", list(["Confirmed catches", figure(marks.confirmed)], ["Wrongly refused", figure(marks.wrongly_refused)],
      ["Wrongly allowed", figure(marks.wrongly_allowed)])),
    card("figures", "What it cost", "", list(
      ["Retries", `${figure(retries.total)}, of which ${figure(retries.allowed)} passed`],
      ["Overrides", `${figure(overrides.approved)} approved, ${figure(overrides.used)} used`],
      ["Reviews", figure(reviewer.reviews)],
      ["Reviewer's time", reviewer.seconds === null ? "Not recorded" : `${seconds(reviewer.seconds)}, median ${seconds(reviewer.median_seconds)}`],
      ["Tokens", reviewer.input_tokens === null ? "None reported" : `${figure(reviewer.input_tokens)} in, ${figure(reviewer.output_tokens)} out${some}`])),
  ];
}

function unchecked(writes) {
  const kinds = [...Map.groupBy(writes, ({ tool, reason }) => `${tool}\n${reason}`).values()].sort((one, other) => other.length - one.length);
  const item = (same) => h("li", h("div.facts", h("code", same[0].tool), same.length > 1 && h("span", `${figure(same.length)} times`),
    moment(same[0].made_at, ago(same[0].made_at))), h("p", sentence(same[0].reason)));
  return writes.length > 0 && card("unchecked", "Could not be checked at all", figure(writes.length), h("ol", { tabindex: 0 }, kinds.map(item)));
}

function catches(found) {
  const claimView = ({ text, verdict, reason, mark }) => h(`div.caught.${verdict}${mark === "wrong" ? ".dismissed" : ""}`,
    h("p", badge(verdict, VERDICTS[verdict].picture, verdict), " ", quoted(text)), h("p.soft", sentence(reason)));
  const item = ({ id, made_at: at, tool, surface, outcome, tries, mark, claims }) => h("li", h("a", { href: `#${query({ id, claim: claims[0]?.number })}` },
    h("div.facts", h("b", id), h("code", tool ?? surface), h("span", OUTCOMES[outcome], tries > 1 && `, ${tries} tries`), mark && badge(...MARKS[mark]), moment(at, ago(at))),
    claims.slice(0, CLAIMS_SHOWN).map(claimView),
    claims.length > CLAIMS_SHOWN && h("p.soft", `and ${claims.length - CLAIMS_SHOWN} more`), !claims.length && h("p", "The score is short.")));
  const list = h("ol", found.slice(0, listed).map(item)), more = h("button.more", { onclick: () => {
    const added = found.slice(listed, (listed += CATCHES_AT_ONCE)).map(item);
    list.append(...added);
    added[0].firstChild.focus();
    more.hidden = found.length <= listed;
  }, hidden: found.length <= listed && "" }, "Show more catches");
  return card("catches", "Catches", found.length > 0 && `${figure(found.length)}, worst first`, found.length ? [list, more] : h("p.none", "No write was blocked."));
}
