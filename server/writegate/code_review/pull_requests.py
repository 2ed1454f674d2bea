"""A pull request's text and commits. The text is read from a file, so it never passes through a shell."""

import json
from dataclasses import dataclass
from pathlib import Path

from writegate.code_review.repository import Changes, commit_named, git
from writegate_tools import limits
from writegate_tools.errors import InvalidInput
from writegate_tools.files import read_text

_WHOLE_HISTORY = "in a workflow, check out with `fetch-depth: 0`"


@dataclass(frozen=True)
class PullRequest:
    description: str
    base: str
    head: str

    def changes(self) -> Changes:
        """From where the branch left its base, as the forge shows them."""
        commits = [_commit(self.base), _commit(self.head)]
        try:
            return Changes(git("merge-base", *commits).strip(), commits[1])
        except InvalidInput as error:
            raise InvalidInput(f"`{self.base}` and `{self.head}` share no commit here; {_WHOLE_HISTORY}") from error


def from_event(file: Path) -> PullRequest:
    try:
        request = json.loads(read_text(file, limits.SOURCE_BYTES))["pull_request"]
        description = f"{request['title']}\n\n{request.get('body') or ''}".replace("\r\n", "\n")
        return PullRequest(description, str(request["base"]["sha"]), str(request["head"]["sha"]))
    except (ValueError, LookupError, TypeError, RecursionError) as error:
        raise InvalidInput(f"`{file}` is not the JSON of a GitHub `pull_request` event") from error


def _commit(name: str) -> str:
    if commit := commit_named(name):
        return commit
    raise InvalidInput(f"`{name[:80]}` is not a commit in this repository; {_WHOLE_HISTORY}")
