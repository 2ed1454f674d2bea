"""Opening the stream to one upstream, and saying why it failed."""

from collections.abc import AsyncIterator, Callable
from contextlib import AsyncExitStack, asynccontextmanager
from typing import Any, Self

import httpx2
from mcp import StdioServerParameters
from mcp.client.oauth import BrowserAuth, FileOAuthStore, OAuthError
from mcp.client.sse import sse_client
from mcp.client.stdio import stdio_client
from mcp.client.streamable_http import streamable_http_client
from mcp.shared.exceptions import SessionNotFoundError
from platformdirs import user_data_path

from writegate.gateway.config import Launch

# Only the host may give up on a call: a write that timed out here could still succeed there.
_TIMEOUT = httpx2.Timeout(30, read=None)
_EVENT_BYTES = 64_000_000


@asynccontextmanager
async def open_streams(
    launch: Launch, on_end: Callable[[], None], on_status: Callable[[int], None]
) -> AsyncIterator[tuple[Any, Any]]:
    async def note_status(response: httpx2.Response) -> None:
        on_status(response.status_code)

    def http_client(*_defaults: Any, **_named: Any) -> httpx2.AsyncClient:
        return httpx2.AsyncClient(
            headers=launch.headers, timeout=_TIMEOUT, auth=_sign_in(launch), event_hooks={"response": [note_status]}
        )

    async with AsyncExitStack() as stack:
        if launch.command:
            env = {name: value for name, value in launch.env.items() if value is not None}
            transport = stdio_client(
                StdioServerParameters(command=launch.command, args=launch.args, env=env, cwd=launch.cwd)
            )
        elif launch.is_sse:
            transport = sse_client(launch.url, httpx_client_factory=http_client, max_sse_event_size=_EVENT_BYTES)
        else:
            http = await stack.enter_async_context(http_client())
            transport = streamable_http_client(
                launch.url, http_client=http, max_sse_event_size=_EVENT_BYTES, keep_open_on_network_error=True
            )
        reading, writing = await stack.enter_async_context(transport)
        yield _Watched(reading, on_end), writing


def _sign_in(launch: Launch) -> httpx2.Auth | None:
    """Used only if the server asks for it. The tokens outlive the process, and the SDK refreshes them."""
    if "authorization" in map(str.lower, launch.headers):
        return None
    return BrowserAuth("Writegate", store=FileOAuthStore(user_data_path("writegate") / "oauth", encryption_key=None))


def never_taken(error: Exception) -> bool:
    """Whether it is certain that the server did not take the request."""
    cause = error.__cause__
    if isinstance(cause, httpx2.ConnectError | httpx2.ConnectTimeout):
        # A GET is the SDK's attempt to resume the answer to a request that did arrive.
        return cause.request.method == "POST"
    return isinstance(error, SessionNotFoundError | OAuthError) or isinstance(cause, OAuthError)


def first_cause(error: BaseException) -> BaseException:
    return first_cause(error.exceptions[0]) if isinstance(error, BaseExceptionGroup) else error


def described(error: BaseException) -> str:
    """Without the HTTP library's own words, which can hold a URL or a header with a secret in it."""
    error = first_cause(error)
    if isinstance(error, httpx2.HTTPError):
        return f"HTTP request failed: {type(error).__name__}"
    return str(error)[:300] or type(error).__name__


class _Watched:
    """Tells when the stream ends. The SDK's client would say so only at the next call, which may be a write."""

    def __init__(self, stream: Any, on_end: Callable[[], None]) -> None:
        self._stream, self._on_end = stream, on_end

    def __getattr__(self, name: str) -> Any:
        return getattr(self._stream, name)

    def __aiter__(self) -> Any:
        return aiter(self._stream)

    async def __aenter__(self) -> Self:
        return self

    async def __aexit__(self, *_exception: object) -> None:
        self._on_end()
        await self._stream.aclose()
