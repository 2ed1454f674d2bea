"""The graph of a task or of a decision, read from the ledger with all that led to it, in whichever task."""

import json
import re
from collections.abc import Iterable
from datetime import UTC, datetime
from functools import cache, partial
from itertools import pairwise

from writegate_policies import Verdict
from writegate_tools import limits
from writegate_tools.errors import InvalidInput
from writegate_tools.evidence import Source
from writegate_tools.evidence.proof import Proof
from writegate_tools.ledger import Ledger
from writegate_tools.ledger.agent_reports import cited_by
from writegate_tools.ledger.keys import number_in, source_key
from writegate_tools.ledger.outlines import EXCERPT, outline
from writegate_tools.ledger.retractions import retractions
from writegate_tools.ledger.writes import override_of, writes_after
from writegate_tools.lineage.graph import Details, Edge, Graph, Node, NodeKind
from writegate_tools.results import ClaimResult
from writegate_tools.text.shortening import shortened

_LABEL = 120
_RELATIONS = {Verdict.SUPPORTED: "supports", Verdict.WEAK: "too weak for", Verdict.CONTRADICTED: "contradicts"}
_UNDATED = datetime.max.replace(tzinfo=UTC)


def graph_of_task(ledger: Ledger, label: str) -> Graph:
    """An empty label names the latest default task."""
    limits.require_within("the task's label", label, limits.TASK_BYTES)
    visible, owner = ledger.visible
    with ledger.reading() as db:
        tasks = db.rows(f"SELECT id FROM tasks WHERE {visible} AND label = ? ORDER BY id", *owner, label)
    if not tasks:
        raise InvalidInput(f"no task `{label}`" if label else "no default task; name a task")
    return _graph_of_tasks(ledger, label, [task for (task,) in (tasks if label else tasks[-1:])])


def graph_of_decision(ledger: Ledger, identifier: str, *, whole_task: bool = False) -> Graph:
    if not (logged := ledger.decision(identifier)):
        raise InvalidInput(f"no decision `{identifier[:80]}`; `writegate log` lists their ids")
    if whole_task:
        return _graph_of_tasks(ledger, logged.task, [_task_of(ledger, "decisions", identifier)])
    return _Builder(ledger).graph(f"Decision {identifier}", [identifier])


def _graph_of_tasks(ledger: Ledger, label: str, tasks: Iterable[int]) -> Graph:
    keys = []
    with ledger.reading() as db:
        for task in tasks:
            sources = db.rows("SELECT id, is_report FROM sources WHERE task = ? ORDER BY id", task)
            keys += [source_key(*row) for row in sources]
            for letter, table in (("s", "steps"), ("p", "proofs"), ("v", "decisions")):
                numbers = db.rows(f"SELECT id FROM {table} WHERE task = ? ORDER BY id", task)
                keys += [f"{letter}_{number}" for (number,) in numbers]
    return _Builder(ledger).graph(f"Task {label}" if label else "The default task", keys)


def _task_of(ledger: Ledger, table: str, key: str) -> int:
    """0 for a pinned reference."""
    with ledger.reading() as db:
        return int(db.rows(f"SELECT task FROM {table} WHERE id = ?", int(key[2:]))[0][0] or 0)


