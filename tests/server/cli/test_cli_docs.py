"""The reference keeps up with the commands."""

import re
from pathlib import Path

import click
import pytest

from writegate.cli import main
from writegate_tools.policy_files import load_policy

DOCS = Path(__file__).parents[3] / "docs"
PAGES = [
    *DOCS.glob("*.md"),
    *(DOCS.parent / folder / "README.md" for folder in ("", "training", "benchmarks", "benchmarks/cases")),
]
CONTEXT = click.Context(main)
COMMANDS = main.list_commands(CONTEXT)


def options_of(name):
    command = main.get_command(CONTEXT, name)
    parts = [command, *getattr(command, "commands", {}).values()]
    return [parameter for part in parts for parameter in part.params if isinstance(parameter, click.Option)]


@pytest.mark.parametrize("name", COMMANDS)
def test_every_command_and_option_is_in_the_docs(name):
    assert f"`writegate {name}`" in (DOCS / "command-line.md").read_text(encoding="utf-8")
    texts = [page.read_text(encoding="utf-8") for page in DOCS.glob("*.md")]
    pages = "".join(text for text in texts if f"writegate {name}" in text)
    assert {flag for option in options_of(name) for flag in option.opts} <= set(re.findall(r"--[a-z-]+", pages))


@pytest.mark.parametrize("name", COMMANDS)
def test_every_command_but_scan_takes_a_ledger_and_every_option_has_a_variable(name):
    variables = {option.opts[0]: option.envvar for option in options_of(name)}
    assert ("--db" in variables) == (name != "scan")
    # It describes the host's entry, so no variable may set it.
    assert variables.pop("--timeout", None) is None
    assert variables == {flag: "WRITEGATE_" + flag[2:].upper().replace("-", "_") for flag in variables}


def test_every_link_between_the_pages_leads_somewhere():
    broken = []
    for page in PAGES:
        for file, anchor in re.findall(r"\]\((?!https?:)([^)#]*)#?([^)]*)\)", page.read_text(encoding="utf-8")):
            target = page.parent / file if file else page
            headings = re.findall(r"(?m)^#+ (.+)", target.read_text(encoding="utf-8")) if anchor else []
            slugs = [re.sub(r"[^\w -]", "", heading).lower().replace(" ", "-") for heading in headings]
            if not target.exists() or (anchor and anchor not in slugs):
                broken.append(f"{page.name}: {file}#{anchor}")
    assert broken == []


def test_every_policy_in_the_docs_loads(tmp_path):
    examples = re.findall(r"(?s)```toml\n(.*?)```", (DOCS / "policies.md").read_text(encoding="utf-8"))
    assert examples
    for example in examples:
        (tmp_path / "example.toml").write_text(example, encoding="utf-8")
        assert load_policy(str(tmp_path / "example.toml")).name == "example"
