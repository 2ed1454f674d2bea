"""A real PostgreSQL on loopback, thrown away after the tests.

`new_database()` gives the URL of an empty database on a server that all tests share. A test that stops its server
starts one of its own: `with Postgres() as server`.
"""

import atexit
import functools
import itertools
import os
import shutil
import socket
import subprocess
import tempfile
from pathlib import Path

import psycopg

from requirements import needs

USER, PASSWORD = "writegate", "correct-horse-staple"
# PostgreSQL does not run as root, and another user may be unable to reach programs under root's home. In a user
# namespace of its own it has an ordinary id and no capabilities, and can still read root's files.
AS_ORDINARY_USER = ["unshare", "--user", "--map-user=1000", "--map-group=1000"]


class Postgres:
    def __init__(self):
        self._programs = Path(needs("initdb")).resolve().parent
        self.folder = Path(tempfile.mkdtemp(prefix="writegate-postgres-"))
        self._names = (f"ledger_{number}" for number in itertools.count(1))
        with socket.create_server(("127.0.0.1", 0)) as free:
            self.port = free.getsockname()[1]
        (self.folder / "password").write_text(PASSWORD)
        access = [f"--username={USER}", "--pwfile=password", "--auth=scram-sha-256"]
        self._run("initdb", *access, "--encoding=UTF8", "--no-locale", "--no-sync")
        with (self.folder / "data" / "postgresql.conf").open("a") as settings:
            settings.write(f"listen_addresses = '127.0.0.1'\nport = {self.port}\nunix_socket_directories = ''\n")
        self.start()

    def __enter__(self):
        return self

    def __exit__(self, *_):
        self.close()

    def _run(self, program, *arguments):
        prefix = AS_ORDINARY_USER if hasattr(os, "geteuid") and os.geteuid() == 0 else []
        command = [*prefix, self._programs / program, "--pgdata=data", *arguments]
        done = subprocess.run(command, cwd=self.folder, capture_output=True, text=True)
        log = self.folder / "log"
        assert done.returncode == 0, done.stderr + (log.read_text() if log.exists() else "")

    def start(self):
        self._run("pg_ctl", "start", "--wait", "--log=log")

    def stop(self):
        """As in a crash: nothing is flushed, and the next start recovers from the write-ahead log."""
        self._run("pg_ctl", "stop", "--wait", "--mode=immediate")

    def close(self):
        if (self.folder / "data" / "postmaster.pid").exists():
            self.stop()
        shutil.rmtree(self.folder)

    def url(self, database):
        return f"postgresql://{USER}:{PASSWORD}@127.0.0.1:{self.port}/{database}"

    def new_database(self, options=""):
        name = next(self._names)
        with psycopg.connect(self.url("postgres"), autocommit=True) as connection:
            connection.execute(f"CREATE DATABASE {name} {options}")
        return self.url(name)


@functools.cache
def shared_server():
    server = Postgres()
    atexit.register(server.close)
    return server


def new_database():
    return shared_server().new_database()