class _Builder:
    def __init__(self, ledger: Ledger) -> None:
        self.ledger, self.retracted = ledger, retractions(ledger)
        self.nodes: dict[str, Node] = {}
        self.edges: dict[tuple[str, str], str] = {}
        self.waiting: list[str] = []
        self.captured: list[Source] = []
        self.proofs = cache(self._proofs_of)
        self.labels = cache(self._label_of)
        self.source_task = cache(partial(_task_of, ledger, "sources"))

    def graph(self, title: str, keys: Iterable[str]) -> Graph:
        loaders = {"d": self._source, "a": self._source, "s": self._step, "p": self._proof, "v": self._decision}
        self.waiting += keys
        seen = set()
        for key in self.waiting:
            if key not in seen and number_in(key, "daspv"):
                seen.add(key)
                loaders[key[0]](key)
                self._recorded_links(key)
        self._explain_captures()
        # What this view may not see was not loaded, and its edges go with it.
        edges = [
            Edge(source=source, target=target, relation=relation)
            for (source, target), relation in self.edges.items()
            if source in self.nodes and target in self.nodes
        ]
        return Graph(title=title, nodes=sorted(self.nodes.values(), key=lambda node: node.at or _UNDATED), edges=edges)

    def _add(
        self, key: str, kind: NodeKind, label: str, status: str, at: datetime | None, text: str, details: Details
    ) -> None:
        given = {name: value for name, value in details.items() if value != ""}
        label = shortened(label, _LABEL)
        self.nodes[key] = Node(id=key, kind=kind, label=label, status=status, at=at, text=text, details=given)

    def _edge(self, source: str, target: str, relation: str) -> None:
        self.edges.setdefault((source, target), relation)
        self.waiting += (source, target)

    def _recorded_links(self, key: str) -> None:
        with self.ledger.reading() as db:
            rows = db.rows("SELECT earlier, relation FROM links WHERE later = ? ORDER BY id", key)
        for earlier, relation in rows if key in self.nodes else ():
            self._edge(earlier, key, relation)

    def _source(self, key: str) -> None:
        if not (source := outline(self.ledger, key)):
            return
        kind, status = (NodeKind.REPORT, "") if source.is_report else (NodeKind.SOURCE, source.provenance.value)
        origin = shortened(source.origin, EXCERPT)
        details: Details = {"origin": origin, "acquired": source.acquired, "task": self.labels(source.task)}
        if retraction := self.retracted.get(key):
            status = "retracted"
            details["retracted"] = f"{retraction.made_at:%Y-%m-%d %H:%M} UTC {retraction.reason}".strip()
        details["text"] = "pruned" if source.pruned else ""
        self._add(key, kind, origin or source.content, status, source.observed_at, source.content, details)
        for report in self.ledger.sources([key]).values() if source.is_report else ():
            for cited in cited_by(report):
                self._edge(cited, key, "cited in")
        if source.acquired == "captured" and not source.is_report:
            self.captured.append(source)

    def _explain_captures(self) -> None:
        """The gateway and the hooks record no runs, but each source that they capture came from a call or a person."""
        explained = {target for _, target in self.edges}
        for source in (source for source in self.captured if source.key not in explained):
            node, key = self.nodes[source.key], f"{source.key}.call"
            if source.is_said:
                self._add(key, NodeKind.USER_INPUT, source.content, "", node.at, node.text, {})
            else:
                tool = re.split(r"[\s({]", node.label)[0]
                self._add(key, NodeKind.TOOL_CALL, tool, "", node.at, shortened(source.origin, EXCERPT), {})
            self._edge(key, source.key, "kept as" if source.is_said else "returns")

    def _step(self, key: str) -> None:
        visible, owner = self.ledger.visible
        with self.ledger.reading() as db:
            rows = db.rows(
                "SELECT kind, steps.label, made_at, text, details FROM steps JOIN tasks ON tasks.id = task"
                f" WHERE steps.id = ? AND {visible}",
                number_in(key, "s"),
                *owner,
            )
        for kind, label, made_at, text, stored in rows:
            details = json.loads(stored)
            status = str(details.pop("status", ""))
            self._add(key, NodeKind(kind), label, status, datetime.fromisoformat(made_at), text, details)

    def _proof(self, key: str) -> None:
        proof = self.proofs(_task_of(self.ledger, "proofs", key))[key]
        text, status = "\n".join(filter(None, (proof.query, proof.quote))), "query" if proof.query else "quote"
        self._add(key, NodeKind.PROOF, text, status, None, text, {"for": proof.claim})
        for source in proof.sources:
            self._edge(source, key, "read by")

    def _decision(self, key: str) -> None:
        if not (logged := self.ledger.decision(key)):
            return
        task = _task_of(self.ledger, "decisions", key)
        result, override = logged.result, override_of(self.ledger, key)
        for number, claim in enumerate(result.claims, 1):
            self._claim(f"{key}.{number}", claim, logged.made_at, task)
            self._edge(f"{key}.{number}", key, "judged in")
        details: Details = {"score": result.score, "threshold": result.threshold, "task": logged.task}
        details["approved by"] = override.approver if override else ""
        self._add(key, NodeKind.DECISION, result.surface, result.decision.value, logged.made_at, logged.text, details)
        for write in writes_after(self.ledger, key):
            written = f"w_{write.id}"
            self._add(written, NodeKind.WRITE, write.tool, write.outcome, write.made_at, "", {"passage": write.passage})
            self._edge(key, written, write.passage)
            if write.result:
                self._edge(written, write.result, "returns")

    def _claim(self, key: str, claim: ClaimResult, at: datetime, task: int) -> None:
        details: Details = {"kind": claim.kind.value, "class": claim.provenance.value, "reason": claim.reason}
        self._add(key, NodeKind.CLAIM, claim.text, claim.verdict.value, at, claim.text, details | {"fix": claim.fix})
        self.nodes[key] = self.nodes[key].model_copy(update={"evidence": claim.grounds})
        for piece in claim.grounds:
            for cited, report in pairwise(piece.route):
                self._edge(cited, report, "cited in")
            self._edge(piece.route[-1], key, _RELATIONS[claim.verdict])

        relayed = (key for piece in claim.grounds if piece.via for key in piece.route)
        tasks = dict.fromkeys([task, *map(self.source_task, relayed)]) if claim.verdict is Verdict.SUPPORTED else {}
        for proof_key, proof in (entry for number in tasks for entry in self.proofs(number).items()):
            if proof.is_for(claim.text):
                self._edge(proof_key, key, "given for")
                for source in proof.sources or claim.sources:
                    self._edge(source, proof_key, "read by")

    def _proofs_of(self, task: int) -> dict[str, Proof]:
        with self.ledger.reading() as db:
            rows = db.rows("SELECT id, claim, sources, quote, query FROM proofs WHERE task = ? ORDER BY id", task)
        return {f"p_{n}": Proof(claim, tuple(json.loads(keys)), quote, query) for n, claim, keys, quote, query in rows}

    def _label_of(self, task: int | None) -> str:
        with self.ledger.reading() as db:
            return "".join(label for (label,) in db.rows("SELECT label FROM tasks WHERE id = ?", task))
