"""The routes of a person who reads refused drafts and approves one."""

from starlette.exceptions import HTTPException
from starlette.requests import Request
from starlette.responses import JSONResponse
from starlette.routing import Route

from writegate.mcp_server.caller import RUNTIME_IN_SCOPE
from writegate.service.admission import require
from writegate.service.tokens import Role
from writegate_tools.errors import InvalidInput
from writegate_tools.ledger import LoggedDecision, writes
from writegate_tools.ledger.held import require_unsent
from writegate_tools.runtime import Runtime

_LISTED = 50
_NOT_KEPT = {"Cache-Control": "no-store"}


def _list(request: Request) -> JSONResponse:
    runtime = _view(request)
    refused = runtime.ledger.decisions_where("decisions.decision != 'allow'", (), _LISTED)
    return JSONResponse([_as_json(runtime, logged) for logged in refused], headers=_NOT_KEPT)


def _show(request: Request) -> JSONResponse:
    runtime = _view(request)
    return JSONResponse(_as_json(runtime, _named(runtime, request)), headers=_NOT_KEPT)


def _approve(request: Request) -> JSONResponse:
    runtime, approver = _view(request), require(request.scope, Role.APPROVER)
    logged = _named(runtime, request)
    try:
        require_unsent(runtime.ledger, logged.result.id)
        writes.approve(runtime.ledger, logged.result.id, approver.name, runtime.clock())
    except InvalidInput as error:
        raise HTTPException(409, str(error)) from error
    return JSONResponse(_as_json(runtime, logged), 201, _NOT_KEPT)


def _view(request: Request) -> Runtime:
    require(request.scope, Role.APPROVER)
    view: Runtime = request.scope[RUNTIME_IN_SCOPE]
    return view


def _named(runtime: Runtime, request: Request) -> LoggedDecision:
    if not (logged := runtime.ledger.decision(request.path_params["id"])):
        raise HTTPException(404, "no such decision among those of this token's caller or team")
    return logged


def _as_json(runtime: Runtime, logged: LoggedDecision) -> dict[str, object]:
    override = writes.override_of(runtime.ledger, logged.result.id)
    approval = override and {
        "approver": override.approver,
        "made_at": override.made_at.isoformat(),
        "used_at": override.used_at and override.used_at.isoformat(),
    }
    circumstances = {"made_at": logged.made_at.isoformat(), "task": logged.task, "text": logged.text}
    return logged.result.model_dump(mode="json") | circumstances | {"approval": approval}


ROUTES = (
    Route("/decisions", _list),
    Route("/decisions/{id}", _show),
    Route("/decisions/{id}/approval", _approve, methods=["POST"]),
)
