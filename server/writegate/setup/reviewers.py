"""Which reviewers this user already has, where each would send drafts, and who would pay."""

import shutil
from urllib.parse import urlsplit

from writegate_tools.review.llm import ollama
from writegate_tools.review.llm.access import Access, address_in, is_key, kind_of, variables_for
from writegate_tools.review.llm.agent_programs import PROGRAMS

LOCAL_LIMITS = (
    "It passes only short English statements that a record shows, and will refuse most real commit messages and "
    "pull requests, honest ones too, as `unverified`."
)
HOW_TO_CHOOSE = (
    "For real work choose a language model: run `writegate install` at a terminal, or give it --reviewer claude-code, "
    "codex, ollama:MODEL, anthropic:MODEL or openai:MODEL."
)
HOW_TO_WARN = (
    'To let what cannot be verified go out with a warning, put `guard.on_unverified = "warn"` in a TOML file and '
    "install with `--policy FILE`."
)
_HOSTED = {"anthropic": "anthropic:claude-sonnet-5-5", "openai": "openai:gpt-6.1-sol"}
_VENDORS = {"anthropic": "Anthropic", "claude-code": "Anthropic", "openai": "OpenAI", "codex": "OpenAI"}
_OLLAMA_MODELS = 3


async def found(access: Access) -> list[str]:
    """The best first. No program is started, and nothing is asked of anyone but Ollama, for its list of models."""
    keyed = [name for name in _HOSTED.values() if any(map(is_key, variables_for(name, access)))]
    programs = [
        name
        for name, program in PROGRAMS.items()
        if shutil.which(program.command, path=variables_for(name, access)["PATH"])
    ]
    models = await ollama.models(variables_for("ollama", access))
    return [*keyed, *programs, *(f"ollama:{model}" for model in models[:_OLLAMA_MODELS]), "local"]


def terms_of(name: str, access: Access) -> str:
    """Where drafts and sources go, and who pays."""
    kind, variables = kind_of(name), variables_for(name, access)
    if name == "local":
        return "A small model on this machine. Nothing leaves it, and it is free. It refuses most real pull requests."
    if kind == "command":
        return "Your own program. Drafts and sources go wherever it sends them, at whatever that costs."
    if kind in PROGRAMS:
        return (
            f"Your own `{PROGRAMS[kind].command}`, signed in as you left it. Drafts and sources go to "
            f"{_VENDORS[kind]}, or the provider that it is set to. You pay through that sign-in: each check counts "
            "against your plan's limits, and the vendor's terms apply."
        )
    if kind == "ollama":
        if ollama.is_in_cloud(name):
            return "Drafts and sources go to Ollama's cloud. You pay through your account there."
        host = urlsplit(ollama.address(variables)).hostname
        where = "stay on this machine" if host in ollama.THIS_MACHINE else f"go to {host}"
        return f"Your Ollama. Drafts and sources {where}, and it is free. A small or slow model may not pass."
    # The host alone, since an address may hold a password.
    where = urlsplit(address_in(variables)).hostname or _VENDORS.get(kind, kind)
    if key := next(filter(is_key, variables), None):
        return (
            f"Drafts and sources go to {where}. You pay for each check, on the account of your {key}, "
            "which is saved in a file that only you can read."
        )
    return (
        f"Drafts and sources go to {where}, and you pay whatever it charges. No key was found to save, so any "
        "credentials that it needs must be in the host's own environment."
    )
