"""The lineage graph. Edges point the way that information flowed, from a source towards the write."""

from collections import defaultdict
from datetime import datetime
from enum import StrEnum
from functools import cached_property

from pydantic import BaseModel, ConfigDict

from writegate_tools.errors import InvalidInput
from writegate_tools.results import Quote

Details = dict[str, str | int]


class NodeKind(StrEnum):
    AGENT_RUN = "agent_run"
    USER_INPUT = "user_input"
    MODEL_REQUEST = "model_request"
    MODEL_RESPONSE = "model_response"
    TOOL_CALL = "tool_call"
    TOOL_RESULT = "tool_result"
    OUTPUT = "output"
    SOURCE = "source"
    REPORT = "report"
    PROOF = "proof"
    CLAIM = "claim"
    DECISION = "decision"
    WRITE = "write"


class Node(BaseModel):
    model_config = ConfigDict(frozen=True)

    id: str
    """`d_1` source, `a_2` report, `p_3` proof, `v_4` decision, `v_4.1` its first claim, `w_5` write, `s_6` step."""
    kind: NodeKind
    label: str
    status: str = ""
    """A source's class or `retracted`, a claim's verdict, a decision, or the outcome of a write or a step."""
    at: datetime | None = None
    text: str = ""
    details: Details = {}
    evidence: list[Quote] = []
    """For a claim, the words that decided it, each with the reports that it came through."""


class Edge(BaseModel):
    model_config = ConfigDict(frozen=True)

    source: str
    target: str
    relation: str


class Graph(BaseModel):
    model_config = ConfigDict(frozen=True)

    title: str
    nodes: list[Node]
    edges: list[Edge]

    def node(self, identifier: str) -> Node:
        if identifier not in self._by_id:
            raise InvalidInput(f"no node `{identifier[:80]}` in the graph")
        return self._by_id[identifier]

    def of_kind(self, *kinds: NodeKind) -> list[Node]:
        return [node for node in self.nodes if node.kind in kinds]

    def predecessors(self, identifier: str) -> list[Node]:
        return list(self._before[self.node(identifier).id].values())

    def successors(self, identifier: str) -> list[Node]:
        return list({edge.target: self.node(edge.target) for edge in self.edges if edge.source == identifier}.values())

    def ancestors(self, identifier: str) -> list[Node]:
        """Nearest first."""
        found, seen = [self.node(identifier)], {identifier}
        for node in found:
            found += [earlier for earlier in self.predecessors(node.id) if earlier.id not in seen]
            seen.update(self._before[node.id])
        return found[1:]

    @cached_property
    def _by_id(self) -> dict[str, Node]:
        return {node.id: node for node in self.nodes}

    @cached_property
    def _before(self) -> dict[str, dict[str, Node]]:
        before: dict[str, dict[str, Node]] = defaultdict(dict)
        for edge in self.edges:
            before[edge.target][edge.source] = self.node(edge.source)
        return before
