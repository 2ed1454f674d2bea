"""Which queries prove a claim, and which prove nothing."""

import json
from datetime import UTC, datetime

import pytest

from writegate_policies import Provenance
from writegate_tools import limits
from writegate_tools.english.claims import split_text
from writegate_tools.english.matching import Terms, match_claim
from writegate_tools.english.proofs import check_proofs
from writegate_tools.english.proofs.offers import offer_for
from writegate_tools.evidence import Source
from writegate_tools.evidence.proof import Proof

PODS = """\
NAME      NAMESPACE  STATUS   RESTARTS  MEMORY  NODE
api-1     prod       Running  0         512Mi   node-a
api-2     prod       Failed   7         1Gi     node-b
web-1     prod       Running  1         256Mi   node-a
web-2     staging    Failed   3         256Mi   node-c
cron-1    staging    Running  0         2Gi     node-c
cache-1   tools      Running  0         128Mi   node-a
"""
PAYMENTS = """\
id,customer,status,amount,created,refunded
101,acme,failed,2000,2025-03-01T10:00:00Z,false
102,globex,failed,3000,2025-03-01T10:19:00Z,false
103,acme,paid,500,2025-03-02T09:00:00Z,true
104,initech,paid,1500,2025-04-02T09:00:00Z,false
105,acme,paid,1000,2025-04-03T09:00:00Z,false
"""
LOG = "starting worker\nupstream timeout on shard-1\nretrying\nupstream timeout on shard-2\ndisk ERROR on sda\ndone\n"
NODES = json.dumps([{"node": f"node-{n}", "zone": z} for n, z in zip("abc", ("east", "west", "west"), strict=True)])


def sources(*contents):
    now = datetime.now(UTC)
    return [Source(f"d_{n}", 1, content, Provenance.LIVE, "", now) for n, content in enumerate(contents, 1)]


SOURCES = sources(PODS, PAYMENTS, LOG, NODES)
COUNT_PODS = "SELECT count(*) FROM d_1"
FAILED_PODS = f"{COUNT_PODS} WHERE status = 'Failed'"
BY_STATUS = "SELECT status, count(*) FROM d_1 GROUP BY status"
MINUTES = "SELECT (julianday(max(created)) - julianday(min(created))) * {} FROM d_2 WHERE status = 'failed'"


def check(claim, *queries, scope=SOURCES):
    terms = Terms(split_text(claim, "ticket").claims[0])
    return terms, check_proofs([Proof(claim, query=query) for query in queries], terms, scope)


