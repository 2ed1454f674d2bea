// The graph: beside its decision, and in a window of its own with each node's details.
import { go, latestOnly, place } from "./api.js";
import { failure, fill, h, icon, openDialog } from "./dom.js";

const loadBeside = latestOnly(), loadExpanded = latestOnly();

/** `v_4` is a decision and `v_4.1` its first claim. */
function placeOf(node) {
  const [id, claim] = node.id.split(".");
  return ["claim", "decision"].includes(node.kind) && { id, claim };
}

export function lineageCard(id) {
  const canvas = h("div.canvas"), picked = h("span");
  let drawn, node = null;
  const onSelect = (chosen) => {
    node = chosen.id;
    const where = placeOf(chosen);
    fill(picked, !where?.claim && h("button.link", { onclick: () => expand(id, "graph", node) }, `Details of ${node}`));
    if (where?.claim && where.id === id) go(where, { replace: true });
  };
  const draw = () => loadBeside(`decisions/${id}/graph`, (graph) => {
    drawn = drawGraph(canvas, { ...graph, title: "Lineage" }, { onSelect, details: false });
    if (node) withoutScrolling(() => drawn.select(node));
  }, (error) => fill(canvas, failure(error, draw)));
  const card = h("section.card.lineage", { "aria-label": "Lineage" },
    canvas,
    h("footer", picked,
      h("button", { onclick: () => expand(id, "task-graph", node ?? id) }, "Whole task"),
      h("button", { onclick: () => expand(id, "graph", node), "data-key": "g" }, icon("expand"), "Expand")));
  const select = (chosen) => {
    if (chosen === node) return;
    node = chosen;
    fill(picked);
    withoutScrolling(() => drawn?.select(node));
  };
  return { card, draw, select };
}

/** The graph brings its selection into view, which must not take the reader away from the draft. */
function withoutScrolling(act) {
  const page = document.querySelector("main"), { scrollTop } = page;
  act();
  page.scrollTop = scrollTop;
}

function expand(id, scope, node) {
  const canvas = h("div.canvas", h("p.nothing", "Reading the lineage…")), link = h("span");
  const dialog = openDialog("expanded", "Lineage", canvas);
  dialog.querySelector("h2").after(link);
  const onSelect = (chosen) => {
    const where = placeOf(chosen), open = () => {
      dialog.close();
      go(where, { replace: where.id === place().id });
    };
    fill(link, where && h("button", { onclick: open }, where.claim ? `Open claim ${where.claim} of ${where.id}` : `Open ${where.id}`));
  };
  const draw = () => loadExpanded(`decisions/${id}/${scope}`, (graph) => drawGraph(canvas, graph, { onSelect }).select(node),
    (error) => fill(canvas, failure(error, draw)));
  draw();
}
