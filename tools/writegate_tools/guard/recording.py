"""After a call: its result as a source, the end of its write, and what its edits made stale."""

import json
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

from writegate_policies import Provenance, like
from writegate_tools.evidence.coverage import exit_status
from writegate_tools.guard import open_calls
from writegate_tools.guard.arguments import Leaf, leaves, rewritten
from writegate_tools.guard.calls import ToolCall, Treatment
from writegate_tools.guard.capture import Capture, fitted, store
from writegate_tools.guard.drafts import outgoing
from writegate_tools.guard.edits import edits_in, paths_in
from writegate_tools.guard.laundering import GAP, without_own_words
from writegate_tools.guard.open_calls import OpenCall
from writegate_tools.guard.own_words import Phrase, captured, phrases_in, phrases_in_file, recall, remember
from writegate_tools.guard.prose import looks_something_up, prose_leaves
from writegate_tools.guard.record_decision import overruled
from writegate_tools.guard.said import said_in
from writegate_tools.guard.text_or_code import SHORTEST_STATEMENT, quoted_in, word_count, words_of
from writegate_tools.guard.watching import local_runs, note_edit
from writegate_tools.ledger.watches import ANY_FILE, watch
from writegate_tools.ledger.writes import Outcome, finish_write
from writegate_tools.runtime import Runtime
from writegate_tools.work.deeds import files_edited
from writegate_tools.work.shell.commands import Command, commands_in
from writegate_tools.work.shell.output import asks_for_help, files_shown, only_prints

_HOST_PROMPT = "the user, at the host's prompt"
_OUTCOMES: dict[bool | None, Outcome] = {False: "done", True: "failed", None: "unknown"}
_KEPT_BY_THE_SYSTEM = ("/var/*", "/run/*")


