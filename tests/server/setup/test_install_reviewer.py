"""How `install` finds, offers, examines and saves a reviewer, and how every other command then gets it."""

import json
import stat

import anyio
import pytest
from mcp import Client, StdioServerParameters

from hook_hosts import ClaudeCode, Home
from scripted_reviewers import CLAIM, CREDULOUS, NOTE, endpoint_fixture, opinions, program  # noqa: F401
from set_up import home_fixture, repository_fixture, writegate  # noqa: F401
from stand_in_programs import at_a_terminal, ollama_fixture, programs_fixture  # noqa: F401
from writegate.settings import default_folder
from writegate.setup.hosts import host_named

KEY = "a-key-that-only-the-shell-has"


@pytest.fixture(autouse=True)
def user(ollama, programs, home):
    programs.add("claude", "codex")
    programs.review_well()
    return home


def files_in(folder):
    return [path for path in folder.rglob("*") if path.is_file()]


def saved():
    return json.loads((default_folder() / "settings.json").read_text())


def test_each_offer_says_where_drafts_go_and_who_pays_and_only_the_chosen_one_is_run(programs, ollama, monkeypatch):
    monkeypatch.setenv("OPENAI_API_KEY", KEY)
    ollama.models = [{"name": name, "size": 5} for name in ("qwen3:14b", "nomic-embed-text", "glm:cloud")]
    status, shown = at_a_terminal("install", "cursor", typed="9\n3\n")
    assert status == 0, shown
    for words in (
        "1. openai:gpt-6.1-sol (recommended) Drafts and sources go to OpenAI. You pay for each check",
        "2. claude-code Your own `claude`",
        "counts against your plan's limits",
        "4. ollama:qwen3:14b Your Ollama. Drafts and sources stay on this machine",
        "5. local",
        "give a number from 1 to 5",
    ):
        assert words in shown
    assert KEY not in shown and not ollama.chats
    assert {call["arguments"][0] for call in programs.calls} == {"exec"}
    assert saved() == {"reviewer": "codex"}


@pytest.mark.parametrize("options", [[], ["--dry-run", "--reviewer", "claude-code"]])
def test_nothing_is_sent_unasked(programs, options):
    done = writegate("install", "cursor", *options)
    assert (done.exit_code, programs.calls) == (0, [])
    assert not (default_folder() / "settings.json").exists()
    assert options or ("will refuse most real commit" in done.words and 'on_unverified = "warn"' in done.words)


def test_no_answer_is_not_consent(programs, user):
    status, _ = at_a_terminal("install", "cursor", typed="\x04")
    assert (status, programs.calls, files_in(user)) == (130, [], [])


@pytest.mark.parametrize("fault", ["credulous", "signed out"])
def test_a_reviewer_that_does_not_pass_is_not_saved(programs, user, fault):
    programs.review_as(program(programs.folder, CREDULOUS))
    if fault == "signed out":
        programs.fail("Not logged in · Please run /login")
    done = writegate("install", "cursor", "--reviewer", "claude-code")
    assert (done.exit_code, files_in(user)) == (1, [])
    assert ("false statements through" if fault == "credulous" else "Please run /login") in done.words


def test_plain_commands_use_what_was_saved_unless_they_are_told_otherwise(user, monkeypatch):
    assert writegate("install", "plugin", "--db", "team.db", "--reviewer", "codex").exit_code == 0
    (user / "note.txt").write_text(NOTE)
    (user / "draft.txt").write_text(CLAIM)
    monkeypatch.chdir(user.parent)
    check = ("check", user / "draft.txt", "--surface", "ticket", "--source", f"live:{user / 'note.txt'}")
    assert writegate(*check).exit_code == 0
    assert len(json.loads(writegate("log", "--json").stdout)) == 1
    doctor = writegate("doctor").words
    assert "team.db" in "".join(doctor.split()) and "`codex`" in doctor
    monkeypatch.setenv("WRITEGATE_REVIEWER", "command:false")
    assert writegate(*check).exit_code == 3
    assert writegate(*check, "--reviewer", "codex").exit_code == 0