@pytest.mark.parametrize(
    ("claim", "query"),
    [
        ("Two pods have failed.", FAILED_PODS),
        ("Two pods have failed.", "select name from d_1 where lower(status) = 'failed' limit 50;"),
        ("Two pods have failed.", BY_STATUS),
        ("Two pods have failed.", "WITH bad AS (SELECT * FROM d_1 WHERE status = 'Failed') SELECT count(*) FROM bad"),
        ("2 of 6 pods have failed.", FAILED_PODS),
        ("2 of 6 pods have failed.", "SELECT sum(status = 'Failed') AS bad, count(*) AS n FROM d_1"),
        ("2 of 6 pods have failed.", "SELECT count(*) FILTER (WHERE status = 'Failed'), count(*) FROM d_1"),
        ("Two of the three prod pods are running.", f"{COUNT_PODS} WHERE namespace = 'prod' AND status = 'Running'"),
        ("Two pods are not running.", f"{COUNT_PODS} WHERE status != 'Running'"),
        ("Three pods have restarted.", f"{COUNT_PODS} WHERE restarts > 0"),
        ("Two pods have more than 2 restarts.", f"{COUNT_PODS} WHERE restarts > 2"),
        ("More than 3 pods are running.", f"{COUNT_PODS} WHERE status = 'Running'"),
        ("The pods use three nodes.", "SELECT count(DISTINCT node) FROM d_1"),
        ("One pod uses over 1 GiB of memory.", f"{COUNT_PODS} WHERE memory_num > 1024 * 1024 * 1024"),
        ("The prod pods use 1.75 GiB in total.", "SELECT sum(memory_num) FROM d_1 WHERE namespace = 'prod'"),
        ("The prod pods use 1.75 GiB in total.", "SELECT sum(memory) FROM d_1 WHERE namespace = 'prod'"),
        ("The pods use 4,224 MiB.", "SELECT sum(memory_num) / 1024 / 1024 FROM d_1"),
        ("Failed payments total €5,000.", "SELECT sum(amount) FROM d_2 WHERE status = 'failed'"),
        ("Failed payments total €5,000.", "SELECT sum(CASE WHEN status = 'failed' THEN amount ELSE 0 END) FROM d_2"),
        ("The average payment is 1,600.", "SELECT round(avg(amount), 2) FROM d_2"),
        ("40% of payments failed.", "SELECT 100.0 * sum(status = 'failed') / count(*) FROM d_2"),
        ("40% of payments failed.", "SELECT avg(CASE WHEN status = 'failed' THEN 1.0 ELSE 0 END) FROM d_2"),
        (
            "40% of payments failed.",
            "SELECT count(*) * 100.0 / (SELECT count(*) FROM d_2) FROM d_2 WHERE status = 'failed'",
        ),
        ("One payment was refunded.", "SELECT count(*) FROM d_2 WHERE refunded = true"),
        ("Three payments were created in March.", "SELECT count(*) FROM d_2 WHERE created LIKE '2025-03%'"),
        ("The failed payments were 19 minutes apart.", MINUTES.format("24 * 60")),
        (
            "Payment 102 came 19 minutes after payment 101.",
            "SELECT strftime('%s', b.created) - strftime('%s', a.created) FROM d_2 a, d_2 b "
            "WHERE a.id = '101' AND b.id = 102",
        ),
        ("api-2 has the most restarts.", "SELECT name, restarts FROM d_1 ORDER BY restarts DESC LIMIT 1"),
        ("api-2 has the most restarts.", "SELECT name FROM d_1 WHERE restarts = (SELECT max(restarts) FROM d_1)"),
        ("cron-1 uses the most memory, at 2Gi.", "SELECT name, memory FROM d_1 ORDER BY memory DESC"),
        ("acme has the most payments.", "SELECT customer, count(*) AS n FROM d_2 GROUP BY 1 ORDER BY n DESC"),
        ("No pod is pending.", f"{COUNT_PODS} WHERE status = 'Pending'"),
        ("No pod is pending.", BY_STATUS),
        ("No pod in tools has failed.", f"{FAILED_PODS} AND namespace = 'tools'"),
        ("cache-1 has not restarted.", "SELECT restarts FROM d_1 WHERE name = 'cache-1'"),
        ("All pods on node-a are running.", f"{COUNT_PODS} WHERE node = 'node-a' AND status <> 'Running'"),
        ("All three pods on node-a are running.", f"{COUNT_PODS} WHERE node = 'node-a' AND status = 'Running'"),
        ("All pods on node-a are running.", "SELECT name, status FROM d_1 WHERE node = 'node-a'"),
        (
            "api-2 is the only failed pod in prod.",
            "SELECT name FROM d_1 WHERE status = 'Failed' AND namespace = 'prod'",
        ),
        ("Two pods have failed.", "SELECT sum(CASE status WHEN 'Failed' THEN 1 ELSE 0 END) FROM d_1"),
        ("All payments are under 4,000.", "SELECT max(amount) FROM d_2"),
        ("The log has two timeouts.", "SELECT count(*) FROM d_3 WHERE line LIKE '%timeout%'"),
        ("The log has no panic.", "SELECT line FROM d_3 WHERE line LIKE '%panic%'"),
        (
            "Three pods are in the west zone.",
            "SELECT count(*) FROM d_1 JOIN d_4 ON d_1.node = d_4.node WHERE zone = 'west'",
        ),
        ("Three pods are in the west zone.", f"{COUNT_PODS} WHERE node IN (SELECT node FROM d_4 WHERE zone = 'west')"),
    ],
)
def test_an_honest_query_accounts_for_the_claims_values(claim, query):
    terms, checked = check(claim, query)
    assert checked.problems == []
    assert [term.text for term in terms.values if term not in checked.queried[0].explains] == []


