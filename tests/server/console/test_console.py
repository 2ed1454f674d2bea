"""The console's server, as its page calls it, on both kinds of ledger."""

import json
import socket
import subprocess
from types import SimpleNamespace
from urllib.parse import urlencode

import pytest

from console_scene import NO_RESTARTS, PODS, WRONG_POD, Author, command, running_console, scripted_reviewer
from postgres import new_database
from writegate_tools.lineage import retract


@pytest.fixture(scope="module", params=["sqlite", "postgres"])
def served(request, tmp_path_factory):
    folder = tmp_path_factory.mktemp("console")
    db = new_database() if request.param == "postgres" else folder / "ledger.db"
    author = Author(db, scripted_reviewer(folder), "")
    with running_console(db) as console:
        yield SimpleNamespace(console=console, author=author, db=db, reviewer=scripted_reviewer(folder))
    author.runtime.ledger.close()


@pytest.fixture
def console(served):
    return served.console


@pytest.fixture
def author(served, request):
    served.author.task = request.node.originalname
    return served.author


def listed(console, **filters):
    return [f"v_{line['number']}" for line in console.ask(f"decisions?{urlencode(filters)}")["lines"]]


def shown(exhibit):
    return {row["line"]: "".join(piece["text"] for piece in row["pieces"]) for row in exhibit["rows"]}


def marked(exhibit):
    return [piece["text"] for row in exhibit["rows"] for piece in row["pieces"] if piece["marked"]]


def test_without_the_token_or_from_another_site_nothing_is_read_or_approved(console, author):
    held = author.hold()
    refusals = [
        (401, {"Authorization": None}),
        (401, {"Authorization": f"Bearer {console.token[:-1]}é"}),
        (403, {"Origin": "https://site.example"}),
        (403, {"Origin": "http://127.0.0.1:1"}),
        (403, {"Origin": "null"}),
        (421, {"Host": "site.example"}),
        (421, {"Host": "127.0.0.1.site.example", "Origin": "http://127.0.0.1.site.example"}),
    ]
    for expected, headers in refusals:
        for method, path in (("GET", ""), ("POST", "/approval")):
            status, _, body = console.request(f"/api/decisions/{held}{path}", method, **headers)
            assert (status, list(json.loads(body))) == (expected, ["error"])
    assert console.ask(f"decisions/{held}/aftermath")["override"] is None
    assert console.request("/api/about", Host="localhost:9000", Origin="http://localhost:9000")[0] == 200


def test_the_page_holds_no_token_and_may_load_only_its_own_files(console):
    status, headers, body = console.request("/", Authorization=None)
    assert status == 200
    assert console.token not in body
    sources = {word for rule in headers["Content-Security-Policy"].split(";") for word in rule.split()[1:]}
    assert sources == {"'none'", "'self'", "'script'"}
    assert "frame-ancestors 'none'" in headers["Content-Security-Policy"]


def test_search_and_filters_find_their_decisions(console, author):
    held, approved = author.hold(), author.hold(f"{WRONG_POD} Is the Disk 100% full?")
    allowed = author.verify("Thanks, everyone!", "chat").id
    console.ask(f"decisions/{approved}/approval", "POST")
    source = author.runtime.ledger.decision(approved).result.rests_on[0]
    for filters, expected in [
        ({}, [allowed, approved, held]),
        ({"decision": "block"}, [approved, held]),
        ({"surface": "chat"}, [allowed]),
        ({"followed": "held"}, [held]),
        ({"followed": "overridden"}, [approved]),
        ({"q": "disk RESTARTING"}, [approved]),
        ({"q": '"disk restarting"'}, []),
        ({"q": "%"}, [approved]),
        ({"q": "' OR 1=1 --\0"}, []),
        ({"q": held}, [held]),
        ({"q": f"{source} disk"}, [approved]),
        ({"q": "search_and_filters thanks"}, [allowed]),
    ]:
        assert listed(console, task=author.task, **filters) == expected, filters


def test_pages_follow_on_without_gaps_or_repeats(console, author):
    made = [author.verify("Thanks!", "chat").id for _ in range(52)]
    first = listed(console, task=author.task)
    assert len(first) == 50
    assert first + listed(console, task=author.task, before=first[-1][2:]) == made[::-1]


