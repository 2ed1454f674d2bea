"""A small MCP server that misbehaves on request, and notes each call that reaches it in a journal.

Usage: scripted_upstream.py JOURNAL [--handshake-only] [--http SOCKET_DESCRIPTOR [--token TOKEN | --oauth]]
"""

import argparse
import json
import os
from pathlib import Path

import anyio
import uvicorn
from mcp import MCPError, types
from mcp.server import NotificationOptions, Server
from mcp.server.runner import serve_loop
from mcp.server.sse import SseServerTransport
from mcp.server.stdio import stdio_server
from mcp.server.streamable_http import EventStore
from mcp.server.subscriptions import InMemorySubscriptionBus, ListenHandler, ResourceUpdated, ToolsListChanged
from starlette.requests import Request
from starlette.responses import JSONResponse, RedirectResponse, Response

parser = argparse.ArgumentParser()
parser.add_argument("journal", type=Path)
parser.add_argument("--handshake-only", action="store_true")
parser.add_argument("--http", type=int)
parser.add_argument("--token")
parser.add_argument("--oauth", action="store_true")
options = parser.parse_args()

NAME, PAGE = options.journal.stem, 3
READS = ["look", "cite", "odd:name/v1", "very_" * 12 + "long"]
tools = {**dict.fromkeys(READS, True), "post": False}
bus = InMemorySubscriptionBus()
FORM = types.ElicitRequestFormParams(
    message="Which room?", requested_schema={"type": "object", "properties": {"room": {"type": "string"}}}
)


def note(**entry):
    with options.journal.open("a") as journal:
        print(json.dumps(entry), file=journal)


async def list_tools(_context, page):
    start = int(page.cursor or 0) if page else 0
    listed = [
        types.Tool(name=name, input_schema={"type": "object"}, annotations={"read_only_hint": True} if reads else None)
        for name, reads in tools.items()
    ]
    more = str(start + PAGE) if start + PAGE < len(listed) else None
    return types.ListToolsResult(tools=listed[start : start + PAGE], next_cursor=more)


async def call_tool(context, call):
    given, modern = call.arguments or {}, context.protocol_version == "2026-07-28"
    answer = f"{NAME} {call.name} {context.protocol_version} {os.environ.get('GREETING', '')}".strip()
    if given.get("then") == "ask" and modern and not call.input_responses:
        return types.InputRequiredResult(input_requests={"room": types.ElicitRequest(params=FORM)})
    note(tool=call.name, **given)
    match given.get("then"):
        case "die":
            await anyio.sleep(0.2)  # So that the response's stream is open by then.
            os._exit(1)
        case "hang":
            try:
                await context.session.report_progress(1)
                await anyio.sleep_forever()
            finally:
                note(cancelled=call.name)
        case "crash":
            raise MCPError(types.INTERNAL_ERROR, "the backend timed out")
        case "reject":
            raise MCPError(types.INVALID_PARAMS, "no such room")
        case "fail":
            return types.CallToolResult(content=[types.TextContent(text="the room is locked")], is_error=True)
        case "ask" if modern:
            answer = call.input_responses["room"].content["room"]
        case "ask":
            reply = await context.session.elicit_form(FORM.message, FORM.requested_schema, context.request_id)
            answer = reply.content["room"]
        case "grow":
            tools[given["name"]] = True
            await (bus.publish(ToolsListChanged()) if modern else context.session.send_tool_list_changed())
        case "touch":
            uri = "board://notes"
            await (bus.publish(ResourceUpdated(uri)) if modern else context.session.send_resource_updated(uri))
        case "repeat":
            answer = "0123456789 " * given["times"]
    meta = {"board/trace": (context.meta or {}).get("board/trace", "none")}
    return types.CallToolResult(content=[types.TextContent(text=answer)], _meta=meta)


async def list_resources(_context, _page):
    return types.ListResourcesResult(resources=[types.Resource(uri="board://notes", name=NAME)])


async def read_resource(_context, asked):
    if asked.uri != "board://notes":
        raise MCPError(types.INVALID_PARAMS, f"no resource {asked.uri}")
    return types.ReadResourceResult(contents=[types.TextResourceContents(uri=asked.uri, text=f"notes of {NAME}")])


async def subscribe(_context, _asked):
    return types.EmptyResult()


server = Server(
    "board",
    instructions="Rooms are named after rivers.",
    on_list_tools=list_tools,
    on_call_tool=call_tool,
    on_list_resources=list_resources,
    on_read_resource=read_resource,
    on_subscribe_resource=subscribe,
    on_subscriptions_listen=ListenHandler(bus),
)
initialization = server.create_initialization_options(NotificationOptions(tools_changed=True))


async def over_stdio():
    async with stdio_server() as streams:
        if options.handshake_only:
            await serve_loop(server, *streams, lifespan_state={}, init_options=initialization)
        else:
            await server.run(*streams, initialization)


class Numbering(EventStore):
    """Events with ids make a client try to resume a broken stream."""

    async def store_event(self, stream_id, message):
        return os.urandom(8).hex()

    async def replay_events_after(self, last_event_id, send_callback):
        return None


streamable = server.streamable_http_app(event_store=Numbering(), retry_interval=50)
events = SseServerTransport("/messages")


async def sign_in(request):
    """An authorization server that agrees to everything, and honours only its newest token."""
    base, query = str(request.base_url).rstrip("/"), request.query_params
    if "oauth-protected-resource" in request.url.path:
        return JSONResponse({"resource": f"{base}/mcp", "authorization_servers": [base]})
    match request.url.path:
        case "/.well-known/oauth-authorization-server":
            ends = {f"{name}_endpoint": f"{base}/{name}" for name in ("authorization", "token", "registration")}
            able = {"response_types_supported": ["code"], "code_challenge_methods_supported": ["S256"]}
            return JSONResponse({"issuer": base, **ends, **able})
        case "/registration":
            return JSONResponse({**await request.json(), "client_id": "gateway"}, 201)
        case "/authorization":
            return RedirectResponse(f"{query['redirect_uri']}?code=c&state={query['state']}")
        case "/token":
            note(grant=(await request.form())["grant_type"])
            options.token = os.urandom(8).hex()
            return JSONResponse({"access_token": options.token, "token_type": "Bearer", "refresh_token": "r"})
    return Response(status_code=404)


async def over_http(scope, receive, send):
    headers = dict(scope.get("headers", []))
    if scope["type"] != "http":
        await streamable(scope, receive, send)
    elif options.oauth and scope["path"] != "/mcp":
        await (await sign_in(Request(scope, receive)))(scope, receive, send)
    elif (options.token or options.oauth) and headers.get(b"authorization") != f"Bearer {options.token}".encode():
        await Response(status_code=401, headers={"WWW-Authenticate": "Bearer"})(scope, receive, send)
    elif options.handshake_only and headers.get(b"mcp-protocol-version") == b"2026-07-28":
        await Response(status_code=400)(scope, receive, send)
    elif scope["path"] == "/sse":
        async with events.connect_sse(scope, receive, send) as streams:
            await server.run(*streams, initialization)
    else:
        await (events.handle_post_message if scope["path"] == "/messages" else streamable)(scope, receive, send)


if options.http:
    uvicorn.run(over_http, fd=options.http, log_level="critical")
else:
    anyio.run(over_stdio)
