"""What one program does with its arguments, and the programs that run others."""

import base64
import re
from collections.abc import Callable, Container
from dataclasses import dataclass, field
from pathlib import Path

from writegate_tools.work.shell import (
    file_tools,
    forges,
    git,
    inline_scripts,
    own_commands,
    printing,
    single_values,
    writers,
)
from writegate_tools.work.shell.effects import UNDETERMINED, UNKNOWN, Shell, program_name, read_file
from writegate_tools.work.shell.flags import read_flags
from writegate_tools.work.shell.powershell import as_bash


def _names(words: str) -> frozenset[str]:
    return frozenset(words.split())


_CHANGE_NOTHING = _names("""
    : [ test true false exit return sleep set shift wait ls dir pwd date whoami id hostname uname which type where man
    head tail less more wc cut tr nl od xxd grep egrep fgrep rg ag jq diff cmp comm stat file du df tree basename
    dirname realpath readlink md5sum sha256sum shasum ps column select-string get-childitem test-path out-string
""")
_SHELLS = _names("sh bash zsh dash ksh ash fish source .")
_WINDOWS_SHELLS = _names("pwsh powershell cmd")
_WRITERS = _names("gh glab git writegate") | _SHELLS - {".", "source"} | _WINDOWS_SHELLS | writers.PROGRAMS
_WRAPPERS = _names("""
    env command builtin exec sudo doas time timeout gtimeout nice nohup setsid stdbuf caffeinate noglob xargs parallel
    find fd
""")
_ADD_ARGUMENTS = _names("xargs parallel find fd")
_TAKE_A_SCRIPT = _names("env ssh su watch script flock tmux screen trap parallel nix-shell npx wsl start-process")
_INTERPRETER = re.compile(r"(?:python|pypy|py|node|deno|bun|perl|ruby|php|osascript|[gm]?awk)[\d.]*")
_STARTS_PROGRAMS = re.compile(r"subprocess|system\b|popen|spawn|exec|Open3|do shell script", re.IGNORECASE)
_WRITES_FILES = re.compile(r"""write_(?:text|bytes)\(|writeFile|appendFile|open\([^)]*,\s*(?:mode=)?['"][wa>]""")
_A_WRITE = re.compile(
    r"\b(?:(?:gh|glab)\b[^\n|;]{0,200}?\b(?:comment|note|create|new|edit|update|review|close|reopen|merge|api)"
    r"|git\b[^\n|;]{0,200}?\b(?:commit|tag|notes)|jj (?:describe|commit)|gt (?:create|modify)"
    r"|jira issue (?:comment|create|edit)|az (?:repos pr|boards work-item) (?:create|update))\b"
)


def may_write(text: str) -> bool:
    """For what cannot be parsed."""
    plain = re.sub(r"""['"\\`]""", "", text)
    return bool(_A_WRITE.search(plain)) or own_commands.mentioned_in(plain)