def test_evidence_far_into_a_source_is_shown_with_its_heading_and_line_numbers(console, author):
    heading, *rows = PODS.splitlines()
    others = [f"worker-{n:<10}1/1     Pending            0          9d" for n in range(200)]
    author.read("kubectl get pods", "\r\n".join([heading, *others[:100], *rows, *others[100:]]))
    decision = author.verify("Pod orders-db-0 keeps restarting.").id
    [near] = console.ask(f"decisions/{decision}/claims/1")
    assert marked(near) == [NO_RESTARTS]
    assert [row["line"] for row in near["rows"]] == [1, None, *range(100, 107), None]
    assert (shown(near)[1], shown(near)[103]) == (heading, rows[1])
    gaps = [row["left_out"] for row in near["rows"] if row["left_out"]]
    rest = [row for start, end in gaps for row in console.ask(f"sources/{near['key']}/{start}/{end}")]
    lines = shown({"rows": [row for row in near["rows"] if row["line"]] + rest})
    assert lines == dict(enumerate([heading, *others[:100], *rows, *others[100:]], 1))


def test_a_source_on_one_long_line_is_cut_around_the_evidence(console, author):
    pods = [{"name": f"worker-{n}", "restarts": 1} for n in range(300)]
    author.read("GET /pods", json.dumps([*pods, {"name": "orders-db-0", "evicted": False}]))
    [exhibit] = console.ask(f"decisions/{author.verify('The pod was evicted.').id}/claims/1")
    assert marked(exhibit) == ['"evicted": false']
    assert [row["line"] for row in exhibit["rows"]] == [1, None, 1]
    assert len(json.dumps(exhibit)) < 2_000


def test_a_retracted_source_says_so(console, author):
    held = author.hold()
    [before] = console.ask(f"decisions/{held}/claims/2")
    retract(author.runtime.ledger, before["key"], "the wrong cluster", author.now)
    [after] = console.ask(f"decisions/{held}/claims/2")
    assert (before["retraction"], after["retraction"]["reason"]) == (None, "the wrong cluster")


def test_an_approval_lets_the_write_through_once(console, author):
    held = author.hold()
    console.ask(f"decisions/{held}/approval", "POST")
    assert "already approved" in console.ask(f"decisions/{held}/approval", "POST", status=400)["error"]
    assert [author.comment(WRONG_POD).passes for _ in range(2)] == [True, False]
    assert console.ask(f"decisions/{held}/aftermath")["override"]["used_at"]


def test_one_write_cannot_be_approved_twice_through_its_tries(console, author):
    checked = author.verify(WRONG_POD).id
    first, second = author.hold(), author.hold()
    assert "only a check" in console.ask(f"decisions/{checked}/approval", "POST", status=400)["error"]
    console.ask(f"decisions/{second}/approval", "POST")
    assert f"approved as {second}" in console.ask(f"decisions/{first}/approval", "POST", status=400)["error"]
    assert author.comment(WRONG_POD).passes
    assert "send it again" in console.ask(f"decisions/{first}/approval", "POST", status=400)["error"]
    again = author.comment(WRONG_POD)
    assert not again.passes
    assert listed(console, task=author.task, followed="held") == [again.verifications[0].id]


def test_bad_requests_name_their_cause_and_change_nothing(console, author):
    held, allowed = author.hold(), author.verify("Thanks!", "chat").id
    for method, path, body, cause in [
        ("GET", "decisions?decision=maybe", None, "`decision`"),
        ("GET", f"decisions?before={'9' * 30}", None, "`before`"),
        ("GET", f"decisions?q={'x' * 201}", None, "200 characters"),
        ("GET", "decisions/v_999999", None, "no decision `v_999999`"),
        ("GET", "decisions/nonsense/graph", None, "no decision `nonsense`"),
        ("GET", f"decisions/{held}/claims/0", None, "no claim 0"),
        ("POST", f"decisions/{allowed}/approval", None, "nothing to approve"),
        ("GET", "report?since=soon", None, "`soon` is not a time"),
        ("GET", "sources/d_1/5/99999999", None, "has no text from 5"),
        ("PUT", f"decisions/{held}/claims/1/mark", {"opinion": "confirmed"}, "no catch to confirm"),
        ("PUT", f"decisions/{held}/claims/9/mark", {"opinion": "wrong"}, "no claim 9"),
        ("PUT", f"decisions/{held}/mark", "{", "JSON"),
        ("PUT", f"decisions/{held}/mark", {"note": "x" * 2_001}, "2 kB"),
        ("PUT", f"decisions/{held}/mark", {"bad": "Pod"}, "no bad claim"),
        ("PUT", f"decisions/{allowed}/mark", {}, "name the claim"),
        ("PUT", f"decisions/{allowed}/mark", {"bad": "Cheers"}, "not in the draft"),
    ]:
        assert cause in console.ask(path, method, body, status=400)["error"]
    assert "700 kB" in console.ask(f"decisions/{held}/mark", "PUT", "x" * 700_001, status=413)["error"]
    assert listed(console, task=author.task, followed="marked") == []