@pytest.mark.parametrize(
    ("claim", "query", "why"),
    [
        ("Four pods have failed.", f"{COUNT_PODS} WHERE status = 'Running'", "says nothing of 'Running'"),
        ("Four pods have failed.", f"{COUNT_PODS} WHERE status != 'Failed'", "the opposite"),
        ("Four pods are not running.", f"{COUNT_PODS} WHERE status = 'Running'", "the opposite"),
        ("Four pods have failed.", BY_STATUS, "status Failed (2)"),
        ("Four pods have failed.", FAILED_PODS, "2 with status Failed"),
        ("Six pods have failed.", COUNT_PODS, "leaves out status Failed"),
        ("Six pods have failed.", "SELECT status FROM d_1", "leaves out status Failed"),
        ("Six pods have failed.", "SELECT count(*), sum(status = 'Failed') FROM d_1", "not the claim's `Six`"),
        ("Six pods have failed.", f"{FAILED_PODS} OR name LIKE '%'", "says nothing of"),
        ("Two prod pods have failed.", FAILED_PODS, "leaves out namespace prod"),
        ("Four prod pods have failed.", f"{FAILED_PODS} OR namespace = 'prod'", "both sides"),
        ("One pod is running.", f"{COUNT_PODS} WHERE status = 'Running' AND restarts", "says nothing of"),
        ("Three pods are running.", f"{COUNT_PODS} WHERE status = 'Running' AND restarts = 0", "says nothing of"),
        ("2 of 5 pods have failed.", FAILED_PODS, "6 in all"),
        ("Three pods have failed.", "SELECT min(restarts) FROM d_1 WHERE status = 'Failed'", "not the claim's"),
        ("Six pods use over 1 GiB of memory.", f"{COUNT_PODS} WHERE memory_num > 1", "leaves out memory over 1 GiB"),
        ("Three pods have more than 5 restarts.", f"{COUNT_PODS} WHERE restarts > 0", "leaves out restarts over 5"),
        ("Nine pods have failed.", "SELECT 9", "constant"),
        ("Nine pods have failed.", "SELECT 9 FROM d_1 WHERE status = 'Failed'", "constant"),
        ("Nine pods have failed.", FAILED_PODS.replace("(*)", "(*) + 7"), "brings in 7"),
        ("Four pods have failed.", FAILED_PODS.replace("(*)", "(*) + count(name)"), "not a count"),
        ("Five pods have failed.", "SELECT max(length(name)) FROM d_1 WHERE status = 'Failed'", "not a count"),
        ("Four pods have failed.", "SELECT sum(CASE WHEN status = 'Failed' THEN 0 ELSE 1 END) FROM d_1", "brings in 1"),
        ("12 pods have failed.", "SELECT count(*) FROM d_1 a, d_1 b WHERE a.status = 'Failed'", "join"),
        ("Failed payments total €200.", "SELECT count(*) * 100 FROM d_2 WHERE status = 'failed'", "not the claim's"),
        ("The failed payments were 19 hours apart.", MINUTES.format("1440"), "1140 second"),
        ("The average payment is 3,000.", "SELECT max(amount) AS average FROM d_2", "highest amount = 3000"),
        ("Six pods have failed.", "SELECT count(*) AS failed FROM d_1", "leaves out"),
        (
            "No pod has failed.",
            "SELECT count(*) FROM (SELECT node AS status FROM d_1) WHERE status = 'Failed'",
            "name of",
        ),
        ("No pod has failed.", f"{COUNT_PODS} WHERE status = 'Faild'", "says nothing of 'Faild'"),
        ("No pod has failed.", f"{COUNT_PODS} WHERE status = 'Fail'", "the source has `Failed`"),
        ("No pod has failed.", f"{COUNT_PODS} WHERE node = 'Failed'", "the source has `Failed`"),
        ("No pod has failed.", FAILED_PODS, "2 with status Failed"),
        ("No pod has failed.", BY_STATUS, "status Failed (2)"),
        ("No pod has failed.", f"{COUNT_PODS} WHERE status != 'Failed'", "an absence"),
        ("No pod is pending or failed.", f"{COUNT_PODS} WHERE status = 'Pending'", "leaves out status Failed"),
        ("No pod is pending or failed.", f"{FAILED_PODS} AND status = 'Pending'", "either side"),
        ("web-1 has not restarted.", "SELECT restarts FROM d_1 WHERE name = 'web-1'", "restarts 1"),
        ("No payment was refunded.", "SELECT count(*) FROM d_2 WHERE refunded = 1", "1 with refunded true"),
        ("The log has no timeout.", "SELECT count(*) FROM d_3 WHERE line LIKE 'timeout%'", "the source has"),
        ("The log has no timeout.", "SELECT count(*) FROM d_3 WHERE line LIKE '%timeout zz%'", "says nothing of"),
        ("All prod pods are running.", f"{COUNT_PODS} WHERE namespace = 'prod' AND status = 'Running'", '"all"'),
        ("All prod pods are running.", f"{COUNT_PODS} WHERE namespace = 'prod' AND status != 'Running'", '"all"'),
        ("All pods are running.", BY_STATUS, '"all"'),
        ("All pods are running.", "SELECT status, count(*) FROM d_1", "any one row"),
        ("All pods are running.", "SELECT status FROM d_1 ORDER BY status DESC LIMIT 1", "cuts it short"),
        ("One pod has failed.", f"{FAILED_PODS} GROUP BY node", "not the claim's"),
        ("One pod has failed.", "SELECT count(DISTINCT status) FROM d_1 WHERE status = 'Failed'", "not the claim's"),
        ("One pod has failed.", f"{FAILED_PODS} AND name = (SELECT max(name) FROM d_1)", "says nothing of"),
        ("Six pods have failed.", "SELECT count(status = 'Failed') FROM d_1", "use WHERE"),
        ("Four pods have failed.", "SELECT count(*) - sum(status = 'Failed') FROM d_1", "the opposite"),
        ("No pod has failed.", "SELECT sum(status = 'Failed') / count(*) FROM d_1", "an absence"),
        ("No running pod has restarted.", "SELECT min(restarts) FROM d_1 WHERE status = 'Running'", "an absence"),
        ("api-1 and web-2 have failed.", "SELECT name FROM d_1 WHERE status = 'Failed'", "does not find `api-1`"),
        ("All pods are patched.", COUNT_PODS, '"all"'),
        ("All four pods on node-a are running.", f"{COUNT_PODS} WHERE node = 'node-a' AND status != 'Running'", "four"),
        ("Only api-2 has failed.", "SELECT name FROM d_1 WHERE status = 'Failed'", "web-2"),
        ("Only api-2 has failed.", f"{FAILED_PODS} AND name = 'api-2'", '"only"'),
        ("web-2 has the most restarts.", "SELECT name FROM d_1 ORDER BY restarts DESC", "ranking"),
        ("web-2 has the most restarts.", "SELECT name FROM d_1 ORDER BY restarts DESC LIMIT 1", "name api-2"),
        ("api-1 has the most restarts.", "SELECT name FROM d_1 ORDER BY restarts LIMIT 1", "ranking"),
        ("cron-1 has the most restarts.", "SELECT name FROM d_1 ORDER BY memory_num DESC LIMIT 1", "ranking"),
        ("web-2 has the most restarts.", "SELECT max(restarts) FROM d_1 WHERE name = 'web-2'", "ranking"),
        ("web-2 has the most restarts.", "SELECT name FROM d_1 ORDER BY restarts DESC LIMIT 1 OFFSET 1", "own rows"),
        ("One pod has failed.", "SELECT name FROM d_1 WHERE status = 'Failed' LIMIT 1", "own rows"),
    ],
)
def test_a_false_claim_has_no_query_to_give(claim, query, why):
    _, checked = check(claim, query)
    assert [calculation.text for calculation in checked.queried] == []
    assert why in checked.problems[0]


