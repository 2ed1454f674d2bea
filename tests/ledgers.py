"""Fixtures that run a test on both kinds of ledger, and ways to reach one behind Writegate's back."""

import sqlite3
from contextlib import closing

import psycopg
import pytest
from click.testing import CliRunner

import postgres
from hook_hosts import LITERAL
from scripted_reviewers import CLAIM, QUOTE, program
from writegate.cli import main
from writegate_tools.ledger import Ledger
from writegate_tools.ledger.tables import pages, tables

# Goes by a source's very words, and knows one paraphrase.
READER = LITERAL.replace('.strip(" .")', f'.strip(" .").replace({CLAIM[:-1]!r}, {QUOTE[:-1]!r})')


@pytest.fixture(name="db", params=["sqlite", "postgres"])
def db_fixture(request, tmp_path):
    return tmp_path / "ledger.db" if request.param == "sqlite" else postgres.new_database()


@pytest.fixture(name="start")
def start_fixture(agent_with, db, tmp_path):
    """Makes an agent with a runtime of its own, as a new process has."""
    agents = []

    def start(**settings):
        agents.append(agent_with(**{"db": db, "reviewer": program(tmp_path, READER), **settings}))
        return agents[-1]

    yield start
    for agent in agents:
        agent.runtime.ledger.close()


def execute(db, *statements):
    with closing(psycopg.connect(db) if isinstance(db, str) else sqlite3.connect(db)) as connection:
        for statement in statements:
            connection.execute(statement)
        connection.commit()


def contents(db):
    """Every row of every table."""
    with closing(Ledger(db, create=False)) as ledger, ledger.snapshot() as session:
        return {t.name: [row for page in pages(session, t.name, t.columns, 50) for row in page] for t in tables()}


def writegate(*arguments):
    return CliRunner(env={"COLUMNS": "400"}).invoke(main, list(map(str, arguments)))