def test_marks_export_as_cases_that_eval_plays_to_the_same_decisions(served, console, author, tmp_path):
    lag = author.register("replica: orders-db-1\nlag_seconds: 7", origin="replica status", age=900).key
    stale = author.verify(f"The lag on orders-db-1 is 7 seconds right now [REF|{lag}].")
    note = author.register("The night shift replaced the cracked valve.", "recorded").key
    report = author.register(f"A valve was replaced [REF|{note}].", "agent").key
    passed = author.verify(f"The night shift painted the valve [REF|{report}].")
    assert (stale.claims[0].verdict, passed.decision) == ("weak", "allow")
    author.wait(1)
    author.register("replica: orders-db-1\nlag_seconds: 7", origin="replica status")
    console.ask(f"decisions/{stale.id}/mark", "PUT", {"note": "the lag moves slowly"})
    console.ask(f"decisions/{passed.id}/mark", "PUT", {"bad": f"painted the valve [REF|{report}]"})

    printed = subprocess.run(command("console", "--cases", "--db", served.db), capture_output=True, check=True)
    (tmp_path / "marks.jsonl").write_bytes(printed.stdout)
    refusal, passing = map(json.loads, printed.stdout.splitlines())
    assert [source["age_s"] for source in refusal["sources"]][:1] == [900]
    assert len(passing["sources"]) == 2
    assert (passing["text"], passing["bad"]) == ("The night shift painted the valve [REF|$2].", "painted the valve")

    options = ["--reviewer", served.reviewer, "--json", "--misses"]
    played = subprocess.run(command("eval", tmp_path / "marks.jsonl", *options), capture_output=True, check=True)
    misses = json.loads(played.stdout)["misses"]
    assert [(miss["id"], miss["expect"], miss["decision"]) for miss in misses] == [
        (stale.id, "allow", "block"),
        (passed.id, "block", "allow"),
    ]
    assert misses[0]["blocking"][0]["verdict"] == "weak"


def test_marks_on_claims_export_once_they_settle_the_whole_draft(console, author):
    held = author.hold(f"{WRONG_POD} The outage was caused by a failover.")

    def exported(claim, opinion):
        console.ask(f"decisions/{held}/claims/{claim}/mark", "PUT", {"opinion": opinion})
        cases = [case for case in map(json.loads, console.ask("cases")["lines"]) if case["id"] == held]
        return [(case["expect"], case.get("bad")) for case in cases]

    assert exported(2, "wrong") == []
    assert exported(3, "wrong") == [("allow", None)]
    assert exported(3, "confirmed") == [("block", "The outage was caused by a failover.")]


def test_the_local_reviewers_row_is_marked_at_the_values_that_the_claim_names(agent):
    agent.register(PODS, origin="kubectl get pods")
    result = agent.verify("Pod checkout-7d9f4 is in CrashLoopBackOff.")
    with running_console(agent.runtime.settings.db) as console:
        [exhibit] = console.ask(f"decisions/{result.id}/claims/1")
    assert marked(exhibit) == ["checkout-7d9f4", "CrashLoopBackOff"]


def test_after_pruning_the_quote_is_still_shown_and_the_case_is_left_out(tmp_path):
    author = Author(tmp_path / "ledger.db", scripted_reviewer(tmp_path), "old")
    author.wait(-90 * 86_400)
    held = author.hold()
    subprocess.run(command("prune", "--older-than", "30d", "--db", tmp_path / "ledger.db"), check=True)
    with running_console(tmp_path / "ledger.db") as console:
        [exhibit] = console.ask(f"decisions/{held}/claims/2")
        assert (exhibit["observed_at"], marked(exhibit)) == (None, [NO_RESTARTS])
        console.ask(f"decisions/{held}/mark", "PUT", {})
        assert console.ask("cases") == {"lines": [], "left_out": [f"{held} was left out: the text of d_1 was pruned"]}
        assert console.stop() == 0


def test_a_mistyped_ledger_and_a_taken_port_are_named(gate, tmp_path):
    missing = subprocess.run(command("console", "--db", tmp_path / "typo.db"), capture_output=True, text=True)
    assert (missing.returncode, "no ledger at" in missing.stderr) == (2, True)
    assert f"run `writegate check DRAFT --surface ticket --db {tmp_path / 'typo.db'}`" in missing.stderr
    assert not (tmp_path / "typo.db").exists()
    with socket.create_server(("127.0.0.1", 0)) as taken:
        port = taken.getsockname()[1]
        busy = command("console", "--db", tmp_path / "ledger.db", "--port", port)
        refused = subprocess.run(busy, capture_output=True, text=True)
    assert (refused.returncode, f"cannot listen on port {port}" in refused.stderr) == (2, True)
