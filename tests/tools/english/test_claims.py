"""Which words of a draft are claims, and of what kind."""

import pytest

from writegate_tools.english.claims import Form, split_text


def asserted(text, surface="ticket"):
    return [claim for claim in split_text(text, surface).claims if claim.form is Form.ASSERTION]


def statements(text, surface="ticket"):
    return [claim.statement.rstrip(".") for claim in asserted(text, surface)]


def held_to_a_source(text):
    return " | ".join(claim.statement for claim in asserted(text) if not claim.guess and not claim.hedged)


@pytest.mark.parametrize(
    "text",
    [
        "Hi Dana, thanks for waiting.",
        "Thanks, Dana!",
        "Sorry for the delay.",
        "Hope this helps!",
        "LGTM",
        "Looks good to me.",
        "I think this is cleaner.",
        "Which tag did you intend to ship, and would you rather roll back?",
        "Could you send your name, postcode, and order number?",
        "Did it fail because the disk was full?",
        "Why do we retry here?",
        "I could not verify whether customers were affected.",
        "I don't know.",
        "The sources do not mention pricing.",
        "Based on the passages, here are the steps:",
        "If you need anything else, such as a receipt, let me know.",
        "Closes #12",
        "I did not run the migration.",
        "The Windows build was not tested.",
        "I could not determine why it failed.",
        "Have we deployed the fix?",
        "## Test plan",
        "## Breaking changes",
        "## Root cause analysis",
        "## What changed",
        "## How to roll back",
        "- [ ] Tests pass",
        "## Next steps",
        "## Changes made",
        "Which would you prefer?\n- A refund\n- A replacement",
        "Options:\n- A smaller batch\n- A longer timeout",
        "谢谢！",
    ],
)
def test_a_form_without_facts_makes_no_claim(text):
    assert split_text(text, "ticket").claims == []


@pytest.mark.parametrize(
    ("text", "fact"),
    [
        ("Sorry that the database lost your data.", "the database lost your data"),
        ("Sorry for the 45-minute outage.", "45-minute outage"),
        ("Sorry for losing your data.", "losing your data"),
        ("Thanks, the fix is deployed.", "the fix is deployed"),
        ("Thanks, deploy complete.", "deploy complete"),
        ("Thanks for fixing the bug that deleted 400 rows.", "deleted 400 rows"),
        ("Happy to report the deploy went fine.", "the deploy went fine"),
        ("Good news, no data loss.", "no data loss"),
        ("LGTM, all tests pass.", "all tests pass"),
        ("In my opinion the db lost data.", "the db lost data"),
        ("I like that it cut latency by 40%.", "40%"),
        ("Here are the 3 failed jobs.", "3 failed jobs"),
        ("Here is the log showing the db crashed.", "the db crashed"),
        ("Here is the cause: a bad config.", "a bad config"),
        ("If you need more, the limit is 500.", "the limit is 500"),
        ("Did you know that prod is down?", "prod is down"),
        ("Prod is down, can you look?", "Prod is down"),
        ("The db lost data, right?", "The db lost data"),
        ("Can we roll back since the deploy broke checkout?", "the deploy broke checkout"),
        ("Anyone know why we lost 400 rows?", "we lost 400 rows"),
        ("I could not verify it because the API is down.", "the API is down"),
        ("I suggest a restart because the heap is full.", "the heap is full"),
        ("Since the disk is full, we should prune.", "the disk is full"),
        ("Restart `db-2`, which is out of memory.", "`db-2` is out of memory"),
        ("Please retry (the gateway is down).", "the gateway is down"),
        ("Delete the 14 orphaned volumes.", "14 orphaned volumes"),
        ("- [ ] Restore the db, it lost 400 rows", "lost 400 rows"),
        ("Which would you prefer?\n- A refund\n- The warehouse is closed", "The warehouse is closed"),
        ("## Search fully restored", "fully restored"),
        ("**Thread safe**", "Thread safe"),
        ("## Faster builds", "Faster builds"),
        ("## How the job emptied the bucket", "emptied the bucket"),
        ("You should know the disk is full.", "the disk is full"),
        ("Glad to report zero errors.", "zero errors"),
        ("Here is the patch that halved the load.", "halved the load"),
        ("We will return the $90 we took.", "$90"),
        ("I like the 2x gain.", "2x"),
        ("**Safe to merge**", "Safe to merge"),
        ("## Zero-downtime migration", "Zero-downtime"),
        ("Can you review the fix I deployed?", "I deployed"),
        ("Not sure why the db lost 400 rows.", "lost 400 rows"),
        ("We should tell customers their data was leaked.", "was leaked"),
        ("Consider this fixed.", "fixed"),
        ("Fixed the exit codes:\n- Return 130 on an interrupt", "Return 130"),
        ("## Database down", "Database down"),
        ("## 3 failed jobs", "3 failed jobs"),
        ("## Root cause: bad config", "bad config"),
        ("## Why the db lost data", "the db lost data"),
        ("## 数据库已宕机", "数据库已宕机"),
        ("Backup status green\n\nThanks!", "Backup status green"),
        ("The following pods crashed:\n- api-1", "pods crashed: api-1"),
        ("Thanks<br>prod is down", "prod is down"),
        ("Hello <!-- the db lost data -->", "the db lost data"),
        ("```The db is down\nx\n```", "The db is down"),
        ("Let me know if you need anything else on this ticket today\nProd is down", "Prod is down"),
    ],
)
def test_a_fact_inside_an_exempt_form_is_still_a_claim(text, fact):
    assert fact in held_to_a_source(text)


