"""The console in Chromium, on a large ledger beside a small one."""

import shutil
import subprocess
from collections import defaultdict
from collections.abc import Iterator
from contextlib import closing
from pathlib import Path
from statistics import median

from playwright.sync_api import Page, sync_playwright

from benchmarks.speed.measuring import WRITEGATE, Row, job_list, milliseconds
from writegate import Writegate
from writegate_tools.ledger import Ledger

_COLUMNS = "task, made_at, surface, decision, score, text, digest, reviewer, policy, findings, result"
_CLAIMS, _ROUNDS = 8, 5


def _fill(db: Path, decisions: int, nodes: int) -> None:
    """One task with this many nodes, and then copies of another task's decision."""
    gate = Writegate(db=db, reviewer="command:false")
    gate.register_source(job_list(_CLAIMS), "live", task="other")
    gate.verify_write("export-0-0 is Running.", "ticket", task="other")
    for batch in range(1, nodes // (_CLAIMS + 2) + 1):
        key = gate.register_source(job_list(_CLAIMS, batch), "live", task="large").key
        draft = " ".join(f"export-{batch}-{n} has {n} retries [REF|{key}]." for n in range(_CLAIMS))
        gate.verify_write(draft, "ticket", task="large")
    with closing(Ledger(db)) as ledger, ledger.writing() as session:
        for _ in range(decisions - session.rows("SELECT count(*) FROM decisions")[0][0]):
            session.execute(f"INSERT INTO decisions ({_COLUMNS}) SELECT {_COLUMNS} FROM decisions WHERE id = 1")


def _steps(page: Page, address: str, nodes: int) -> Iterator[tuple[str, float]]:
    def timed(act, shown: str) -> float:
        return milliseconds(lambda: (act(), page.wait_for_function(f"() => {shown}", timeout=120_000)))

    search = page.get_by_role("searchbox", name="Search decisions")
    yield "open the console", timed(lambda: page.goto(address), "document.querySelector('nav a')")
    # The only match is the oldest decision but one, so every row is read.
    found = "document.querySelectorAll('nav a').length == 1"
    yield "search every decision", timed(lambda: (search.fill("export-1-0"), search.press("Enter")), found)
    yield "open a decision", timed(page.locator("nav a").click, "document.querySelector('mark')")
    graph = "document.querySelector('dialog .canvas > div')?.shadowRoot"
    drawn = f"{graph}?.querySelectorAll('.node').length >= {nodes}"
    yield "draw the task's graph", timed(page.get_by_role("button", name="Whole task").click, drawn)
    painted = "new Promise((done) => requestAnimationFrame(() => setTimeout(() => done(true))))"
    yield "choose a node in it", timed(lambda: page.locator("dialog .node").last.dispatch_event("click"), painted)


def _times(db: Path, decisions: int, nodes: int) -> dict[str, float]:
    _fill(db, decisions, nodes)
    times = defaultdict(list)
    with subprocess.Popen([WRITEGATE, "console", "--db", db], stdout=subprocess.PIPE, text=True) as console:
        try:
            address = console.stdout.readline().strip()
            with sync_playwright() as playwright:
                browser = playwright.chromium.launch(executable_path=shutil.which("chromium"))
                for _ in range(_ROUNDS):
                    with closing(browser.new_page(viewport={"width": 1440, "height": 900})) as page:
                        for step, spent in _steps(page, address, nodes):
                            times[step].append(spent)
        finally:
            console.kill()
    return {step: median(spent) for step, spent in times.items()}


def large_ledger(folder: Path) -> Iterator[Row]:
    large, small = _times(folder / "large.db", 100_000, 2_000), _times(folder / "small.db", 100, 20)
    yield from (Row(step, large[step], small[step], None) for step in large)
