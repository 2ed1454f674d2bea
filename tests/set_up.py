"""A home folder and a repository of the test's own."""

import os
import subprocess
import sys
from pathlib import Path

import pytest
from click.testing import CliRunner

from requirements import needs
from writegate.cli import main

GATE = ("--model-dir", "/no-model")


@pytest.fixture(name="home")
def home_fixture(tmp_path, monkeypatch):
    home = tmp_path / "my home"
    home.mkdir()
    for name in list(os.environ):
        if name.startswith(
            ("WRITEGATE_", "XDG_", "GIT_", "CLAUDE", "CODEX_", "COPILOT_", "LOCALAPPDATA", "FORCE_", "PRE_COMMIT")
        ):
            monkeypatch.delenv(name)
    for name in ("HOME", "USERPROFILE"):
        monkeypatch.setenv(name, str(home))
    monkeypatch.setenv("GIT_CONFIG_NOSYSTEM", "1")
    monkeypatch.setenv("COLUMNS", "120")
    monkeypatch.setenv("PATH", f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}")
    monkeypatch.chdir(home)
    return home


def writegate(*arguments):
    done = CliRunner().invoke(main, [str(argument) for argument in arguments], catch_exceptions=False)
    done.words = " ".join(done.output.split())
    return done


class Repository:
    def __init__(self, folder):
        self.folder = folder

    def run(self, *arguments, **variables):
        command = [needs("git"), *arguments]
        streams = {"stdout": subprocess.PIPE, "stderr": subprocess.STDOUT, "text": True}
        return subprocess.run(command, cwd=self.folder, env=os.environ | variables, **streams)

    def git(self, *arguments, **variables):
        done = self.run(*arguments, **variables)
        assert done.returncode == 0, done.stdout
        return done.stdout.strip()

    def stage(self, files):
        for name, content in files.items():
            (self.folder / name).parent.mkdir(parents=True, exist_ok=True)
            (self.folder / name).write_bytes(content if isinstance(content, bytes) else content.encode())
            self.git("add", "--", f":(literal){name}")

    def commit(self, files):
        """In the past, and without hooks."""
        self.stage(files)
        self.git("commit", "--no-verify", "--allow-empty", "--date=2026-01-05T10:00:00Z", "-m", "Earlier work")
        return self.git("rev-parse", "HEAD")


@pytest.fixture(name="repository")
def repository_fixture(home, monkeypatch):
    (home / ".gitconfig").write_text("[user]\nname = Tester\nemail = tester@example.com\n")
    repository = Repository(home / "project")
    repository.folder.mkdir()
    repository.git("init", "--initial-branch=main")
    repository.commit({"retry.py": "MAX_RETRIES = 3\n"})
    monkeypatch.chdir(repository.folder)
    return repository
