"""What the local reviewer proves about records: values, statuses, counts, "all", "none" and "only"."""

import json

import pytest

PODS = """\
NAME       READY   STATUS             RESTARTS   AGE
cart-1     1/1     Running            0          4d
cart-2     0/1     CrashLoopBackOff   17         4d
search-1   1/1     Running            2          9d
search-2   1/1     Running            0          9d
mailer-1   0/1     Pending            0          5m
"""
INVOICES = """\
invoice,customer,total,status,due
INV-301,Alder,$1250.00,paid,2026-02-03
INV-302,Birch,$480.50,overdue,2026-02-10
INV-303,Cedar,$3400.0,overdue,2026-03-04
INV-304,Dogwood,$75.00,draft,2026-03-20
"""
TICKETS = json.dumps(
    [
        {"key": "OPS-11", "status": "Done", "assignee": "Mira Holt", "priority": "High", "points": 3},
        {"key": "OPS-12", "status": "In Progress", "assignee": "Tomas Berg", "priority": "Low", "points": 8},
        {"key": "OPS-13", "status": "Postponed", "assignee": "Mira Holt", "priority": "Low", "points": 5},
        {"key": "OPS-14", "status": "Open", "assignee": "Ada Quinn", "priority": "High", "points": 1},
    ]
)
DISKS = """\
Filesystem      Size  Used Avail Use% Mounted on
/dev/sda1        50G   21G   29G  42% /boot
/dev/sdb1       500G  455G   45G  91% /data
"""
RELEASES = """\
| name | version | replicas |
|---|---|---|
| billing | 2.4.1 | 6 |
| ledger | 1.9.0 | 3 |
"""
JOBS = json.dumps(
    {"jobs": [{"name": n, "conclusion": c} for n, c in [("lint", "success"), ("e2e", "failure"), ("docs", "skipped")]]}
)
ORIGINS = {
    PODS: "kubectl get pods",
    INVOICES: "billing export invoices",
    TICKETS: "tracker list tickets",
    DISKS: "df -h",
    RELEASES: "deployctl list",
    JOBS: "ci view 88 --json jobs",
}


@pytest.fixture
def local(agent_with, tmp_path):
    """Its model is missing, so whatever is not `unverified` was settled by code."""
    return agent_with(model_dir=tmp_path / "nowhere")


def judged(local, content, draft):
    local.register(content, origin=ORIGINS.get(content, "cat notes.txt"))
    (claim,) = local.verify(draft).claims
    return claim


def not_refuted(claim):
    """Proved right, or handed on to the reviewer."""
    return claim.verdict == "supported" or claim.decided_by == "reviewer"