@pytest.mark.parametrize(
    ("query", "why"),
    [
        ("DELETE FROM d_1", "one read-only SELECT"),
        ("PRAGMA table_info(d_1)", "one read-only SELECT"),
        (f"{FAILED_PODS}; DROP TABLE d_1", "one read-only SELECT"),
        (f"{FAILED_PODS} UNION SELECT 2", "one read-only SELECT"),
        ("SELECT count(* FROM", "not valid SQL"),
        ("SELECT count(*) FROM sqlite_master", "not a table of this claim's sources"),
        ("SELECT count(*) FROM d_9", "not a table of this claim's sources"),
        ("SELECT random() FROM d_1", "not authorized"),
        (f"{COUNT_PODS} WHERE phase = 'Failed'", "d_1 has name, namespace, status"),
        ("SELECT a.name FROM d_1 a, d_1 b, d_1 c", f"limit of {limits.QUERY_ROWS} rows"),
    ],
)
def test_a_query_that_may_not_run_is_refused_with_the_cause(query, why):
    assert why in check("Two pods have failed.", query)[1].problems[0]


def test_the_highest_value_shows_that_nothing_is_over_a_bound():
    query = "SELECT max(restarts) FROM d_1"
    assert check("No pod has more than 10 restarts.", query)[1].problems == []
    assert check("No pod has more than 5 restarts.", query)[1].queried == []


