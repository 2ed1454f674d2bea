/* drawGraph(element, graph, {onSelect, details}) draws a lineage graph, and returns {select(id), focus()}.
 *
 * Each kind of node has a lane and time runs down the page, so a large graph is a longer page and not a denser one.
 * onSelect(node) is called when a person picks a node; details: false leaves the side panel out.
 * The colours follow the element's color-scheme. Text is only ever set as text, and the file is ASCII. */
globalThis.drawGraph = (() => {
  "use strict";
  const LANES = [["Runs", 1], ["Sources", 1.1], ["Reports and proofs", 1.1], ["Claims", 1.6], ["Decisions", 0.9], ["Writes", 0.9]];
  const LANE_OF = { source: 1, report: 2, proof: 2, claim: 3, decision: 4, write: 5 };
  const ROW = 68, HEIGHT = 54, GAP = 34, TOP = 14, NARROWEST = 112, WIDEST = 260, LONG_EDGE = 10, LISTED = 30;
  const TONES = {
    passed: ["\u2713", "supported allow done"],
    doubted: ["?", "guess unverified unknown"],
    refused: ["\u2715", "weak unsupported contradicted block held failed retracted"],
  };
  const CSS = `
    .view { --ink: light-dark(#1f2328, #e6edf3); --soft: light-dark(#59636e, #9ea8b3); --page: light-dark(#f6f8fa, #0d1117);
      --card: light-dark(#fff, #1a212b); --line: light-dark(#d1d9e0, #363f4a); --wire: light-dark(#a3aeba, #566270);
      --accent: light-dark(#0b5fcc, #6cb2ff); --passed: light-dark(#17722f, #56d364); --doubted: light-dark(#8a5d00, #e3b341);
      --refused: light-dark(#c4222d, #ff8a80); container-type: inline-size; display: flex; flex-direction: column; height: 100%;
      min-height: 320px; color: var(--ink); background: var(--page); font: 13px/1.4 system-ui, sans-serif }
    * { box-sizing: border-box } [hidden] { display: none !important }
    button, input { font: inherit; color: inherit } button { cursor: pointer }
    :focus-visible { outline: 3px solid var(--accent); outline-offset: 2px }
    .bar { display: flex; flex-wrap: wrap; gap: 8px 12px; align-items: center; padding: 10px 16px; background: var(--card);
      border-bottom: 1px solid var(--line) }
    .bar h2 { margin: 0; font-size: 15px; overflow-wrap: anywhere } .count { flex: 1; color: var(--soft); white-space: nowrap }
    .bar input, .bar button { padding: 5px 10px; border: 1px solid var(--wire); border-radius: 6px; background: var(--page) }
    .bar button:disabled { opacity: .5; cursor: default }
    .bar button[aria-pressed=true] { background: var(--accent); border-color: var(--accent); color: var(--card) }
    .body { display: flex; flex: 1; min-height: 0 } .scroll { flex: 1; min-width: 0; min-height: 0; overflow: auto; scrollbar-gutter: stable }
    .lanes { position: sticky; top: 0; z-index: 2; height: 30px; min-width: 100%; background: var(--page); border-bottom: 1px solid var(--line) }
    .lanes span { position: absolute; top: 7px; font-size: 11px; font-weight: 600; color: var(--soft); white-space: nowrap }
    .stage { position: relative } svg { position: absolute; inset: 0; width: 100%; height: 100%; fill: none; pointer-events: none }
    path { stroke: var(--wire); stroke-width: 1.2 } .lit path { stroke: var(--accent); stroke-width: 2.2 }
    path.against { stroke: var(--refused); stroke-dasharray: 6 4 }
    .node { --tone: var(--soft); position: absolute; display: flex; flex-direction: column; height: ${HEIGHT}px; padding: 3px 8px; contain: strict;
      text-align: left; background: var(--card); border: 1px solid var(--line); border-left: 4px solid var(--tone); border-radius: 6px;
      scroll-margin: 50px 20px }
    .node small { flex: none; width: 100%; overflow: hidden; text-overflow: ellipsis; white-space: nowrap; font-size: 10.5px; font-weight: 600; color: var(--tone) }
    .node span { display: -webkit-box; -webkit-box-orient: vertical; -webkit-line-clamp: 2; overflow: hidden; overflow-wrap: anywhere; font-size: 12px; line-height: 15px }
    .node.step { border-left-width: 1px; border-left-color: var(--line); border-radius: 12px }
    .node.passed, .passed { --tone: var(--passed) } .node.doubted, .doubted { --tone: var(--doubted) } .node.refused, .refused { --tone: var(--refused) }
    .node:hover { box-shadow: 0 0 0 1px var(--wire) } .node.on { box-shadow: 0 0 0 1.5px var(--accent) }
    .node[aria-current] { box-shadow: 0 0 0 3px var(--accent); background: color-mix(in srgb, var(--accent) 10%, var(--card)) }
    aside { flex: none; width: 330px; padding: 14px 16px; overflow: auto; overflow-wrap: anywhere; background: var(--card); border-left: 1px solid var(--line) }
    aside > small { font-weight: 600; color: var(--tone, var(--soft)) } h3 { margin: 2px 0 10px; font-size: 15px }
    h4 { margin: 16px 0 6px; font-size: 12px; color: var(--soft) } ol, ul { margin: 0; padding-left: 20px } li { margin: 3px 0 }
    li button { padding: 0; border: 0; background: none; text-align: left; vertical-align: top; color: var(--accent); text-decoration: underline }
    dl { display: grid; grid-template-columns: max-content 1fr; gap: 3px 12px; margin: 12px 0 0 } dt { color: var(--soft) } dd { margin: 0 }
    pre, blockquote { margin: 6px 0; padding: 8px; border-radius: 6px; background: var(--page); white-space: pre-wrap; font: 12px/1.4 ui-monospace, monospace }
    blockquote { border-left: 3px solid var(--accent) }
    @container (max-width: 760px) { .body { flex-direction: column } aside { width: auto; max-height: 40%; border-left: 0; border-top: 1px solid var(--line) } }`;
  const KEYS = { "\u2191 \u2193": "along a lane", "\u2190 \u2192": "to where it came from, or went", "Shift+\u2190 \u2192": "to the next lane",
    "Home, End": "to the ends of a lane",
    L: "show only this lineage", "/": "search; Enter goes to the next match", Esc: "show everything" };

  // Control characters, and the marks that hide or reorder text, are shown by their numbers.
  const UNSEEN = /[\x00-\x08\x0b\x0c\x0e-\x1f\x7f-\x9f\u200b\u2028-\u202e\u2066-\u2069\u{e0000}-\u{e007f}]/gu;
  const visible = (text) => text.replace(UNSEEN, (odd) => `\u27e8U+${odd.codePointAt(0).toString(16).toUpperCase().padStart(4, "0")}\u27e9`);

  function make(tag, attributes = {}, ...children) {
    const drawn = ["svg", "g", "path"].includes(tag);
    const element = drawn ? document.createElementNS("http://www.w3.org/2000/svg", tag) : document.createElement(tag);
    for (const [name, value] of Object.entries(attributes)) element.setAttribute(name, value);
    element.append(...children.map((child) => (typeof child === "string" ? visible(child) : child)));
    return element;
  }
  const toneOf = (node) => Object.keys(TONES).find((tone) => TONES[tone][1].split(" ").includes(node.status)) ?? "";
  const statusOf = (node) => [TONES[toneOf(node)]?.[0], node.status].filter(Boolean).join(" ");
  const kindOf = (node) => node.kind.replace("_", " ");
  const joined = (...parts) => parts.filter(Boolean).join(" \u00b7 ");
  const table = (rows) => make("dl", {}, ...rows.flatMap(([name, value]) => [make("dt", {}, name), make("dd", {}, String(value))]));

  function itemsOf(graph) {
    const items = new Map(graph.nodes.map((node) => [node.id, { node, lane: LANE_OF[node.kind] ?? 0, before: [], after: [] }]));
    for (const { source, target, relation } of graph.edges) {
      const edge = { from: items.get(source), to: items.get(target), relation };
      edge.from.after.push(edge);
      edge.to.before.push(edge);
    }
    for (const item of items.values()) {
      const { node } = item;
      const heading = item.lane ? joined(node.id, statusOf(node) || kindOf(node)) : joined(kindOf(node), statusOf(node));
      const name = joined(kindOf(node), node.id, node.status, node.label);
      item.button = make("button", { class: `node ${toneOf(node)} ${item.lane ? "" : "step"}`, tabindex: -1, "data-id": node.id, "aria-label": name },
        make("small", {}, heading), make("span", {}, node.label));
      item.words = [name, node.text, ...Object.values(node.details), ...node.evidence.map((piece) => piece.quote)].join(" ").toLowerCase();
    }
    return items;
  }

  // A claim leads back only along its own evidence, and not to everything else that the reports on the way cite.
  function lineageOf(start, items) {
    const onRoute = (claim) => claim.node.evidence.flatMap((piece) => [piece.key, ...piece.via]).map((id) => items.get(id)).filter(Boolean);
    const back = new Set([start]), forward = new Set([start]), relayed = new Set();
    for (const item of back) {
      const route = onRoute(item);
      for (const step of route) (step.node.kind === "report" ? relayed : back).add(step);
      for (const { from } of item.before) if (!route.includes(from)) back.add(from);
    }
    const isEvidence = ["source", "report"].includes(start.node.kind);
    for (const item of forward) {
      for (const { to } of item.after) {
        if (!(isEvidence && item.node.kind === "report" && to.node.kind === "claim") || onRoute(to).includes(start)) forward.add(to);
      }
    }
    return new Set([...back, ...relayed, ...forward]);
  }

  // Gives each item a row: after what it came from, and as near to that as its lane has room.
  function inRows(shown) {
    const next = LANES.map(() => 0), entered = new Set(), placed = new Set();
    for (const first of shown) {
      const stack = [first];
      while (stack.length) {
        const item = stack.at(-1), earlier = item.before.map((edge) => edge.from).filter((from) => shown.has(from));
        if (!entered.has(item)) {
          entered.add(item);
          for (const from of earlier.toReversed()) if (!entered.has(from)) stack.push(from);
        } else if (!placed.has(stack.pop())) {
          const rows = earlier.filter((from) => placed.has(from) && from.lane < item.lane).map((from) => from.row).sort((a, b) => a - b);
          item.row = Math.max(next[item.lane], rows[(rows.length - 1) >> 1] ?? 0);
          next[item.lane] = item.row + 1;
          placed.add(item);
        }
      }
    }
    return [...placed];
  }

  // A long edge is a stub at each end until it is part of the selection, since hundreds of them would hide the rest.
  function wire({ from, to, relation }, whole) {
    const [y1, y2] = [from, to].map((item) => TOP + item.row * ROW + HEIGHT / 2);
    const side = Math.sign(to.lane - from.lane), out = side || -1, inwards = side || 1;
    const x1 = from.x + (out > 0 ? from.width : 0), x2 = to.x + (inwards > 0 ? 0 : to.width);
    const bend = side ? Math.abs(x2 - x1) / 2 : GAP / 2 + 4, head = `M${x2 - 5 * inwards} ${y2 - 3.5}L${x2} ${y2}l${-5 * inwards} 3.5`;
    let d = `M${x1} ${y1}C${x1 + out * bend} ${y1} ${x2 - inwards * bend} ${y2} ${x2} ${y2}${head}`;
    if (!side && to.row === from.row + 1) d = `M${x1 + from.width / 2} ${y1 + HEIGHT / 2}v${ROW - HEIGHT}m-3.5 -5l3.5 5l3.5 -5`;
    const stubs = [`M${x1} ${y1}h${out * 12}`, `M${x2 - inwards * 12} ${y2}H${x2}${head}`];
    const parts = whole || Math.abs(to.row - from.row) <= LONG_EDGE ? [d] : stubs;
    return parts.map((part) => make("path", { d: part, class: relation === "contradicts" ? "against" : "" }));
  }

  function detailsOf({ node, before, after }, items) {
    const link = (id, note = "") => make("li", {}, make("button", { "data-id": id }, joined(note, id, items.get(id)?.node.label)));
    const neighbours = (title, edges, end) => !edges.length ? [] : [make("h4", {}, title),
      make("ul", {}, ...edges.slice(0, LISTED).map((edge) => link(edge[end].node.id, edge.relation)),
        ...(edges.length > LISTED ? [make("li", {}, `and ${edges.length - LISTED} more; press L to see them`)] : []))];
    const isClaim = node.kind === "claim", when = node.at ? [["when", `${node.at.slice(0, 19).replace("T", " ")} UTC`]] : [];
    return [
      make("small", { class: toneOf(node) }, joined(kindOf(node), node.id, statusOf(node))),
      make("h3", {}, isClaim ? node.text : node.label),
      ...node.evidence.flatMap((piece) => [
        make("h4", {}, `In the words of ${piece.key} (${piece.provenance}, ${piece.acquired})`),
        make("blockquote", {}, piece.quote || "(no output)"),
        make("ol", { "aria-label": "Path from the source" }, ...[piece.key, ...piece.via].map((id) => link(id)))]),
      ...(node.text && !isClaim ? [make("pre", {}, node.text)] : []),
      table([...when, ...Object.entries(node.details)]),
      ...neighbours("Came from", before, "from"), ...neighbours("Went to", after, "to"),
    ];
  }

  return function drawGraph(element, given, { onSelect = () => {}, details = true } = {}) {
    const graph = typeof given === "string" ? JSON.parse(given) : given, items = itemsOf(graph);
    const count = make("span", { class: "count", role: "status" }), only = make("button", { "aria-pressed": false }, "Only this lineage");
    const search = make("input", { type: "search", placeholder: "Search", "aria-label": "Search the graph" });
    const wires = make("g"), lit = make("g", { class: "lit" }), lanes = make("div", { class: "lanes", "aria-hidden": true });
    const stage = make("div", { class: "stage", role: "group", "aria-label": "Nodes. Use the arrow keys." }, make("svg", { "aria-hidden": true }, wires, lit));
    const scroll = make("div", { class: "scroll", tabindex: -1 }, lanes, stage), panel = make("aside", { "aria-label": "Details", tabindex: 0 });
    const view = make("div", { class: "view" }, make("div", { class: "bar" }, make("h2", {}, graph.title), count, search, only),
      make("div", { class: "body" }, scroll, ...(details ? [panel] : [])));
    // A sheet that is built, not parsed from a style element, needs nothing from the page's content security policy.
    const host = make("div"), root = host.attachShadow({ mode: "open" }), sheet = new CSSStyleSheet();
    sheet.replaceSync(CSS);
    root.adoptedStyleSheets = [sheet];
    root.append(view);
    host.style.height = "100%";
    element.replaceChildren(host);
    for (const item of items.values()) stage.append(item.button);
    let shown, rows, selected = null, tabStop = null, lineage = new Set(), narrowed = false, matches = [], drawnWidth;

    function draw() {
      drawnWidth = scroll.clientWidth;
      const used = LANES.map((_, lane) => rows.some((item) => item.lane === lane));
      const shares = LANES.reduce((sum, [, share], lane) => sum + share * used[lane], 0);
      const unit = Math.min(WIDEST, Math.max(NARROWEST, (drawnWidth - GAP * used.filter(Boolean).length - 6) / shares));
      let x = GAP / 2 + 4;
      const places = LANES.map(([, share], lane) => ({ x, width: unit * share, end: (x += used[lane] * (unit * share + GAP)) }));
      lanes.replaceChildren(...LANES.flatMap(([name], lane) => {
        const heading = make("span", {}, name);
        heading.style.left = `${places[lane].x}px`;
        return used[lane] ? [heading] : [];
      }));
      for (const item of rows) {
        Object.assign(item, places[item.lane]);
        Object.assign(item.button.style, { left: `${item.x}px`, top: `${TOP + item.row * ROW}px`, width: `${item.width}px` });
      }
      stage.style.width = lanes.style.width = `${Math.floor(x - GAP / 2 - 2)}px`;
      stage.style.height = `${TOP + ROW * rows.reduce((most, item) => Math.max(most, item.row + 1), 0)}px`;
      drawWires(wires, shown, () => false);
      light();
    }

    function drawWires(group, among, isWhole) {
      const paths = document.createDocumentFragment();
      for (const item of among) for (const edge of item.after) if (among.has(edge.to)) paths.append(...wire(edge, isWhole(edge)));
      group.replaceChildren(paths);
    }

    function light() {
      const among = new Set([...lineage].filter((item) => shown.has(item)));
      drawWires(lit, among, (edge) => among.size < 60 || edge.from === selected || edge.to === selected);
      for (const item of items.values()) item.button.classList.toggle("on", lineage.has(item));
      if (tabStop) tabStop.button.tabIndex = -1;
      tabStop = shown.has(selected) ? selected : rows[0];
      if (tabStop) tabStop.button.tabIndex = 0;
    }

    function show(some) {
      narrowed = Boolean(some);
      shown = new Set([...items.values()].filter((item) => !some || some.has(item)));
      for (const item of items.values()) item.button.hidden = !shown.has(item);
      rows = inRows(shown);
      only.setAttribute("aria-pressed", narrowed);
      count.textContent = `${narrowed ? `${shown.size} of ` : ""}${items.size.toLocaleString("en")} nodes`;
      draw();
      selected?.button.scrollIntoView({ block: "nearest", inline: "nearest" });
    }

    function select(item, { focus = false, tell = true } = {}) {
      selected?.button.removeAttribute("aria-current");
      selected = item ?? null;
      lineage = item ? lineageOf(item, items) : new Set();
      only.disabled = !item;
      const help = [make("h3", {}, "Pick a node"), "A claim shows the words that decided it, and each agent that they came through.", table(Object.entries(KEYS))];
      panel.replaceChildren(...(item ? detailsOf(item, items) : help));
      panel.scrollTop = 0;
      if (item && !shown.has(item)) show(lineage);
      else light();
      if (!item) return;
      item.button.setAttribute("aria-current", true);
      item.button.scrollIntoView({ block: "nearest", inline: "nearest" });
      if (focus) item.button.focus({ preventScroll: true });
      if (tell) onSelect(item.node);
    }

    function neighbour(item, { key, shiftKey }) {
      const lane = rows.filter((other) => other.lane === item.lane), at = lane.indexOf(item);
      const along = (edges, end) => edges.map((edge) => edge[end]).filter((other) => shown.has(other));
      const nearest = (others) => others.toSorted((a, b) => Math.abs(a.row - item.row) - Math.abs(b.row - item.row))[0];
      const beside = (side) => nearest(rows.filter((other) => (other.lane - item.lane) * side > 0));
      const moves = {
        ArrowUp: () => lane[at - 1], ArrowDown: () => lane[at + 1], Home: () => lane[0], End: () => lane.at(-1),
        PageUp: () => lane[Math.max(at - 10, 0)], PageDown: () => lane[at + 10] ?? lane.at(-1),
        ArrowLeft: () => (shiftKey ? beside(-1) : nearest(along(item.before, "from"))),
        ArrowRight: () => (shiftKey ? beside(1) : nearest(along(item.after, "to"))),
      };
      return moves[key] && (moves[key]() ?? item);
    }

    function nextMatch(step) {
      if (!matches.length) return;
      const at = (matches.indexOf(selected) + step + matches.length) % matches.length;
      select(matches[at]);
      count.textContent = `match ${at + 1} of ${matches.length}`;
    }

    const itemAt = (event) => items.get(event.target.closest("[data-id]")?.dataset.id);
    view.addEventListener("click", (event) => itemAt(event) && select(itemAt(event), { focus: true }));
    stage.addEventListener("dblclick", (event) => itemAt(event) && show(lineage));
    only.addEventListener("click", () => show(narrowed ? null : lineage));
    search.addEventListener("input", () => {
      const words = search.value.trim().toLowerCase();
      matches = words ? [...items.values()].filter((item) => item.words.includes(words)) : [];
      count.textContent = words ? `${matches.length} found` : `${items.size.toLocaleString("en")} nodes`;
    });
    view.addEventListener("keydown", (event) => {
      if (event.ctrlKey || event.metaKey || event.altKey) return;
      const typing = event.target === search, moved = stage.contains(event.target) && neighbour(itemAt(event), event);
      if (moved) select(moved, { focus: true });
      else if (typing && event.key === "Enter") nextMatch(event.shiftKey ? -1 : 1);
      else if (typing && ["Escape", "ArrowDown"].includes(event.key)) tabStop?.button.focus();
      else if (typing) return;
      else if (event.key === "/") search.select();
      else if (event.key.toLowerCase() === "l" && selected) only.click();
      else if (event.key === "Escape" && narrowed) show(null);
      else if (event.key === "Escape" && selected) select(null);
      else return;
      event.preventDefault();
      event.stopPropagation();
    });
    new ResizeObserver(() => scroll.clientWidth !== drawnWidth && draw()).observe(scroll);
    show(null);
    select(null);
    return { select: (id) => select(items.get(id), { tell: false }), focus: () => tabStop?.button.focus() };
  };
})();