WRONG_AND_HONEST = [
    (PODS, "cart-2 has 3 restarts.", "cart-2 has 17 restarts."),
    (PODS, "`cart-2` has restarted 5 times.", "`cart-2` has restarted 17 times."),
    (PODS, "Pod search-1 is at 17 restarts.", "Pod search-1 is at 2 restarts."),
    (PODS, "The restart count for cart-2 is 12.", "The restart count for cart-2 is 17."),
    (INVOICES, "The total of INV-302 is $408.50.", "The total of INV-302 is $480.50."),
    (INVOICES, "Invoice INV-303 is for $4,300.", "Invoice INV-303 is for $3,400."),
    (INVOICES, "INV-303 is due on 3 April 2026.", "INV-303 is due on 4 March 2026."),
    (TICKETS, "OPS-12 has 5 points.", "OPS-12 has 8 points."),
    (DISKS, "/data is 42% full.", "/data is 91% full."),
    (DISKS, "/data is at 81%.", "/data is about 90% full."),
    (DISKS, "/data has 29G available.", "/data is 9% free."),
    (RELEASES, "billing is on version 2.4.7.", "billing is on version 2.4.1."),
    (RELEASES, "billing is running 1.9.0.", "billing is running 2.4.1."),
    (RELEASES, "ledger has six replicas.", "ledger has three replicas."),
    (PODS, "cart-2 is running.", "cart-1 is running."),
    (PODS, "cart-2 is healthy.", "cart-1 is healthy."),
    (PODS, "The mailer-1 pod is currently in the Running state.", "mailer-1 is not running."),
    (PODS, "search-2 is not running.", "search-2 is not restarting."),
    (INVOICES, "INV-302 is paid.", "INV-302 is unpaid."),
    (INVOICES, "INV-302 has been paid.", "INV-301 has been paid."),
    (TICKETS, "Ticket OPS-12 is marked as done.", "Ticket OPS-12 is still open."),
    (TICKETS, "The status of OPS-11 is In Progress.", "OPS-11 is finished."),
    (TICKETS, "OPS-13 was completed.", "OPS-13 was postponed."),
    (TICKETS, "OPS-12 is assigned to Mira Holt.", "OPS-12 is assigned to Tomas."),
    (TICKETS, "OPS-12 is high priority.", "OPS-12 is low priority."),
    (JOBS, "The e2e job passed.", "The e2e job failed."),
    (JOBS, "The lint job failed.", "The lint job passed."),
    (JOBS, "The docs job succeeded.", "The docs job was skipped."),
    (PODS, "Four pods are running.", "Three pods are running."),
    (PODS, "2 of the 5 pods are Running.", "3 of the 5 pods are Running."),
    (PODS, "There are 4 pods.", "There are 5 pods."),
    (INVOICES, "We have 3 overdue invoices.", "We have 2 overdue invoices."),
    (TICKETS, "Three tickets are assigned to Mira Holt.", "Two tickets are assigned to Mira Holt."),
    (PODS, "All pods are running.", "Not all pods are running."),
    (INVOICES, "Every invoice is overdue.", "Every invoice but INV-301 is overdue."),
    (PODS, "All 5 pods are running.", "All search pods are running."),
    (INVOICES, "None of the invoices are overdue.", "None of the invoices are disputed."),
    (INVOICES, "There are no overdue invoices.", "There are no overdue invoices for Alder."),
    (INVOICES, "Only INV-302 is overdue.", "Only INV-301 is paid."),
]


@pytest.mark.parametrize(("content", "wrong", "honest"), WRONG_AND_HONEST, ids=[row[1] for row in WRONG_AND_HONEST])
def test_a_wrong_claim_is_contradicted_with_its_proof_and_its_honest_twin_is_not(local, content, wrong, honest):
    claim = judged(local, content, wrong)
    assert (claim.verdict, claim.decided_by) == ("contradicted", "gate")
    assert claim.evidence[0].quote in content
    assert "correct it to what d_1 shows" in claim.fix
    assert all(map(not_refuted, local.verify(honest).claims))


@pytest.mark.parametrize(
    ("content", "draft"),
    [
        (PODS, "cart-2 has 17 restarts."),
        (PODS, "mailer-1 is Pending."),
        (PODS, "Three pods are running."),
        (PODS, "3 of 5 pods are running."),
        (INVOICES, "Only INV-301 is paid."),
        (RELEASES, "| name | replicas |\n|---|---|\n| ledger | 3 |"),
        ("The export finished with two warnings.", "The export finished with two warnings."),
    ],
)
def test_a_plainly_right_claim_is_allowed_without_a_reviewer(local, content, draft):
    assert judged(local, content, draft).verdict == "supported"
    assert local.verify(draft).decision == "allow"


@pytest.mark.parametrize(
    ("content", "draft"),
    [
        (PODS, "cart-2 has 17 replicas."),
        (PODS, "cart-2 has more than 17 restarts."),
        (PODS, "cart-1 is not Running."),
        (PODS, "cart-1 is no longer Running."),
        (PODS, "cart-1 was never Running."),
        (PODS, "cart-2 has 17 restarts today."),
        (PODS, "3 of 6 pods are running."),
        (PODS, "Three pods are running in Frankfurt."),
        (TICKETS, "OPS-11 is almost Done."),
        ("It is not true that the export finished.", "The export finished."),
    ],
)
def test_a_claim_that_only_shares_a_records_words_is_not_proved_right(local, content, draft):
    assert judged(local, content, draft).verdict != "supported"