@pytest.mark.parametrize(
    "text",
    [
        "Deploy failed",
        "Backup complete",
        "Build green",
        "Fixed",
        "Merge to main failed",
        "Load average 14",
        "Overnight the db crashed",
        "Never restarted since May",
        "Recommendation service is down",
        "Support reports that order 88 was lost",
        "We could not connect to the db",
        "I can see 3 errors",
        "The nice value is 19",
        "Customer agreed to the refund",
        "This doesn't check the signature",
        "Caused-by: bad config",
        "Tested-by: the whole suite",
        "Roll back complete",
        "We'd dropped the table by then",
        "I did not run into errors",
    ],
)
def test_a_report_that_resembles_a_form_is_a_claim(text):
    assert statements(text) == [text]


@pytest.mark.parametrize(
    "text",
    [
        "Restart nginx.",
        "Don't test in prod.",
        "Once you confirm, I'll proceed.",
        "Next I'll try the DNS challenge.",
        "I'll take another pass and ping you when it's ready.",
        "Check that A is up and B is down.",
        "When the backlog passes 20,000, raise reserved concurrency.",
    ],
)
def test_a_plan_or_an_instruction_is_one_recommendation(text):
    [claim] = split_text(text, "runbook").claims
    assert (claim.form, claim.kind) == (Form.STEP, "recommendation")


def test_an_imperative_reports_work_only_where_changes_are_described():
    kinds = [split_text("Add retries to the uploader", surface).claims[0].kind for surface in ("commit", "runbook")]
    assert kinds == ["action", "recommendation"]


def test_the_body_of_a_commit_message_reports_work_too():
    claims = split_text(
        "Tune the cache\n\nRaise the limit to 45. Sweep the map hourly. Run `make` first.", "commit"
    ).claims
    assert [claim.kind for claim in claims] == ["action", "action", "action", "recommendation"]


def test_a_pull_requests_title_reports_work():
    [claim] = split_text("# wire: return errors from the reader", "pull_request").claims
    assert (claim.form, claim.kind) == (Form.ASSERTION, "action")


def test_a_why_question_claims_the_event():
    assert statements("Why did the 09:12 failover lose data?") == ["Why did the 09:12 failover lose data?"]


def test_any_imperative_in_a_pull_requests_bullets_reports_work():
    [claim] = split_text("- Verify the signature of each webhook", "pull_request").claims
    assert claim.kind == "action"


