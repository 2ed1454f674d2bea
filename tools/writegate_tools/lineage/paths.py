"""Attribution: the sources behind an output, and the paths by which they reached it."""

from collections.abc import Iterator
from dataclasses import dataclass
from itertools import islice

from writegate_policies import Verdict
from writegate_tools.errors import InvalidInput
from writegate_tools.lineage.graph import Graph, Node, NodeKind
from writegate_tools.text.shortening import shortened

MOST_PATHS = 200
"""Tool calls made side by side double the paths at each step, so past this only each source's shortest is listed."""
_ORIGINS = (NodeKind.SOURCE, NodeKind.USER_INPUT)
_JUDGED = (NodeKind.CLAIM, NodeKind.DECISION, NodeKind.WRITE)


@dataclass(frozen=True)
class AttributionPath:
    nodes: tuple[Node, ...]
    """From the source to the output."""
    quote: str = ""
    """The source's own words, where the path is that of a checked claim."""

    @property
    def source(self) -> Node:
        return self.nodes[0]

    @property
    def hop_count(self) -> int:
        return len(self.nodes) - 1

    def __str__(self) -> str:
        return " → ".join(map(_named, self.nodes))


@dataclass(frozen=True)
class Attribution:
    output: Node
    paths: list[AttributionPath]
    """Shortest first."""
    complete: bool = True
    """False if some paths were left out. Every source still has its shortest."""

    @property
    def sources(self) -> list[Node]:
        return list({path.source.id: path.source for path in self.paths}.values())

    def summary(self) -> str:
        lines = [f"{_named(self.output)} has {len(self.sources)} source{'s' * (len(self.sources) != 1)}."]
        for source in self.sources:
            lines.append(f"{_named(source)}: {source.status or source.kind.replace('_', ' ')}")
            for path in (path for path in self.paths if path.source is source):
                lines.append(f"  {path.hop_count} hop{'s' * (path.hop_count != 1)}: {path}")
                lines += [f"    > {shortened(path.quote, 300)}"] * bool(path.quote)
        return "\n".join(lines + ["Longer paths from the same sources are left out."] * (not self.complete))


def attribution(graph: Graph, output: str = "") -> Attribution:
    """For this node, or else for the latest output or decision.

    A claim, decision or write is attributed to the words that were found to support it. Any other node is attributed
    to all that reached it, which shows what the agent had seen, and not that it said so faithfully.
    """
    if output:
        node = graph.node(output)
    elif outputs := graph.of_kind(NodeKind.OUTPUT, NodeKind.DECISION):
        node = outputs[-1]
    else:
        raise InvalidInput("the graph has no output and no decision to attribute")
    if node.kind in _JUDGED:
        return Attribution(node, sorted(_checked(graph, (node,)), key=lambda path: path.hop_count))
    shortest = _shortest(graph, node)
    listed = list(islice(_every(graph, node, shortest), MOST_PATHS + 1))
    chosen = [*(path for path in shortest.values() if path[0].kind in _ORIGINS), *listed[:MOST_PATHS]]
    distinct = {tuple(step.id for step in path): AttributionPath(path) for path in chosen}
    return Attribution(node, sorted(distinct.values(), key=lambda path: path.hop_count), len(listed) <= MOST_PATHS)


def attributions(graph: Graph) -> list[Attribution]:
    """For every output and every decision, oldest first."""
    return [attribution(graph, node.id) for node in graph.of_kind(NodeKind.OUTPUT, NodeKind.DECISION)]


def _checked(graph: Graph, tail: tuple[Node, ...]) -> Iterator[AttributionPath]:
    for piece in tail[0].evidence if tail[0].status != Verdict.CONTRADICTED else ():
        yield AttributionPath((*map(graph.node, piece.route), *tail), piece.quote)
    for earlier in graph.predecessors(tail[0].id):
        if earlier.kind in _JUDGED:
            yield from _checked(graph, (earlier, *tail))


def _before(graph: Graph, node: Node) -> list[Node]:
    return [] if node.kind in _ORIGINS else graph.predecessors(node.id)


def _shortest(graph: Graph, output: Node) -> dict[str, tuple[Node, ...]]:
    paths: dict[str, tuple[Node, ...]] = {output.id: (output,)}
    waiting = [output]
    for node in waiting:
        for earlier in _before(graph, node):
            if earlier.id not in paths:
                paths[earlier.id] = (earlier, *paths[node.id])
                waiting.append(earlier)
    return paths


def _every(graph: Graph, output: Node, shortest: dict[str, tuple[Node, ...]]) -> Iterator[tuple[Node, ...]]:
    """Only nodes that some source reaches are entered, since the dead ends can be as many as the paths."""
    later: dict[str, list[str]] = {key: [] for key in shortest}
    for key in shortest:
        for earlier in _before(graph, graph.node(key)):
            later[earlier.id].append(key)
    waiting = [key for key, path in shortest.items() if path[0].kind in _ORIGINS]
    reached = set(waiting)
    for key in waiting:
        waiting += [after for after in later[key] if after not in reached]
        reached.update(later[key])
    stack: list[tuple[Node, ...]] = [(output,)]
    while stack:
        path = stack.pop()
        if path[0].kind in _ORIGINS:
            yield path
        on_path = {node.id for node in path}
        stack += [(node, *path) for node in _before(graph, path[0]) if node.id in reached and node.id not in on_path]


def _named(node: Node) -> str:
    verdict = f"{node.status}: " if node.kind in _JUDGED else ""
    return f"{node.id} ({verdict}{shortened(node.label, 50)})"