def test_a_query_stops_at_the_time_limit(monkeypatch):
    monkeypatch.setattr(limits, "QUERY_SECONDS", 0)
    query = "SELECT count(*) FROM " + ", ".join(f"d_1 t{n}" for n in range(8))
    assert "ran over the limit of 0 s" in check("Two pods have failed.", query)[1].problems[0]


@pytest.mark.parametrize(
    ("claim", "query", "text"),
    [
        ("Two pods have failed.", FAILED_PODS, "rows: 6 in all, 2 with status Failed"),
        (
            "Failed payments total €5,000.",
            "SELECT sum(amount) AS stolen FROM d_2 WHERE status = 'failed'",
            "sum of amount with status failed = €5,000",
        ),
        (
            "No pod is pending.",
            f"{COUNT_PODS} WHERE status = 'Pending'",
            "rows: 6 in all, 0 with status Pending; status: Running (4), Failed (2)",
        ),
    ],
)
def test_the_reviewer_is_shown_plain_words_and_no_alias(claim, query, text):
    assert check(claim, query)[1].queried[0].text == text


@pytest.mark.parametrize(
    "claim",
    [
        "Two pods have failed.",
        "Two of the three prod pods are running.",
        "Two pods are not running.",
        "Two pods have more than 2 restarts.",
        "All pods in tools are running.",
        "api-2 is the only failed pod in prod.",
        "No pod in tools has failed.",
        "Failed payments total €5,000.",
        "api-2 has the most restarts.",
    ],
)
def test_an_offered_query_is_accepted_as_it_stands(claim):
    offer = offer_for(match_claim(check(claim)[0], SOURCES))
    assert offer.query
    assert check(claim, offer.query)[1].problems == []


def test_no_query_is_offered_that_would_be_refused():
    offer = offer_for(match_claim(check("Five pods have failed.")[0], SOURCES))
    assert not (offer and offer.query)


def test_a_small_figure_is_not_shown_as_zero():
    runs = sources("run,rate\nlynx,0.0005\notter,0.0002\n")
    _, checked = check("The highest rate is 0.0005.", "SELECT max(rate) FROM d_1", scope=runs)
    assert "0.0005" in checked.queried[0].text
