"""Tools, resources and the prompt, on the SDK's low-level server, which leaves the schemas to us.

The tool list needs only the policy. What checks claims is slow to import, so it is imported where it is called.
"""

from __future__ import annotations

from collections.abc import Awaitable, Callable
from functools import partial
from importlib.metadata import version
from typing import TYPE_CHECKING, Any

from anyio.to_thread import run_sync
from mcp import MCPError, types
from mcp.server import Server, ServerRequestContext
from pydantic import BaseModel

from writegate.mcp_server import arguments, instructions
from writegate.mcp_server.arguments import flat_schema, parse
from writegate.mcp_server.caller import for_caller
from writegate_policies import Policy
from writegate_tools.errors import WritegateError
from writegate_tools.results import Citations, Registration, Verification

if TYPE_CHECKING:
    from writegate_tools.runtime import Runtime

POLICY_URI, SOURCE_URI = "writegate://policy", "writegate://sources/"
_SOURCES_LISTED = 100
_PROMPT_SURFACE = "ticket"
Context = ServerRequestContext[Any, Any]
Page = types.PaginatedRequestParams | None


async def list_tools(runtime: Runtime, _context: Context, _page: Page) -> types.ListToolsResult:
    return _tools(runtime.policy)


def _tools(policy: Policy) -> types.ListToolsResult:
    surfaces = {"surface": list(policy.surfaces)}
    registering = flat_schema(arguments.RegisterSource)
    citing, verifying = flat_schema(arguments.Cite, surfaces), flat_schema(arguments.VerifyWrite, surfaces)
    return types.ListToolsResult(
        tools=[
            _tool("register_source", "Register a source", instructions.REGISTER_SOURCE, registering, Registration),
            _tool("cite", "Cite or prove a claim", instructions.CITE, citing, Citations),
            _tool("verify_write", "Verify a draft", instructions.VERIFY_WRITE, verifying, Verification),
        ]
    )


def _tool(name: str, title: str, description: str, schema: dict[str, Any], result: type[BaseModel]) -> types.Tool:
    # Each call adds to the ledger, and none changes or removes anything.
    hints = types.ToolAnnotations(
        read_only_hint=False, destructive_hint=False, idempotent_hint=False, open_world_hint=False
    )
    return types.Tool(
        name=name,
        title=title,
        description=description,
        input_schema=schema,
        output_schema=flat_schema(result),
        annotations=hints,
    )


async def call_tool(runtime: Runtime, context: Context, call: types.CallToolRequestParams) -> types.CallToolResult:
    from writegate.mcp_server import replies
    from writegate_tools.cite import Request, cite
    from writegate_tools.register_source import register_source
    from writegate_tools.verify_write import verify_write

    runtime = for_caller(runtime, context)
    given, progress = call.arguments or {}, context.session.report_progress
    try:
        match call.name:
            case "register_source":
                registration = await register_source(runtime, **dict(parse(arguments.RegisterSource, given)))
                return _reply(replies.registration_text(registration), registration)
            case "cite":
                asked = parse(arguments.Cite, given)
                requests = [Request(claim, tuple(asked.sources), *proof) for claim, *proof in asked.entries()]
                citations = await cite(runtime, requests, asked.surface, asked.task, progress)
                return _reply(replies.citations_text(citations), citations)
            case "verify_write":
                verification = await verify_write(
                    runtime, **dict(parse(arguments.VerifyWrite, given)), progress=progress
                )
                return _reply(replies.verification_text(verification), verification)
    except WritegateError as error:
        return types.CallToolResult(content=[types.TextContent(text=str(error))], is_error=True)
    raise MCPError(
        types.INVALID_PARAMS, f"unknown tool `{call.name}`; the tools are register_source, cite, verify_write"
    )


def _reply(text: str, result: BaseModel) -> types.CallToolResult:
    return types.CallToolResult(
        content=[types.TextContent(text=text)], structured_content=result.model_dump(mode="json")
    )


