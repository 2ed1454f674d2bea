"""The graph of a task or of a decision."""

from collections.abc import Iterable

from writegate_tools import limits
from writegate_tools.errors import InvalidInput
from writegate_tools.ledger import Ledger
from writegate_tools.ledger.keys import source_key
from writegate_tools.lineage.builder import Builder, task_of
from writegate_tools.lineage.graph import Graph


def graph_of_task(ledger: Ledger, label: str) -> Graph:
    """An empty label names the latest default task."""
    limits.require_within("the task's label", label, limits.TASK_BYTES)
    visible, owner = ledger.visible
    with ledger.reading() as db:
        tasks = db.rows(f"SELECT id FROM tasks WHERE {visible} AND label = ? ORDER BY id", *owner, label)
    if not tasks:
        raise InvalidInput(f"no task `{label}`" if label else "no default task; name a task")
    return _graph_of_tasks(ledger, label, [task for (task,) in (tasks if label else tasks[-1:])])


def graph_of_decision(ledger: Ledger, identifier: str, *, whole_task: bool = False) -> Graph:
    if not (logged := ledger.decision(identifier)):
        raise InvalidInput(f"no decision `{identifier[:80]}`; `writegate log` lists their ids")
    if whole_task:
        return _graph_of_tasks(ledger, logged.task, [task_of(ledger, "decisions", identifier)])
    return Builder(ledger).graph(f"Decision {identifier}", [identifier])


def _graph_of_tasks(ledger: Ledger, label: str, tasks: Iterable[int]) -> Graph:
    keys = []
    with ledger.reading() as db:
        for task in tasks:
            sources = db.rows("SELECT id, is_report FROM sources WHERE task = ? ORDER BY id", task)
            keys += [source_key(*row) for row in sources]
            for letter, table in (("s", "steps"), ("p", "proofs"), ("v", "decisions")):
                numbers = db.rows(f"SELECT id FROM {table} WHERE task = ? ORDER BY id", task)
                keys += [f"{letter}_{number}" for (number,) in numbers]
    return Builder(ledger).graph(f"Task {label}" if label else "The default task", keys)
