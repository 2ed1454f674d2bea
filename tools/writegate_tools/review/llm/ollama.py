"""Ollama through its own API. Its OpenAI endpoint cannot be given a context, and cuts a long prompt in silence."""

from collections.abc import Mapping
from contextlib import suppress
from typing import Any
from urllib.parse import urlsplit

from pydantic import BaseModel, ValidationError

from writegate_tools.review.llm.access import address_in, is_key
from writegate_tools.review.llm.backends import Reply, UnfinishedReply, reply_in, schema_for
from writegate_tools.review.llm.prompt import INSTRUCTIONS
from writegate_tools.review.reviewer import ReviewerError
from writegate_tools.text.shortening import shortened

PORT = 11434
THIS_MACHINE = ("localhost", "127.0.0.1", "::1", "0.0.0.0")
# Ollama loads the model again whenever the context changes, so it is the same for all requests that fit.
_CONTEXT_TOKENS = 32_768
_BYTES_IN_TOKEN = 2.5
"""Fewer than in prose, as in logs and JSON."""
_LOOK_SECONDS = 2


class _Listed(BaseModel):
    name: str
    size: int = 0
    remote_host: str = ""


class _Listing(BaseModel):
    models: list[_Listed]


class _Message(BaseModel):
    content: str


class _Chat(BaseModel):
    message: _Message
    done_reason: str = ""
    prompt_eval_count: int = 0
    eval_count: int = 0


class OllamaBackend:
    repair = "check that Ollama runs at OLLAMA_HOST, and that `ollama list` has the model"

    def __init__(self, model: str, variables: Mapping[str, str]) -> None:
        self.model, self._variables = model, variables
        self._longest: int | None = None

    @property
    def budget(self) -> int:
        """Half of the context. The rest is for the instructions, the draft and the answer."""
        return int(min(self._longest or _CONTEXT_TOKENS, _CONTEXT_TOKENS) / 2 * _BYTES_IN_TOKEN)

    def start(self) -> None:
        """Ollama loads the model at the first request."""

    async def ready(self) -> None:
        # If Ollama does not say, the request itself will show why.
        with suppress(ReviewerError):
            if self._longest is None:
                facts = (await _request(self._variables, "show", {"model": self.model})).get("model_info") or {}
                self._longest = next((int(facts[key]) for key in facts if key.endswith(".context_length")), 0)

    async def ask(self, material: str) -> Reply:
        await self.ready()
        longest = self._longest or _CONTEXT_TOKENS
        context, prompt = min(longest, _CONTEXT_TOKENS), len(f"{INSTRUCTIONS}{material}".encode()) / _BYTES_IN_TOKEN
        while prompt > context * 7 / 8 and context < longest:
            context = min(context * 2, longest)
        if prompt > context * 7 / 8:
            raise ReviewerError(f"about {prompt:,.0f} tokens do not fit the context of `{self.model}`, {context:,}")
        request = {
            "model": self.model,
            "messages": [{"role": "system", "content": INSTRUCTIONS}, {"role": "user", "content": material}],
            "format": schema_for(material),
            "options": {"num_ctx": context, "num_predict": context // 4},
            **dict.fromkeys(("stream", "think", "truncate", "shift"), False),
        }
        try:
            chat = _Chat.model_validate(await _request(self._variables, "chat", request))
        except ValidationError as error:
            raise ReviewerError("Ollama gave a malformed reply") from error
        # Before 0.12.6, Ollama ignores `truncate` and `shift`.
        if chat.done_reason == "length" or chat.prompt_eval_count + chat.eval_count >= context:
            fault = UnfinishedReply if chat.done_reason == "length" else ReviewerError
            raise fault(f"Ollama cut the prompt or the answer to fit a context of {context:,} tokens")
        return reply_in(chat.message.content, "Ollama", chat.prompt_eval_count, chat.eval_count)


def address(variables: Mapping[str, str]) -> str:
    """OLLAMA_HOST may lack its scheme, its host or its port."""
    given = address_in(variables).strip().rstrip("/").removesuffix("/v1")
    if "://" in given:
        return given
    host, slash, path = given.partition("/")
    host = "127.0.0.1" * (not host or host.startswith(":")) + host.replace("0.0.0.0", "127.0.0.1")
    return f"http://{host}{f':{PORT}' * (':' not in host.rpartition(']')[2])}{slash}{path}"


def is_in_cloud(model: str) -> bool:
    return model.endswith(("-cloud", ":cloud"))


async def models(variables: Mapping[str, str]) -> list[str]:
    """Those that it runs itself and that can chat, the largest first. Empty if no Ollama answers."""
    try:
        listed = _Listing.model_validate(await _request(variables, "tags")).models
    except (ReviewerError, ValidationError):
        return []
    own = [model for model in listed if not (model.remote_host or is_in_cloud(model.name) or "embed" in model.name)]
    return [model.name for model in sorted(own, key=lambda model: -model.size)]


async def _request(variables: Mapping[str, str], route: str, body: dict[str, Any] | None = None) -> dict[str, Any]:
    import httpx2

    key = next(filter(is_key, variables), None)
    headers = {"Authorization": f"Bearer {variables[key]}"} if key else {}
    try:
        url = f"{address(variables)}/api/{route}"
        # A proxy must not get what was said to stay on this machine. The verification's deadline limits a chat.
        proxied, seconds = urlsplit(url).hostname not in THIS_MACHINE, None if route == "chat" else _LOOK_SECONDS
        async with httpx2.AsyncClient(trust_env=proxied, timeout=seconds, headers=headers) as client:
            response = await client.request("POST" if body else "GET", url, json=body)
        if response.is_error:
            raise ReviewerError(f"Ollama answered {response.status_code}: {shortened(response.text, 200)}")
        return dict(response.json())
    except (httpx2.HTTPError, httpx2.InvalidURL, ValueError, TypeError) as error:
        raise ReviewerError(f"Ollama gave no answer: {type(error).__name__}: {shortened(str(error), 120)}") from error
