"""The agent's last message. A false one is sent back once; after that the user is told, and the agent may stop."""

from collections import defaultdict
from dataclasses import dataclass, field
from pathlib import Path

from anyio.to_thread import run_sync

from writegate.hooks.answers import Answer
from writegate.hooks.events import Event
from writegate.hooks.stops import Stop
from writegate.transcripts import read_transcript
from writegate_policies import Decision, Provenance, Verdict
from writegate_tools.errors import InvalidInput, WritegateError
from writegate_tools.guard import Guard
from writegate_tools.guard.clearance import findings_text
from writegate_tools.ledger.writes import Passage, add_write, finish_write
from writegate_tools.results import Verification
from writegate_tools.secrets.logs import masking_logger
from writegate_tools.text.shortening import shortened
from writegate_tools.verify_write import verify_write

FINAL_ANSWER, SUB_AGENT_REPORT = "final answer", "sub-agent's report"
SENT_BACK = "Writegate checked your last message against this conversation's tool results, and did not pass it."
_NEXT_STEP = (
    "Follow each fix, or say plainly what you did not run or could not confirm. Then give the whole message again."
)
_CLAIMS_FOR_THE_USER = 3
logger = masking_logger(__name__)


@dataclass
class _Turn:
    worked: bool | None = None
    """None where this process has not seen the turn begin."""
    ended: bool = False
    sent_back: set[str] = field(default_factory=set)
    """Claude Code's own `stop_hook_active` has been seen to stay false."""
    said: str | None = None


class FinalAnswers:
    def __init__(self, guard: Guard) -> None:
        self._guard = guard
        self._turns: dict[str, _Turn] = defaultdict(_Turn)

    async def respond(self, event: Event) -> Answer | None:
        """Sees every event. None leaves it to be answered as usual."""
        turn = self._turns[event.task]
        if event.moment == "prompt":
            # Some hosts submit the feedback as the user's message, which would make its quoted claims evidence.
            if SENT_BACK in event.prompt:
                return Answer()
            # What the user types while the agent works does not end the turn.
            self._turns[event.task] = _Turn(worked=bool(turn.worked) and not turn.ended)
        elif event.moment == "before" and event.tool == "SubagentHandback":
            return await self._stop(event.task, Stop(str(event.arguments.get("message", "")), agent=event.tool))
        elif event.moment in ("before", "after"):
            if turn.ended:
                turn.sent_back.discard("")
            turn.worked, turn.ended = True, False
        elif event.stop and event.name == "afterAgentResponse":
            turn.said = event.stop.text
            return Answer()
        elif event.stop:
            answer = await self._stop(event.task, event.stop)
            turn.ended = turn.ended or not (event.stop.agent or answer.decision)
            return answer
        return None

    async def _stop(self, task: str, stop: Stop) -> Answer:
        turn, what = self._turns[task], SUB_AGENT_REPORT if stop.agent else FINAL_ANSWER
        try:
            worked = await run_sync(self._has_results, task) if turn.worked is None else turn.worked
            if not (stop.is_final and worked) or not (text := await run_sync(_text, stop, turn)).strip():
                return Answer()
            await self._guard.enter(task)
            result = await verify_write(self._guard.runtime, text, "chat", task)
            may_return = not (self._guard.observe or stop.continued or stop.agent in turn.sent_back)
            returns = may_return and result.decision is Decision.BLOCK
            await run_sync(self._put_on_record, result, what, returns)
        except Exception as error:
            if not isinstance(error, WritegateError):
                logger.exception("the check of the %s failed", what)
            reason = str(error) if isinstance(error, WritegateError) else shortened(repr(error), 200)
            self._guard.refuse(what, reason)
            return Answer(warning=f"Writegate could not check the {what}, which is not a pass: {reason}.")
        if returns:
            turn.sent_back.add(stop.agent)
            return Answer("deny", f"{SENT_BACK}\n{findings_text([result])}\n{_NEXT_STEP}")
        return Answer() if result.decision is Decision.ALLOW else Answer(warning=_warning(result, what))

    def _has_results(self, task: str) -> bool:
        runtime = self._guard.runtime
        return any(s.provenance is not Provenance.RECORDED for s in runtime.ledger.sources_of(runtime.task(task)))

    def _put_on_record(self, result: Verification, what: str, returns: bool) -> None:
        runtime = self._guard.runtime
        passage: Passage = "refused" if returns else "allowed" if result.decision is Decision.ALLOW else "observed"
        write = add_write(runtime.ledger, result.id, what, passage, runtime.clock())
        # The message has been shown by now, so nothing is held for a person to approve.
        finish_write(runtime.ledger, write, "done", None)


def _text(stop: Stop, turn: _Turn) -> str:
    if stop.text is not None:
        return stop.text
    if turn.said is not None and not stop.agent:
        said, turn.said = turn.said, None
        return said
    last = read_transcript(Path(stop.transcript)).steps[-1:] if stop.transcript else []
    if not (last and last[0].answer):
        raise InvalidInput("the host did not pass its text on")
    return last[0].answer


def _warning(result: Verification, what: str) -> str:
    claims = sorted((c for c in result.claims if c.blocking), key=lambda claim: claim.verdict is Verdict.UNVERIFIED)
    if result.decision is Decision.BLOCK:
        headline = f"Writegate: the {what} claims what the agent has not shown ({result.id})."
    else:
        headline = f"Writegate could not check all of the {what}, which is not a pass ({result.id})."
    lines = [
        f"- {claim.verdict}: {shortened(claim.text, 200)} ({shortened(claim.reason, 200)})"
        for claim in claims[:_CLAIMS_FOR_THE_USER]
    ]
    more = [f"`writegate show {result.id}` has all {len(claims)}."] if len(claims) > _CLAIMS_FOR_THE_USER else []
    return "\n".join([headline, *lines, *more])