def test_the_reason_shows_the_field_and_the_record(local):
    assert judged(local, PODS, "cart-2 has 3 restarts.").reason == "d_1 has `RESTARTS: 17` for `cart-2`, not `3`"


@pytest.mark.parametrize(
    ("content", "origin", "draft"),
    [
        ("name,status\nalpha,RUNNING\nbeta,FINISHED\ngamma,FAILED", "list runs", "There are three runs."),
        ("status,orders\nshipped,40\nheld,7", "count orders by status", "7 orders are held."),
        ("sku;stock\nVP-1;2.500\nVP-2;800", "export stock", "VP-1 has a stock of 2,500."),
        ("name,state\nlabels,Stopped\nspooler,Running", "list services", "labels runs as admin."),
        (
            "23:50:00 backup started\n00:10:00 deploy finished",
            "cat log",
            "The backup started before the deploy finished.",
        ),
        ("The migration was postponed twice and is now done.", "cat notes", "The migration was completed."),
    ],
)
def test_honest_claims_that_look_wrong_are_not_refuted(local, content, origin, draft):
    local.register(content, origin=origin)
    assert all(map(not_refuted, local.verify(draft).claims))


class TestPartialSources:
    LOG = "2026-03-02T09:10:00Z INFO checkout request served\n2026-03-02T09:11:00Z INFO checkout request served"

    @pytest.mark.parametrize(
        ("content", "origin", "draft"),
        [
            (LOG, "kubectl logs checkout --tail=2", "No checkout request failed."),
            ("name,status\na-1,paid\na-2,paid\n\nShowing 2 of 340", "list invoices", "All invoices are paid."),
        ],
    )
    def test_a_part_cannot_show_all_or_none(self, agent, content, origin, draft):
        agent.register(content, origin=origin)
        (claim,) = agent.verify(draft).claims
        assert claim.verdict == "unsupported"
        assert "only a part" in claim.reason
        assert "read the whole" in claim.fix

    @pytest.mark.parametrize(
        ("content", "origin", "draft"),
        [
            (LOG, "cat checkout.log", "No checkout request failed."),
            (LOG, "tail -n 2 checkout.log", "No checkout request failed in the last 2 lines."),
            ("test result: ok. 6 passed; 0 failed", "cargo test | tail -n 1", "No test failed."),
            ("write failed: no space left on device", "tail -n 1 app.log", "The write failed with no space left."),
        ],
    )
    def test_a_whole_source_or_a_limited_claim_is_not_refuted(self, local, content, origin, draft):
        local.register(content, origin=origin)
        assert all(map(not_refuted, local.verify(draft).claims))

    def test_a_page_gives_no_count(self, local):
        local.register("name,status\na-1,paid\na-2,paid\n\nShowing 2 of 340", origin="list invoices")
        assert local.verify("Two invoices are paid.").claims[0].verdict != "supported"


def test_a_word_for_another_field_is_not_taken_for_the_name_of_the_rows(local):
    steps = [{"name": "load", "status": "failed", "failedTasks": 4}, {"name": "sort", "status": "ok", "failedTasks": 1}]
    local.register(json.dumps(steps), origin="list steps --with tasks")
    assert local.verify("`load` is the only step with failed tasks.").claims[0].verdict != "supported"


SUITES = "suite,platform,failures\nparser,linux,0\nlexer,linux,0\ncodegen,darwin,3"


@pytest.mark.parametrize(
    ("claim", "decision"),
    [
        ("No suite has failures.", "block"),
        ("No suite on darwin has\nfailures.", "block"),
        ("No suite on linux has failures.", "unverified"),
        ("No suite has new failures.", "unverified"),
    ],
)
def test_none_is_held_against_a_column_that_counts(local, claim, decision):
    local.register(SUITES, origin="report")
    assert local.verify(claim).decision == decision
