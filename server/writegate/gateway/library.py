"""The upstreams' resources, prompts and completions, beside Writegate's own."""

from dataclasses import dataclass

from mcp import MCPError, types

from writegate.gateway.conversation import task_in_meta
from writegate.gateway.exchange import Exchange, Exchanges
from writegate.gateway.output import output_text, passed_on, source_meta
from writegate.gateway.upstream import NotSent, Upstream
from writegate.gateway.upstreams import OWN_PROMPT, STATUS_URI, Upstreams
from writegate.mcp_server import server as own
from writegate.mcp_server.caller import for_caller
from writegate.mcp_server.server import Context, Page
from writegate_tools.guard import Guard, ToolCall
from writegate_tools.runtime import Runtime

_STATUS = types.Resource(
    uri=STATUS_URI,
    name="upstreams",
    description="Whether each server behind the gateway is up, and its instructions.",
    mime_type="text/plain",
)


@dataclass(frozen=True)
class Library:
    runtime: Runtime
    upstreams: Upstreams
    exchanges: Exchanges

    async def list_resources(self, context: Context, page: Page) -> types.ListResourcesResult:
        await self.upstreams.refresh("resources")
        theirs = [passed_on(self.upstreams, up, item) for up in self.upstreams.members for item in up.catalog.resources]
        ours = (await own.list_resources(self.runtime, context, page)).resources
        return types.ListResourcesResult(resources=[_STATUS, *theirs, *ours])

    async def list_templates(self, context: Context, page: Page) -> types.ListResourceTemplatesResult:
        await self.upstreams.refresh("resource_templates")
        theirs = [
            item.model_copy(update={"uri_template": self.upstreams.public_uri(up, item.uri_template)})
            for up in self.upstreams.members
            for item in up.catalog.resource_templates
        ]
        ours = (await own.list_templates(context, page)).resource_templates
        return types.ListResourceTemplatesResult(resource_templates=[*ours, *theirs])

    async def read_resource(
        self, context: Context, asked: types.ReadResourceRequestParams
    ) -> types.ReadResourceResult | types.InputRequiredResult:
        if asked.uri == STATUS_URI:
            text = "\n\n".join(f"{up.report}\n{up.catalog.instructions}".strip() for up in self.upstreams.members)
            contents = types.TextResourceContents(uri=STATUS_URI, text=text, mime_type="text/plain")
            return types.ReadResourceResult(contents=[contents])
        if _is_ours(asked.uri):
            return await own.read_resource(self.runtime, context, asked)
        guard, task = Guard(for_caller(self.runtime, context)), task_in_meta(context)

        async def read_from(upstream: Upstream, uri: str, exchange: Exchange) -> types.ReadResourceResult:
            async with upstream.connected(exchange) as client:
                result = await client.read_resource(uri, meta=exchange.meta)
            call = ToolCall("resources/read", {"uri": uri}, upstream.name, read_only=True)
            capture = await guard.record(call, task, output_text(result.contents))
            contents = [passed_on(self.upstreams, upstream, part) for part in result.contents]
            # With no leave to cache it, since a reading that the host kept would not be captured again.
            return types.ReadResourceResult(contents=contents, _meta=source_meta(result.meta, capture))

        async def read(exchange: Exchange) -> types.ReadResourceResult:
            fault: Exception = MCPError(types.INVALID_PARAMS, f"no resource `{asked.uri[:200]}`")
            for upstream, uri in await self.upstreams.holders(asked.uri):
                try:
                    return await read_from(upstream, uri, exchange)
                except (MCPError, NotSent) as error:
                    fault = error
            raise fault

        return await self.exchanges.run(context, guard.runtime.ledger.owner, asked, read)

    async def list_prompts(self, context: Context, page: Page) -> types.ListPromptsResult:
        await self.upstreams.refresh("prompts")
        ours = (await own.list_prompts(context, page)).prompts
        return types.ListPromptsResult(prompts=[*ours, *self.upstreams.offered("prompts")])

    async def get_prompt(
        self, context: Context, asked: types.GetPromptRequestParams
    ) -> types.GetPromptResult | types.InputRequiredResult:
        if asked.name == OWN_PROMPT:
            return await own.get_prompt(self.runtime, context, asked)

        async def get(exchange: Exchange) -> types.GetPromptResult:
            upstream, prompt = await self.upstreams.find("prompts", asked.name)
            async with upstream.connected(exchange) as client:
                result = await client.get_prompt(prompt.name, asked.arguments, meta=exchange.meta)
            for message in result.messages:
                message.content = passed_on(self.upstreams, upstream, message.content)
            return result.model_copy(update={"meta": source_meta(result.meta, None)})

        return await self.exchanges.run(context, for_caller(self.runtime, context).ledger.owner, asked, get)

    async def complete(self, _context: Context, asked: types.CompleteRequestParams) -> types.CompleteResult:
        ref, candidates = asked.ref, []
        if isinstance(ref, types.ResourceTemplateReference) and not _is_ours(ref.uri):
            candidates = [(upstream, {"uri": uri}) for upstream, uri in await self.upstreams.holders(ref.uri)]
        elif isinstance(ref, types.PromptReference) and ref.name != OWN_PROMPT:
            upstream, prompt = await self.upstreams.find("prompts", ref.name)
            candidates = [(upstream, {"name": prompt.name})]
        for upstream, original in candidates:
            client = (await upstream.reach()).client
            if client.server_capabilities.completions:
                known = asked.context.arguments if asked.context else None
                result = await client.complete(ref.model_copy(update=original), asked.argument.model_dump(), known)
                return types.CompleteResult(completion=result.completion)
        return types.CompleteResult(completion=types.Completion(values=[]))


def _is_ours(uri: str) -> bool:
    return uri.startswith("writegate:") and not uri.startswith(f"{STATUS_URI}/")