async def list_resources(runtime: Runtime, context: Context, _page: Page) -> types.ListResourcesResult:
    runtime = for_caller(runtime, context)
    policy = types.Resource(
        uri=POLICY_URI, name="policy", description="What may be written where.", mime_type="application/json"
    )
    sources = [
        types.Resource(uri=SOURCE_URI + key, name=key, description=f"{provenance}: {origin}", mime_type="text/plain")
        for key, provenance, origin in await run_sync(runtime.ledger.recent_sources, _SOURCES_LISTED)
    ]
    return types.ListResourcesResult(resources=[policy, *sources])


async def list_templates(_context: Context, _page: Page) -> types.ListResourceTemplatesResult:
    source = types.ResourceTemplate(
        uri_template=SOURCE_URI + "{key}",
        name="source",
        description="A stored source, as registered.",
        mime_type="text/plain",
    )
    return types.ListResourceTemplatesResult(resource_templates=[source])


async def read_resource(
    runtime: Runtime, context: Context, asked: types.ReadResourceRequestParams
) -> types.ReadResourceResult:
    runtime = for_caller(runtime, context)
    uri = str(asked.uri)
    if uri == POLICY_URI:
        text, mime_type = runtime.policy.model_dump_json(indent=2), "application/json"
    elif uri.startswith(SOURCE_URI) and (
        found := await run_sync(runtime.ledger.sources, [uri.removeprefix(SOURCE_URI)])
    ):
        text, mime_type = found.popitem()[1].content, "text/plain"
    else:
        raise MCPError(types.INVALID_PARAMS, f"no resource `{uri}`")
    return types.ReadResourceResult(contents=[types.TextResourceContents(uri=uri, text=text, mime_type=mime_type)])


async def list_prompts(_context: Context, _page: Page) -> types.ListPromptsResult:
    topic = types.PromptArgument(name="topic", description="What to write about.")
    surface = types.PromptArgument(
        name="surface", description=f"Where it will be written; {_PROMPT_SURFACE} by default."
    )
    prompt = types.Prompt(
        name="grounded_write", description="Read, register, draft, verify, write.", arguments=[topic, surface]
    )
    return types.ListPromptsResult(prompts=[prompt])


async def get_prompt(runtime: Runtime, _context: Context, asked: types.GetPromptRequestParams) -> types.GetPromptResult:
    if asked.name != "grounded_write":
        raise MCPError(types.INVALID_PARAMS, f"unknown prompt `{asked.name}`; the one prompt is grounded_write")
    given = asked.arguments or {}
    surface = given.get("surface") or _PROMPT_SURFACE
    try:
        runtime.require_surface(surface)
    except WritegateError as error:
        raise MCPError(types.INVALID_PARAMS, str(error)) from error
    text = instructions.GROUNDED_WRITE.format(
        surface=surface, topic=given.get("topic") or "The work in this conversation."
    )
    return types.GetPromptResult(messages=[types.PromptMessage(role="user", content=types.TextContent(text=text))])


def build_server(runtime: Runtime) -> Server[Any]:
    async def at_hand() -> Runtime:
        return runtime

    return build_early_server(runtime.policy, at_hand)


def build_early_server(policy: Policy, runtime: Callable[[], Awaitable[Runtime]]) -> Server[Any]:
    """A server that lists its tools at once, and waits for the runtime only in the requests that need it."""
    tools = _tools(policy)

    async def listed(_context: Context, _page: Page) -> types.ListToolsResult:
        return tools

    async def when_ready(handler: Callable[..., Awaitable[Any]], context: Context, asked: object) -> Any:
        return await handler(await runtime(), context, asked)

    return Server(
        "writegate",
        version=version("writegate"),
        instructions=instructions.INSTRUCTIONS,
        on_list_tools=listed,
        on_call_tool=partial(when_ready, call_tool),
        on_list_resources=partial(when_ready, list_resources),
        on_list_resource_templates=list_templates,
        on_read_resource=partial(when_ready, read_resource),
        on_list_prompts=list_prompts,
        on_get_prompt=partial(when_ready, get_prompt),
    )