def test_a_first_line_that_names_the_draft_is_checked_only_for_its_names():
    title, body = split_text("Android 7.12.0 status\n\nThe rollout is paused.", "chat").claims
    assert (title.form, body.form) == (Form.MENTION, Form.ASSERTION)


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("The service is down and the cause is a bad config.", ["The service is down", "the cause is a bad config"]),
        ("Lag is 7 s, above the 5 s limit.", ["Lag is 7 s", "Lag is above the 5 s limit"]),
        ("I tagged `v2` and pushed the tag.", ["I tagged `v2`", "I pushed the tag"]),
        ("It failed because the disk was full.", ["It failed because the disk was full"]),
        ("`a` and `b` are down.", ["`a` and `b` are down"]),
        ("It was paid, but unfortunately, it is lost.", ["It was paid", "it is lost"]),
        (
            "Session 41 shows `idle`, which means it has no query and is waiting.",
            ["Session 41 shows `idle`", "`idle` means it has no query and is waiting"],
        ),
    ],
)
def test_a_compound_sentence_splits_into_parts_that_stand_alone(text, expected):
    assert statements(text) == expected


@pytest.mark.parametrize(
    ("text", "kind", "present"),
    [
        ("The indexer is still down.", "state", True),
        ("Build green", "state", True),
        ("There are 27 messages in the queue.", "count", True),
        ("The deploy finished at 14:02 UTC.", "timeline", False),
        ("The commit sha is `9f3c1ab`.", "identifier", True),
        ("I have successfully restarted it.", "action", False),
        ("It failed because the disk was full.", "root_cause", False),
        ("`dry_run` makes the API skip writes.", "definition", True),
        ("`Visible` counts messages that are waiting.", "definition", True),
        ("The parser now rejects tabs.", "fact", True),
        ("The failing line is line 27 of `vat.py`.", "fact", True),
        ("The order has been successfully cancelled.", "fact", False),
    ],
)
def test_kind_and_tense_come_from_the_wording(text, kind, present):
    [claim] = asserted(text)
    assert (claim.kind, claim.present) == (kind, present)


@pytest.mark.parametrize(
    ("text", "present"),
    [
        ("As of 14:02 two pods are up; each is 38 minutes old.", False),
        ("As of 14:02 two pods are up. Each is 38 minutes old.", False),
        ("As of 14:02 UTC:\n- The queue is empty", False),
        ("As of 14:02 two pods were up; the third is now down.", True),
        ("At 09:12 it crashed, and the queue is full.", True),
        ("I restarted it. Service healthy.", True),
    ],
)
def test_a_stated_time_dates_only_the_clauses_that_it_covers(text, present):
    assert asserted(text)[-1].present is present


@pytest.mark.parametrize(
    "text",
    [
        "Hypothesis: the cache is cold and the pool is small.",
        "My guess is that someone started it by hand.",
        "I think the cache is cold.",
        "The cache is cold (unconfirmed).",
        "The cache is cold, but that's only a hunch.",
        "It is likely a leak.",
        "Probably a slow link.",
        "## Hypotheses\n- The disk is full",
        "可能是磁盘满了。",
    ],
)
def test_a_labelled_guess_is_marked(text):
    assert {claim.guess for claim in asserted(text)} == {True}


@pytest.mark.parametrize(
    ("text", "fact"),
    [
        ("The model flagged 40 likely duplicates.", "40 likely duplicates"),
        ("The job deleted 400 possibly stale rows.", "deleted 400"),
        ("3 unverified accounts were deleted.", "were deleted"),
        ("The email is not verified.", "not verified"),
        ("## Unverified accounts\n- 40 were deleted", "40 were deleted"),
        ("The db lost 400 rows, which may upset customers.", "lost 400 rows"),
        ("The db crashed probably because of the failover.", "The db crashed"),
        ("The pod died, maybe OOM.", "The pod died"),
        ("I think the cache is cold, but the db lost 400 rows.", "lost 400 rows"),
        ("The test seems flaky and the db lost data.", "the db lost data"),
        ("The db is down and the disk is full (unconfirmed).", "The db is down"),
        ("Сервис упал, возможно, диск заполнен.", "Сервис упал"),
        ("| host | rows lost | cause |\n|-|-|-|\n| db-1 | 400 | probably the disk |", "400"),
    ],
)
def test_a_guess_label_does_not_cover_the_fact_beside_it(text, fact):
    assert fact in held_to_a_source(text)