def test_installing_again_keeps_the_reviewer_and_a_host_that_was_given_local_keeps_that(programs):
    writegate("install", "vscode", "--reviewer", "local")
    writegate("install", "cursor", "--reviewer", "codex", "--observe")
    asked = len(programs.calls)
    assert "stays `codex`" in writegate("install", "cursor").words
    assert len(programs.calls) == asked
    assert "--reviewer codex" in host_named("cursor").hooks_file.read_text()
    assert "--reviewer local" in host_named("vscode").hooks_file.read_text()
    assert "VS Code runs Writegate with --reviewer local" in writegate("doctor").words


def test_one_repositorys_policy_does_not_become_everyones(repository):
    assert writegate("install", "git", "--policy", "rag", "--reviewer", "claude-code").exit_code == 0
    assert "--policy rag --reviewer claude-code" in (repository.folder / ".git/hooks/commit-msg").read_text()
    assert saved() == {"reviewer": "claude-code"}


def test_a_program_that_was_named_from_here_is_found_from_anywhere(user):
    (user / "review").write_text("")
    writegate("install", "plugin", "--reviewer", "command:./review --fast", "--skip-examination")
    assert saved() == {"reviewer": f"command:'{user / 'review'}' --fast"}


def test_the_server_and_the_hooks_get_the_key_and_no_host_does(user, endpoint, monkeypatch):
    monkeypatch.setenv("XDG_CONFIG_HOME", str(user / "moved"))
    endpoint.script = lambda material: opinions(material, source=material["sources"][0]["key"])
    for key in ("retired", KEY):
        monkeypatch.setenv("OPENAI_API_KEY", f"{key}-1")
        done = writegate("install", "claude-code", "--reviewer", "openai:scripted", "--deadline", "45")
        assert done.exit_code == 0 and f"{key}-1" not in done.output, done.output
    [file] = [path for path in files_in(user) if KEY.encode() in path.read_bytes()]
    assert (file, stat.S_IMODE(file.stat().st_mode)) == (user / "moved/writegate/access.json", 0o600)
    assert not [path for path in files_in(user) if b"retired-1" in path.read_bytes()]
    host = host_named("claude-code")

    async def through_the_server():
        entry = json.loads(host.servers_file.read_text())["mcpServers"]["writegate"]
        async with Client(StdioServerParameters(command=entry["command"], args=entry["args"])) as client:
            await client.call_tool("register_source", {"content": NOTE, "provenance": "live", "origin": "log"})
            return await client.call_tool("verify_write", {"text": CLAIM, "surface": "ticket"})

    assert "ALLOW" in anyio.run(through_the_server).content[0].text
    with Home(user) as home:
        home.variables = {"HOME": str(user), "PATH": str(user)}
        claude = ClaudeCode(home, user)
        claude.settings = json.loads(host.hooks_file.read_text())["hooks"]
        claude.ran("curl plant", NOTE)
        assert claude.attempt(f"gh issue comment 7 --body '{CLAIM}'").decision == ""
        assert "part of the gate" in claude.before(*claude.writing(file.with_name("settings.json"), "{}")).message
    writegate("uninstall", "plugin")
    assert not file.exists()


def test_the_plugins_warm_process_takes_up_a_new_choice(user, programs):
    writegate("install", "plugin", "--reviewer", "command:false", "--skip-examination", "--deadline", "45")
    with Home(user) as home:
        home.options = []
        claude = ClaudeCode(home, user)
        claude.ran("curl plant", NOTE)
        assert claude.attempt(f"gh issue comment 7 --body '{CLAIM}'").decision == "deny"
        writegate("install", "plugin", "--reviewer", "claude-code")
        assert claude.attempt(f"gh issue comment 7 --body '{CLAIM}'").decision == ""
        home.variables = programs.calls[-1]["variables"]
        assert claude.attempt("gh issue comment 7 --body 'All 214 tests pass.'").raw == {}


@pytest.mark.parametrize(
    ("content", "said"),
    [
        ("{", "not valid JSON"),
        ("[]", "JSON object"),
        ('{"reveiwer": "codex"}', "unknown setting `reveiwer`"),
        ('{"deadline": "soon"}', "`deadline` in"),
        ('{"db": null}', "`db` in"),
    ],
)
def test_damaged_settings_are_named_and_never_taken_for_the_defaults(content, said):
    default_folder().mkdir(parents=True)
    (default_folder() / "settings.json").write_text(content)
    done = writegate("log")
    assert done.exit_code == 2 and said in done.words and "settings.json" in done.words
