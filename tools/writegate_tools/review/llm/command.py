"""`command:PROGRAM`: the operator's own program as the reviewer."""

import json
import os
from collections.abc import Mapping
from functools import cache

from writegate_tools import limits
from writegate_tools.review.llm import envelopes
from writegate_tools.review.llm.backends import Reply
from writegate_tools.review.llm.program import run_program, split_command
from writegate_tools.review.llm.prompt import INSTRUCTIONS, answer_form


class CommandBackend:
    repair = "check that the program is on the PATH, reads a prompt on standard input and prints its answer"
    budget = limits.EVIDENCE_CHARACTERS

    def __init__(self, command: str, variables: Mapping[str, str]) -> None:
        self._arguments, self._variables = split_command(command), variables

    def start(self) -> None:
        """There is nothing to load."""

    async def ready(self) -> None:
        """There is nothing to wait for."""

    async def ask(self, material: str) -> Reply:
        form = f"For `no_claim`, `id` and `verdict` are enough. The answer's schema:\n{_schema()}"
        prompt = f"{INSTRUCTIONS}\n\n{form}\n\nInput:\n{material}\n"
        return envelopes.of_any(await run_program(self._arguments, prompt, {**os.environ, **self._variables}))


@cache
def _schema() -> str:
    return json.dumps(answer_form().model_json_schema())
