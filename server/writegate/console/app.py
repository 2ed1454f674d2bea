"""The console's routes. They serve its own page alone, and are not a public interface."""

import shlex
from collections.abc import Callable
from datetime import UTC, datetime
from importlib.resources import files
from pathlib import PurePath

from anyio.to_thread import run_sync
from pydantic import BaseModel, ConfigDict, ValidationError
from pydantic_core import to_json
from starlette.applications import Starlette
from starlette.requests import Request
from starlette.responses import Response
from starlette.routing import Route
from starlette.types import ASGIApp

from writegate.console import cases, claim_marks, exhibits, listing, marks, views
from writegate.console.guarding import API, Guarded, problem
from writegate.report.period import period_of
from writegate.report.summary import summarise
from writegate_tools import limits, lineage
from writegate_tools.errors import InvalidInput, WritegateError
from writegate_tools.ledger import Ledger, LoggedDecision, default_path, writes
from writegate_tools.ledger.held import require_held

# JSON may spell one byte of a draft with six.
_BODY_BYTES = 7 * limits.DRAFT_BYTES
_MEDIA_TYPES = {".html": "text/html", ".css": "text/css", ".js": "text/javascript", ".svg": "image/svg+xml"}


class _Marking(BaseModel):
    model_config = ConfigDict(extra="forbid")

    bad: str = ""
    note: str = ""


class _ClaimMarking(BaseModel):
    model_config = ConfigDict(extra="forbid")

    opinion: claim_marks.Opinion
    note: str = ""


def console_app(ledger: Ledger, token: str, person: str) -> ASGIApp:
    """`person` is the name that approvals and marks are recorded under."""

    def named(request: Request) -> LoggedDecision:
        if not (logged := ledger.decision(key := request.path_params["key"])):
            raise InvalidInput(f"no decision `{key[:80]}` in this ledger")
        return logged

    def about(_: Request) -> object:
        option = "" if ledger.location == default_path() else f" --db {shlex.quote(str(ledger.location))}"
        return {"ledger": str(ledger.location), "option": option, "surfaces": listing.surfaces(ledger)}

    def decisions(request: Request) -> object:
        return listing.list_decisions(ledger, listing.Filters.model_validate(dict(request.query_params)))

    def report(request: Request) -> object:
        now, given = datetime.now(UTC), request.query_params
        return summarise(ledger, period_of(given.get("since", "7d"), given.get("until"), now), now)

    def evidence(request: Request) -> object:
        return exhibits.exhibits(ledger, named(request), request.path_params["number"])

    def more_text(request: Request) -> object:
        given = request.path_params
        return exhibits.more_of(ledger, given["key"], (given["start"], given["end"]))

    def task_graph(request: Request) -> object:
        return lineage.graph_of_decision(ledger, named(request).result.id, whole_task=True)

    def aftermath(request: Request) -> object:
        return views.aftermath_of(ledger, named(request))

    def approve(request: Request) -> object:
        require_held(ledger, key := named(request).result.id)
        writes.approve(ledger, key, person, datetime.now(UTC))
        return aftermath(request)

    def mark(request: Request) -> object:
        given = _Marking.model_validate_json(request.state.body)
        marks.mark(ledger, named(request), given.bad, given.note, person, datetime.now(UTC))
        return aftermath(request)

    def unmark(request: Request) -> object:
        marks.unmark(ledger, named(request))
        return aftermath(request)

    def mark_claim(request: Request) -> object:
        logged, given = named(request), _ClaimMarking.model_validate_json(request.state.body)
        key, number, now = logged.result.id, request.path_params["number"], datetime.now(UTC)
        claim_marks.mark_claim(
            ledger, logged, claim_marks.ClaimMark(key, number, given.opinion, person, now, given.note)
        )
        return aftermath(request)

    def unmark_claim(request: Request) -> object:
        claim_marks.unmark_claim(ledger, named(request), request.path_params["number"])
        return aftermath(request)

    one = "/decisions/{key}"
    routes = [
        _api("GET", "/about", about),
        _api("GET", "/revision", lambda _: listing.revision(ledger)),
        _api("GET", "/report", report),
        _api("GET", "/sources/{key}/{start:int}/{end:int}", more_text),
        _api("GET", "/cases", lambda _: cases.export(ledger)),
        _api("GET", "/decisions", decisions),
        _api("GET", one, lambda request: views.decision_view(ledger, named(request))),
        _api("GET", one + "/claims/{number:int}", evidence),
        _api("GET", one + "/aftermath", aftermath),
        _api("GET", one + "/graph", lambda request: lineage.graph_of_decision(ledger, named(request).result.id)),
        _api("GET", one + "/task-graph", task_graph),
        _api("POST", one + "/approval", approve),
        _api("PUT", one + "/mark", mark),
        _api("DELETE", one + "/mark", unmark),
        _api("PUT", one + "/claims/{number:int}/mark", mark_claim),
        _api("DELETE", one + "/claims/{number:int}/mark", unmark_claim),
        _file("graph_view.js", lineage.view_script().encode()),
        *(_file(file.name, file.read_bytes()) for file in files(__package__).joinpath("page").iterdir()),
    ]
    return Guarded(Starlette(routes=routes), token)


def _file(name: str, content: bytes) -> Route:
    async def serve(_: Request) -> Response:
        return Response(content, media_type=_MEDIA_TYPES.get(PurePath(name).suffix))

    return Route("/" + name.removesuffix("index.html"), serve)


def _api(method: str, path: str, answer: Callable[[Request], object]) -> Route:
    async def serve(request: Request) -> Response:
        request.state.body = b""
        async for chunk in request.stream():
            request.state.body += chunk
            if len(request.state.body) > _BODY_BYTES:
                return problem(413, f"the request is over the limit of {limits.described(_BODY_BYTES)}")
        try:
            return Response(await run_sync(lambda: to_json(answer(request))), media_type="application/json")
        except ValidationError as error:
            first = error.errors()[0]
            return problem(400, "".join(f"`{name}`: " for name in first["loc"]) + first["msg"])
        except WritegateError as error:
            return problem(400 if isinstance(error, InvalidInput) else 503, str(error))

    return Route(API + path, serve, methods=[method])