@dataclass
class Runner:
    shell: Shell
    run_script: Callable[[str, str], str]
    own_files: Container[Path]
    functions: set[str] = field(default_factory=set)

    def run(self, words: list[str], stdin: str) -> str:
        """Returns what the program prints."""
        shell, name, arguments = self.shell, program_name(words[0]) or words[0], words[1:]
        if name in self.functions:
            shell.forget_files()
        elif name in printing.PROGRAMS:
            return self._printed(name, arguments, stdin)
        if name in ("cd", "pushd", "popd", "set-location"):
            operands = read_flags(arguments, "").operands or [UNKNOWN if name == "popd" else str(Path.home())]
            shell.folder = Path(UNKNOWN) if operands[-1] == "-" else shell.path(operands[-1])
        elif name in ("read", "mapfile", "readarray", "getopts"):
            here = name == "read" and arguments[-3:-1] == ["-d", ""]
            shell.variables |= dict.fromkeys(arguments, stdin.strip() if here else UNKNOWN)
        elif name in ("eval", "invoke-expression", "iex"):
            return self._evaluate(" ".join(arguments) or stdin, stdin)
        elif name == "alias":
            for definition in arguments:
                self.run_script(f"{definition.partition('=')[2]} {UNKNOWN}", stdin)
        elif name in file_tools.PROGRAMS and file_tools.PROGRAMS[name](shell, arguments, stdin):
            return stdin if name == "tee" else ""
        else:
            output = self._other(name, words, stdin)
            return output if output is not None else single_values.placeholder(name, arguments) or UNKNOWN
        return ""

    def _printed(self, name: str, arguments: list[str], stdin: str) -> str:
        if name in ("cat", "get-content") and arguments:
            self._gives_output()
        printed = printing.PROGRAMS[name](self.shell, arguments, stdin)
        return (len(printed.split()) == 1 and single_values.placeholder(name, arguments)) or printed

    def _other(self, name: str, words: list[str], stdin: str) -> str | None:
        shell, arguments = self.shell, words[1:]
        if name == "git":
            git.run(shell, arguments, stdin, self.run_script)
        elif name in ("apply_patch", "applypatch"):
            file_tools.apply_patch(shell, "".join(arguments) or stdin)
        elif name in ("gh", "glab"):
            forges.run(shell, name, arguments, stdin)
        elif name in _SHELLS:
            return self._in_shell(name, arguments, stdin)
        elif name in _WINDOWS_SHELLS:
            return self._in_windows_shell(arguments, stdin)
        elif name == "mktemp":
            # Named as a note, so that writing it outdates no test run.
            return f"/tmp/mktemp-{len(shell.files)}-{len(shell.variables)}.txt"
        elif name not in _CHANGE_NOTHING and name not in ("sed", "gsed", "mkdir"):
            return self._unknown(name, words, stdin)
        self._gives_output()
        return None

    def _unknown(self, name: str, words: list[str], stdin: str) -> str | None:
        shell, arguments = self.shell, words[1:]
        if name == "command" and arguments[:1] in (["-v"], ["-V"]):
            return None
        if refusal := own_commands.refusal(words):
            shell.effects.refusals.append(refusal)
        if name == "writegate" or words[1:3] == ["-m", "writegate"]:
            shell.effects.runs_writegate = True
            return None
        if UNKNOWN in name and _A_WRITE.search(" ".join(["gh", *arguments[:2], "\ngit", *arguments[:1]])):
            shell.undetermined(" ".join(["…", *arguments[:2]]), "Name the program itself, not through a variable.")
        if name in writers.PROGRAMS:
            writers.run(shell, name, arguments, stdin)
        if name in _TAKE_A_SCRIPT:
            for script in arguments:
                if " " in script and not re.match(r"\w+=", script):
                    self.run_script(script, stdin)
        if (inner := self._wrapped(name, arguments)) is not None:
            return self._run_wrapped(name, arguments[:inner], arguments[inner:], stdin)
        if name in ("find", "fd") and not {"-delete", "-exec", "-execdir", "-x"} & set(arguments):
            self._gives_output()
            return None
        shell.effects.touched += [(shell.folder, word) for word in [*arguments, stdin]]
        if _INTERPRETER.fullmatch(name):
            self._interpreted(name, arguments, stdin)
        elif "/" in words[0] and re.match(r"#!.*\b(?:ba|z|da|k)?sh\b", self._script_in(words[0])):
            self._run_file(words[0], arguments, stdin)
        shell.forget_files()
        self._gives_output()
        return None

    def _wrapped(self, name: str, arguments: list[str]) -> int | None:
        """Any program may run another, as `uv run` and `docker exec` do, so each is searched for those that write."""
        for position, word in enumerate(arguments):
            inner = program_name(word)
            runs = inner in _WRITERS or bool(_INTERPRETER.fullmatch(inner))
            if name in _WRAPPERS and name not in ("find", "fd"):
                runs = runs or inner in file_tools.PROGRAMS or inner in printing.PROGRAMS or inner in _CHANGE_NOTHING
            elif name in _WRAPPERS:
                runs = position > 0 and arguments[position - 1] in ("-exec", "-execdir", "-ok", "-x", "--exec")
            # `yarn npm …` and `jira … make` run no second program.
            runs = runs and not (name in writers.PROGRAMS and inner in writers.PROGRAMS)
            if runs and "=" not in word and " " not in inner and (arguments[position + 1 :] or name in _WRAPPERS):
                return position
        return None

    def _run_wrapped(self, name: str, own: list[str], words: list[str], stdin: str) -> str:
        shell, folder, flags = self.shell, self.shell.folder, read_flags(own, "-I -C --chdir")
        if name not in _WRAPPERS:
            shell.forget_files()
        if name in _ADD_ARGUMENTS:
            placeholder = next(iter(flags.values("-I")), "") or "{}"
            words = [word.replace(placeholder, UNKNOWN) for word in words] + [UNKNOWN]
        shell.effects.touched += [(folder, word) for word in own if program_name(words[0]) not in _CHANGE_NOTHING]
        shell.variables |= dict(word.split("=", 1) for word in own if re.match(r"\w+=", word))
        for other in flags.values("-C --chdir"):
            shell.folder = shell.path(other)
        output = self.run(words, stdin)
        shell.folder = folder
        return output

    def _in_shell(self, name: str, arguments: list[str], stdin: str) -> str:
        shell, flags = self.shell, read_flags(arguments, "-o -O --rcfile")
        folder, variables = shell.folder, dict(shell.variables)
        if flags.has("-n --version"):
            return UNKNOWN
        if flags.has("-c") and flags.operands:
            given = arguments[arguments.index(flags.operands[0]) + 1 :]
            shell.variables |= {str(number): word for number, word in enumerate(given)}
            output = self._evaluate(flags.operands[0], stdin)
        elif flags.operands and not flags.has("-s") and flags.operands[0] != "-":
            output = self._run_file(flags.operands[0], flags.operands[1:], stdin)
        else:
            output = self._evaluate(stdin, UNKNOWN)
        if name not in ("source", "."):
            shell.folder, shell.variables = folder, variables
        return output

    def _in_windows_shell(self, arguments: list[str], stdin: str) -> str:
        for position, word in enumerate(arguments):
            rest = " ".join(arguments[position + 1 :])
            if word.lower() in ("-c", "-command", "/c", "/k"):
                return self._evaluate(as_bash(rest), stdin)
            if word.lower() in ("-e", "-ec", "-enc", "-encodedcommand") and re.fullmatch(r"(?:[\w+/=]{4})+", rest):
                return self._evaluate(as_bash(base64.b64decode(rest + "==").decode("utf-16-le", "replace")), stdin)
        self.shell.forget_files()
        return UNKNOWN

    def _evaluate(self, script: str, stdin: str) -> str:
        if UNKNOWN in script:
            self.shell.effects.runs_unknown_script = True
        return self.run_script(script, stdin)

    def _script_in(self, word: str) -> str:
        path = self.shell.path(word)
        return self.shell.files.get(path) or read_file(path)

    def _run_file(self, word: str, arguments: list[str], stdin: str) -> str:
        shell, effects, path = self.shell, self.shell.effects, self.shell.path(word)
        refused, edited, is_own = (
            len(effects.refusals),
            len(effects.edits),
            path in shell.files or path in self.own_files,
        )
        shell.variables |= {str(number): argument for number, argument in enumerate(arguments, 1)}
        output = (
            self._evaluate(self._script_in(word), stdin) if is_own else self.run_script(self._script_in(word), stdin)
        )
        if not is_own:
            # A project's own script cannot be rephrased, and what it computes and saves is not the agent's text.
            effects.refusals[refused:] = [text for text in effects.refusals[refused:] if UNDETERMINED not in text]
            del effects.edits[edited:]
        return output

    def _interpreted(self, name: str, arguments: list[str], stdin: str) -> None:
        scripts = [self._script_in(word) for word in arguments[:2] if self._is_own(word)]
        code = "\n".join([*arguments, stdin, *scripts])
        self.shell.effects.touched += [(self.shell.folder, script) for script in scripts]
        if own_commands.imported_in(code):
            self.shell.effects.refusals.append(own_commands.FOR_A_PERSON)
        elif _STARTS_PROGRAMS.search(code) and may_write(code):
            self.shell.undetermined(name, "Run `gh`, `glab` or `git` directly, not from another language.")
        if _WRITES_FILES.search(code):
            self.shell.change(".", code)
            for path in inline_scripts.files_written(code):
                self.shell.change(path)
        for word in arguments[:2]:
            # What a project's own script saves is not the agent's text, but a commit that follows must wait to see it.
            saved = inline_scripts.files_written(self._script_in(word))
            self.shell.files |= dict.fromkeys(map(self.shell.path, saved), UNKNOWN)

    def _is_own(self, word: str) -> bool:
        return self.shell.path(word) in self.shell.files or self.shell.path(word) in self.own_files

    def _gives_output(self) -> None:
        self.shell.effects.edits_before_output = len(self.shell.effects.edits)
