"""Recording what an integration sees of an agent's run. A step is only shown in the graph; it is never evidence."""

import json
from collections.abc import Callable, Iterable, Mapping, Sequence
from datetime import datetime

from writegate_tools.ledger import Ledger
from writegate_tools.ledger.agent_reports import tagged_keys
from writegate_tools.lineage.graph import Details, NodeKind

STEP_CHARACTERS = 10_000
"""How much of a step's text is kept. Sources and reports are kept whole."""
_LABEL = 200
Links = Iterable[tuple[str, str]]
"""The key of a step, source or decision, and its relation to the step."""


class Run:
    """One agent's run, recorded in the order in which it happens. Each method returns the key of its step.

    `called_by` is the key of the tool call that delegated to this agent, in any task or process.
    """

    def __init__(
        self,
        ledger: Ledger,
        task: int,
        agent: str,
        clock: Callable[[], datetime],
        *,
        run_id: str = "",
        called_by: str = "",
    ) -> None:
        self._ledger, self._task, self._clock, self._agent = ledger, task, clock, agent
        self._details: Details = {"agent": agent, "run_id": run_id}
        self.id = self._add(NodeKind.AGENT_RUN, agent, before=[(called_by, "delegates to")])
        self._details["run"] = self.id
        self._last, self._requests = self.id, 0
        self._results: list[str] = []

    def user_input(self, text: str, *, source: str = "") -> str:
        """`source` is the key under which the words were also stored as evidence."""
        before, after = [(self._last, "starts with")], [(source, "kept as")]
        self._last = self._add(NodeKind.USER_INPUT, text or "User input", text, before, after)
        return self._last

    def model_request(self, **details: str | int) -> str:
        self._requests += 1
        label = f"Request {self._requests}"
        self._last = self._add(NodeKind.MODEL_REQUEST, label, before=self._take("feeds"), details=details)
        return self._last

    def model_response(self, text: str = "", **details: str | int) -> str:
        """`details` are such as `model`, `input_tokens` and `output_tokens`."""
        before = [*self._take("produces"), *self._cited(text)]
        self._last = self._add(NodeKind.MODEL_RESPONSE, f"Response {self._requests}", text, before, details=details)
        return self._last

    def tool_call(self, tool: str, arguments: Mapping[str, object], **details: str | int) -> str:
        """Calls that are made side by side all follow from the same response."""
        text = json.dumps(arguments, ensure_ascii=False, default=str)
        return self._add(NodeKind.TOOL_CALL, tool, text, [(self._last, "calls")], details=details)

    def tool_result(
        self, call: str, tool: str, text: str, *, failed: bool = False, source: str = "", decisions: Sequence[str] = ()
    ) -> str:
        """`source` is the key of the result, or of a sub-agent's report. `decisions` are those on the call's prose."""
        before = [(source or call, "returns"), *((decision, "leads to") for decision in decisions)]
        beside = [(call, source, "returns"), *((call, decision, "checked by") for decision in decisions)]
        details: Details = {"status": "failed" if failed else ""}
        # A second copy of a source's text would outlive its pruning.
        step = self._add(NodeKind.TOOL_RESULT, tool, "" if source else text, before, (), details, beside)
        self._results.append(step)
        return step

    def output(self, text: str, *, report: str = "", decision: str = "", failed: bool = False) -> str:
        """The final answer, or the error that ended the run. `report` is the key under which it was stored."""
        before = [*self._take("produces"), *self._cited(text)]
        after = [(report, "kept as"), (decision, "checked by")]
        details: Details = {"status": "failed" if failed else ""}
        self._last = self._add(NodeKind.OUTPUT, f"Output of {self._agent}", text, before, after, details)
        return self._last

    def _take(self, relation: str) -> Links:
        results, self._results = self._results, []
        return [(step, relation) for step in results or [self._last]]

    def _cited(self, text: str) -> Links:
        return [(key, "cited in") for key in self._ledger.sources(tagged_keys(text))]

    def _add(
        self,
        kind: NodeKind,
        label: str,
        text: str = "",
        before: Links = (),
        after: Links = (),
        details: Details | None = None,
        beside: Iterable[tuple[str, str, str]] = (),
    ) -> str:
        given = {name: value for name, value in ((details or {}) | self._details).items() if value != ""}
        row = {"label": self._kept(label)[:_LABEL], "text": self._kept(text), "details": json.dumps(given)}
        with self._ledger.writing() as db:
            number = db.insert("steps", task=self._task, made_at=self._clock().isoformat(), kind=kind.value, **row)
            step = f"s_{number}"
            links = [*((key, step, how) for key, how in before), *((step, key, how) for key, how in after), *beside]
            for earlier, later, relation in links:
                if earlier and later:
                    db.insert("links", earlier=earlier, later=later, relation=relation)
        return step

    def _kept(self, text: str) -> str:
        """Masked before it is cut, since half a secret is not recognised. No odd byte may end the run."""
        storable = text[: 2 * STEP_CHARACTERS].encode(errors="replace").decode().replace("\0", "\ufffd")
        masked = self._ledger.masked(storable, self._task)
        return masked if len(masked) <= STEP_CHARACTERS else masked[: STEP_CHARACTERS - 1] + "…"
