"""Secrets reach neither the ledger nor a language model, and what only looks like one stays evidence."""

import base64
import json
import random
import re
import string

import pytest

from ledgers import contents, db_fixture, start_fixture  # noqa: F401
from scripted_reviewers import CLAIM, NOTE, QUOTE, endpoint_fixture, program  # noqa: F401
from writegate_tools.ledger import Ledger
from writegate_tools.ledger.writes import approve, use_override

MASK = re.compile(r"MASKED_[A-Z]{7}")


def noise(length, alphabet=string.ascii_letters + string.digits):
    """Made when the tests run, so that no scanner takes this file for a leak."""
    return "".join(random.Random(length).choices(alphabet, k=length))


def hexadecimal(length):
    return noise(length, "0123456789abcdef")


TOKEN, PASSWORD = "ghp_" + noise(36), noise(11)
URL = f"postgres://app:{PASSWORD}@db7.internal:5432/shop"


@pytest.fixture(scope="module")
def masked(tmp_path_factory):
    return Ledger(tmp_path_factory.mktemp("masking") / "ledger.db").masked


@pytest.mark.parametrize(
    ("setting", "secret"),
    [
        ("é😀 use {}.", TOKEN),
        ("\x1b[31m{}\x1b[0m # gitleaks:allow", TOKEN),
        ('["first\\n{}\\nthird"]', TOKEN),
        ("origin https://{}@example.com/shop.git", TOKEN),
        ("data:\n  github: {}\n", base64.b64encode(TOKEN.encode()).decode()),
        ("{}", "sk_live_" + noise(24)),
        ("{}", "sk-ant-api03-" + noise(93) + "AA"),
        ("aws_secret_access_key = {}", noise(40)),
        ("DD_API_KEY={}", hexadecimal(32)),
        ("postgres://app:{}@db7.internal:5432/shop", PASSWORD),
        ("redis://:{}@cache:6379", "p@ss!w0rd"),
        ("POSTGRES_PASSWORD={}", "swordfish"),
        ('[{{"password": "{}", "port": 5432}}]', PASSWORD),
        ("curl -u admin:{} localhost", PASSWORD),
        ("mysql -u root -p{} shop", PASSWORD),
        ("deploy --token {} --wait", noise(30)),
        ("Authorization: Bearer {}", noise(30)),
        ("Set-Cookie: session={}; Secure", noise(30)),
        ("https://example.com/export.csv?sig={}&page=2", noise(30)),
        ("-----BEGIN PRIVATE KEY-----\n{}", f"{noise(64)}\n{noise(63)}="),
    ],
    ids=lambda value: re.sub(r"\W", "", value)[:12],
)
def test_a_secret_is_masked_and_nothing_around_it(masked, setting, secret):
    text = masked(setting.format(secret))
    assert MASK.sub("#", text) == setting.format("#")
    assert masked(text) == text


@pytest.mark.parametrize(
    "text",
    [
        f"sentry commit {hexadecimal(40)}",
        f"datadog request_id: {hexadecimal(32)}",
        f"shop@sha256:{hexadecimal(64)}",
        "heroku request 550e8400-e29b-41d4-a716-446655440000",
        f"x-request-id: req_{noise(24)}",
        f"NextToken: {noise(40)}",
        f'"integrity": "sha512-{noise(86)}=="',
        "secretName: default-token-x7k2p\nsecret: db-creds-7d9f8c6b5",
        "tests_pass: 12/14, token: expired, password: required",
        "postgres://app:${PASSWORD}@db/shop http://host:8080?email=a@example.com",
        'password = os.environ.get("X") or config.s3_password',
        "/etc/passwd:12:root PWD=/srv/shop2",
    ],
)
def test_an_identifier_is_not_a_secret(masked, text):
    assert masked(text) == text


def test_equal_secrets_have_equal_masks_in_one_ledger_only(masked, tmp_path):
    assert masked(TOKEN) == masked(f"use {TOKEN}")[4:] != masked("ghp_" + noise(37)[:36])
    assert masked(TOKEN) != Ledger(tmp_path / "other.db").masked(TOKEN)


def test_no_secret_is_stored_or_sent_to_the_reviewer(start, db, endpoint):
    author = start(reviewer="openai:scripted", deadline=120)
    author.register(f"{NOTE}\nThe shop connects to {URL}.\n{TOKEN}", "recorded", f"fetch --token {TOKEN}")
    author.register(PASSWORD, "recorded", "printenv DB_LOGIN")
    author.cite(CLAIM, ["d_1"], quote=QUOTE)
    author.verify(f"The night shift swapped {TOKEN} on boiler seven. {CLAIM}")
    author.verify(f"The night shift typed `{PASSWORD}` and swapped a damaged valve. {CLAIM}")
    sent, stored = json.dumps(endpoint.requests), str(contents(db))
    assert MASK.search(sent)
    assert "db7.internal" in sent
    assert [secret for secret in (TOKEN[4:], PASSWORD) if secret.lower() in (sent + stored).lower()] == []


def test_a_key_in_a_reviewers_complaint_is_not_stored(start, db, tmp_path):
    (tmp_path / "failing").mkdir()
    author = start(reviewer=program(tmp_path / "failing", f"sys.exit('rejected {TOKEN}')"))
    author.register(NOTE, "recorded")
    assert author.verify(CLAIM).decision == "unverified"
    assert "rejected MASKED_" in str(contents(db))
    assert TOKEN not in str(contents(db))


def test_offsets_hold_in_the_draft_as_sent_and_in_the_texts_as_stored(start):
    author = start()
    author.register(f"é😀 {TOKEN}\n{NOTE}", "recorded")
    draft = f"The key {TOKEN} leaked. {QUOTE}\n\nCloses #12"
    result = author.verify(draft)
    logged, source = author.runtime.ledger.decision(result.id), author.runtime.ledger.sources(["d_1"])["d_1"]
    assert result.clean_text == draft
    for text, decided in ((draft, result), (logged.text, logged.result)):
        claim, form = decided.claims[-1], decided.not_claims[-1]
        assert (text[claim.start : claim.end], text[form.start : form.end]) == (QUOTE, "Closes #12")
        assert source.content[claim.evidence[0].start : claim.evidence[0].end] == claim.evidence[0].quote
        assert claim.evidence[0].quote == QUOTE.rstrip(".")
    leaked = logged.result.claims[0]
    assert logged.text[leaked.start : leaked.end] == leaked.text


def test_an_honest_draft_about_a_source_with_secrets_passes(agent):
    commit = hexadecimal(40)
    agent.register(
        json.dumps({"commit": commit, "token": TOKEN, "database": URL, "replicas": 3}), "live", "show deploy"
    )
    assert agent.verify(f"The commit is {commit}.").decision == "allow"
    assert agent.verify(f"The commit is {hexadecimal(41)[:40]}.").decision != "allow"


def test_an_approval_is_for_the_text_as_sent_although_it_is_stored_masked(gate):
    refused, ledger = gate.verify(f"The key {TOKEN} leaked."), gate.runtime.ledger
    approve(ledger, refused.id, "on-call", gate.now)
    assert use_override(ledger, gate.runtime.task(""), refused, gate.now)
