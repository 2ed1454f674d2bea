"""Asking the person at the host whether a refused write may go ahead."""

from dataclasses import replace

import anyio
from mcp import MCPError, types
from pydantic import ValidationError

from writegate.gateway.exchange import ANSWER_SECONDS, Exchange
from writegate_tools.guard import Clearance, Guard
from writegate_tools.text.shortening import shortened

_CLAIMS_SHOWN = 12
_FORM = {
    "type": "object",
    "properties": {"send": {"type": "boolean", "title": "Send this text anyway", "default": False}},
    "required": ["send"],
}


async def put_to_person(guard: Guard, clearance: Clearance, exchange: Exchange) -> Clearance:
    """Anything but a plain yes leaves the refusal as it is."""
    form = types.ElicitRequestFormParams(message=_question(clearance), requested_schema=_FORM)
    question = types.ElicitRequest(params=form)
    # Over HTTP the answer would come with the agent's own token, which may not approve.
    if exchange.context.request is not None or not exchange.can_answer(question):
        return clearance
    try:
        with anyio.fail_after(ANSWER_SECONDS):
            answer = await exchange.ask(question)
    except (MCPError, ValidationError, TimeoutError):
        return clearance
    if (
        isinstance(answer, types.ElicitResult)
        and answer.action == "accept"
        and (answer.content or {}).get("send") is True
    ):
        host = exchange.context.session.client_params
        return await guard.overrule(
            clearance, f"the user of {shortened(host.client_info.name, 80) if host else 'the host'}"
        )
    return replace(clearance, message=f"{clearance.message}\nThe user was asked, and did not approve this text.")


def _question(clearance: Clearance) -> str:
    """The text is shown whole, since a yes covers all of it."""
    claims = [claim for result in clearance.refused for claim in result.claims if claim.blocking]
    lines = [f"Writegate did not pass what the agent wants to write with {clearance.tool}."]
    lines += [f"- {claim.verdict}: {shortened(claim.text, 300)} ({claim.reason})" for claim in claims[:_CLAIMS_SHOWN]]
    if len(claims) > _CLAIMS_SHOWN:
        lines.append(f"…and {len(claims) - _CLAIMS_SHOWN} more claims.")
    lines += ["If you send it anyway, it goes once, and is recorded as your override.", "", "The text:"]
    return "\n".join([*lines, *(result.clean_text for result in clearance.refused)])
