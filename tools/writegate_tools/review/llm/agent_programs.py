"""The user's own `claude` or `codex` as the reviewer: unmodified, signed in as they left it, with all else off."""

import json
import os
import re
import tempfile
from abc import ABC, abstractmethod
from collections.abc import Mapping
from pathlib import Path

from writegate_tools import limits
from writegate_tools.errors import InvalidInput
from writegate_tools.review.llm import envelopes
from writegate_tools.review.llm.backends import Reply, schema_for
from writegate_tools.review.llm.program import Output, find_program, run_program
from writegate_tools.review.llm.prompt import INSTRUCTIONS

_MODEL = re.compile(r"\w[\w.:/@\[\]-]*")
# In JSON this escape is the same text, and no version of a program takes it for a file to attach.
_FILE_MENTION = re.compile(r"(?<=\s)@(?=[^\s@])")


class AgentProgram(ABC):
    command: str
    default_model: str
    repair: str
    overriding_key: str
    """It would be billed in place of the sign-in, and only where a host happens to pass it on."""
    budget = limits.EVIDENCE_CHARACTERS

    def __init__(self, model: str, variables: Mapping[str, str]) -> None:
        self.model, self._variables = model or self.default_model, variables
        if not _MODEL.fullmatch(self.model):
            raise InvalidInput(f"`{self.model[:80]}` is not the name of a model for `{self.command}`")

    def start(self) -> None:  # noqa: B027
        """There is nothing to load."""

    async def ready(self) -> None:
        find_program(self.command, self._variables)

    async def ask(self, material: str) -> Reply:
        variables = {name: value for name, value in os.environ.items() if name != self.overriding_key}
        variables |= self._variables
        escaped = _FILE_MENTION.sub(r"\\u0040", material)
        with tempfile.TemporaryDirectory(prefix="writegate-reviewer-", ignore_cleanup_errors=True) as scratch:
            (empty := Path(scratch, "empty")).mkdir()
            arguments, instructions = self._call(Path(scratch), json.dumps(schema_for(material)))
            prompt = f"{instructions}\n\nInput:\n{escaped}\n"
            return self._read(await run_program([self.command, *arguments], prompt, variables, empty))

    @abstractmethod
    def _call(self, scratch: Path, schema: str) -> tuple[list[str], str]:
        """The arguments, and what goes before the material on standard input."""

    @abstractmethod
    def _read(self, output: Output) -> Reply: ...


class ClaudeCode(AgentProgram):
    command, default_model, overriding_key = "claude", "sonnet", "ANTHROPIC_API_KEY"
    repair = "run `claude` yourself, and check that it is signed in, within its limits, and version 2.1.169 or later"

    def _call(self, scratch: Path, schema: str) -> tuple[list[str], str]:
        (instructions := scratch / "instructions.txt").write_text(INSTRUCTIONS, encoding="utf-8")
        # Not `--bare`, which ignores the sign-in.
        off = ["--safe-mode", "--tools", "", "--strict-mcp-config", "--no-session-persistence"]
        asked = ["--model", self.model, "--effort", "low", "--system-prompt-file", str(instructions)]
        return ["-p", *off, *asked, "--output-format", "json", "--json-schema", schema], "Audit this draft."

    def _read(self, output: Output) -> Reply:
        return envelopes.of_claude_code(output)


class Codex(AgentProgram):
    command, default_model, overriding_key = "codex", "gpt-6.1-sol", "CODEX_API_KEY"
    repair = "run `codex login status`, check your limits, and name a model that your plan has with codex:MODEL"

    def _call(self, scratch: Path, schema: str) -> tuple[list[str], str]:
        (schema_file := scratch / "schema.json").write_text(schema, encoding="utf-8")
        off = ["--ephemeral", "--ignore-user-config", "--ignore-rules", "--skip-git-repo-check"]
        settings = [f"features.{feature}=false" for feature in ("hooks", "shell_tool", "apps", "plugins")]
        settings += ['web_search="disabled"', "project_doc_max_bytes=0", 'model_reasoning_effort="low"']
        off += ["--sandbox", "read-only", *(word for setting in settings for word in ("-c", setting))]
        return ["exec", *off, "-m", self.model, "--json", "--output-schema", str(schema_file), "-"], INSTRUCTIONS

    def _read(self, output: Output) -> Reply:
        return envelopes.of_codex(output)


PROGRAMS: dict[str, type[AgentProgram]] = {"claude-code": ClaudeCode, "codex": Codex}