@dataclass(frozen=True)
class Recording:
    runtime: Runtime
    call: ToolCall
    treatment: Treatment
    label: str
    task: int
    failed: bool | None

    @cached_property
    def command(self) -> str:
        return str(self.call.arguments.get(self.treatment.rule.command, "")) if self.treatment.rule.command else ""

    def record(self, output: str, open_call: int | None) -> Capture | None:
        states, capture = self._open_calls(open_call), None
        try:
            self._note_edits()
            # An error from a write that may yet have gone through shows neither that it was done nor that it was not.
            if not (self.treatment.is_write and self.failed is None and not output.strip()):
                capture = self._capture(fitted(output), states)
        finally:
            for write in (write for state in states for write in state.writes):
                finish_write(self.runtime.ledger, write, _OUTCOMES[self.failed], capture.key if capture else None)
        return capture

    def _open_calls(self, number: int | None) -> list[OpenCall]:
        runtime, call = self.runtime, self.call
        if not (self.treatment.is_write or self.command or number):
            return []
        mark = open_calls.fingerprint(call)

        def is_this(its_number: int, name: str) -> bool:
            return its_number == number if number else name in (mark, call.name) or self._runs(name)

        states = list(open_calls.take(runtime.ledger, self.task, is_this).values())
        if not states and self.treatment.is_write:
            out = outgoing(call, self.treatment, runtime.policy.files, captured(runtime.ledger, self.task))
            states = [OpenCall(call.label, out.phrases, out.diff)]
            remember(runtime.ledger, self.task, out.phrases)
        return [self._released(state) if state.held else state for state in states]

    def _runs(self, name: str) -> bool:
        return any(command.runs(name) for command in commands_in(self.command))

    def _released(self, state: OpenCall) -> OpenCall:
        """A call that was put to a person and then succeeded was let through by them. No other refusal was."""
        if state.asked and self.failed is False:
            return overruled(self.runtime, self.task, state, _HOST_PROMPT)
        remember(self.runtime.ledger, self.task, state.phrases)
        return state

    def _note_edits(self) -> None:
        self._note_edits_by(commands_in(self.command))
        if self.treatment.kind == "edit" and not self.failed:
            paths = [edit.path for edit in edits_in(self.call.arguments, self.treatment.rule)]
            for path in dict.fromkeys(paths or paths_in(self.call.arguments, self.treatment.rule)):
                note_edit(self.runtime, self.task, path)

    def _note_edits_by(self, commands: Sequence[Command]) -> None:
        for path in dict.fromkeys(path for command in commands for path in files_edited(command)[0]):
            note_edit(self.runtime, self.task, path)

    def _capture(self, output: str, states: Sequence[OpenCall]) -> Capture | None:
        runtime, origin = self.runtime, self._origin()
        said = [*self._said(), *(p for state in states for p in state.phrases if not p.is_setting)]
        asked = [] if self.command else [leaf.text for leaf in leaves(self.call.arguments) if _may_be_repeated(leaf)]
        if only_prints(self.command):
            return None
        diff = "" if self.failed else "\n".join(state.diff for state in states).strip()
        if diff and self.treatment.kind == "edit":
            # A host's answer to an edit repeats the file, and only a diff tells the gate that this is a change.
            output = fitted(diff)
        elif diff:
            output = fitted(f"{output}\n\n{diff}")
        content = without_own_words(output, origin, recall(runtime.ledger, self.task), said, asked)
        if self.treatment.is_write and self.failed is False and not words_of(content):
            content = f"{self.call.name} succeeded"
        if content != output and not words_of(content) and not self.treatment.is_write and not states:
            return None
        if self.command:
            origin = without_own_words(origin, "", (), said)
        if self.failed and exit_status(content, origin) is None:
            origin += " (exit 1)"
        capture = store(runtime, self.task, self.label, content, self._provenance(), origin)
        if GAP in content and GAP not in output and not self.treatment.is_write and not states:
            notice = f"{capture.notice} What you wrote yourself was left out, since it is not evidence."
            capture = capture.model_copy(update={"notice": notice.strip()})
        return self._watched(capture, output)

    def _said(self) -> list[Phrase]:
        """What this call put forward in its arguments, and might get back."""
        if not self.command:
            found = list(leaves(self.call.arguments))
            texts = [leaf.text for leaf in found if self._is_a_statement(leaf)]
            texts += [
                text for leaf in found if leaf.is_program and self.treatment.is_write for text in quoted_in(leaf.text)
            ]
            return [] if self.treatment.rule.new else [phrase for text in texts for phrase in phrases_in(text)]
        now, lasting = [], []
        for said in said_in(self.command):
            if said.path:
                lasting += phrases_in_file(said.path, said.text.splitlines(), self.runtime.policy.files)
            else:
                now += phrases_in(said.text)
                lasting += [phrase for phrase in phrases_in(said.text) if phrase.anywhere and not said.printed]
        remember(self.runtime.ledger, self.task, lasting)
        return now

    def _origin(self) -> str:
        """What was asked, without the prose: a write's origin must not vouch for what the write said."""
        call, rule = self.call, self.treatment.rule
        if self.command:
            return self.command
        if self.treatment.kind == "edit":
            return " ".join([call.label, *dict.fromkeys(edit.path for edit in edits_in(call.arguments, rule))])
        prose = {leaf.place for leaf in prose_leaves(call, self.treatment)}

        def shown(leaf: Leaf) -> str:
            is_text = leaf.within(prose) or leaf.name in rule.new or self._is_a_statement(leaf)
            return GAP if is_text else leaf.text

        arguments = json.dumps(rewritten(call.arguments, shown), ensure_ascii=False, default=str)
        return f"{call.label} {arguments}" if call.arguments else call.label

    def _is_a_statement(self, leaf: Leaf) -> bool:
        """What a search is given is a question, whatever the argument is called."""
        is_search = not self.treatment.is_write and looks_something_up(self.call)
        is_asked = is_search or leaf.is_query or leaf.is_program or leaf.is_name
        return word_count(leaf.text) >= SHORTEST_STATEMENT and not is_asked

    @cached_property
    def _files(self) -> list[str]:
        if self.treatment.kind != "read" or self.failed:
            return []
        return files_shown(self.command) or paths_in(self.call.arguments, self.treatment.rule)

    def _provenance(self) -> Provenance:
        named = [word for command in commands_in(self.command) for word in command.words if "/" in word]
        if any(map(self.runtime.policy.files.is_memory, [*self._files, *named])):
            return Provenance.MEMORY
        kinds = {self.runtime.policy.files.kind(path) for path in self._files}
        maintained = (kinds and kinds <= {"code", "docs"}) or asks_for_help(self.command)
        if maintained and "provenance" not in self.treatment.rule.model_fields_set:
            return Provenance.REFERENCE
        return self.treatment.provenance

    def _watched(self, capture: Capture, output: str) -> Capture:
        policy = self.runtime.policy
        script = self.command or self.call.name
        commands, runs = commands_in(script), local_runs(script, output if self.command else "", policy)
        is_run = bool(runs)
        if not (paths := [ANY_FILE] if is_run else self._files):
            return capture
        # Only a host's hooks see every edit, and a log or a system's own file changes with no edit at all.
        maintained = all(policy.files.kind(path) != "other" and not like(path, _KEPT_BY_THE_SYSTEM) for path in paths)
        edits_seen = not self.call.server and (
            all(c in runs or c.is_helper for c in commands) if is_run else maintained
        )
        watch(self.runtime.ledger, self.task, capture.key, paths, edits_seen)
        self._note_edits_by(commands[commands.index(runs[-1]) + 1 :] if runs else ())
        return capture.model_copy(update={"fresh_until": None}) if edits_seen else capture


def _may_be_repeated(leaf: Leaf) -> bool:
    return leaf.is_query or (word_count(leaf.text) > 1 and not leaf.is_name)
