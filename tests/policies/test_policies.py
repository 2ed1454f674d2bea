"""The packs, a user's file, ageing, and the score."""

import re
from dataclasses import replace
from datetime import UTC, datetime, timedelta

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from scripted_reviewers import NO_MODEL
from writegate_policies import (
    PACKS,
    Finding,
    Kind,
    Observation,
    Outcome,
    PolicyError,
    Provenance,
    class_at,
    judge,
    load_pack,
    parse_policy,
)
from writegate_tools.errors import InvalidInput

DEFAULT = load_pack("default")
LIVE, REFERENCE, RECORDED, MEMORY, _ = Provenance
NOON = datetime(2025, 3, 1, 12, tzinfo=UTC)


def supported(*classes, kind=Kind.FACT, text="a claim", **more):
    return Finding(text, kind, Outcome.SUPPORTED, classes, **more)


def guess(text="a guess", outcome=Outcome.UNSUPPORTED, **more):
    return Finding(text, Kind.FACT, outcome, guess=True, **more)


def padding(count):
    return [supported(LIVE, text=f"truth {number}") for number in range(count)]


def verdict(finding, surface, policy=DEFAULT):
    return judge([finding], surface, policy).judgements[0].verdict


@pytest.mark.parametrize(
    ("kind", "about_now", "surface", "enough"),
    [
        (Kind.STATE, True, "scratch", {LIVE, REFERENCE, RECORDED}),
        (Kind.STATE, True, "ticket", {LIVE}),
        (Kind.COUNT, True, "chat", {LIVE}),
        (Kind.COUNT, False, "change", {LIVE, REFERENCE, RECORDED}),
        (Kind.TIMELINE, False, "incident_record", {LIVE, REFERENCE, RECORDED}),
        (Kind.DEFINITION, False, "pull_request", {REFERENCE}),
        (Kind.ROOT_CAUSE, False, "commit", {LIVE, REFERENCE, RECORDED}),
        (Kind.ROOT_CAUSE, False, "incident_record", {LIVE, REFERENCE}),
        (Kind.RECOMMENDATION, False, "runbook", {REFERENCE}),
    ],
)
def test_a_claim_needs_the_classes_of_its_bar_and_rag_takes_any_but_memory(kind, about_now, surface, enough):
    def passing(policy):
        findings = {c: supported(c, kind=kind, about_now=about_now) for c in (LIVE, REFERENCE, RECORDED, MEMORY)}
        return {c for c, finding in findings.items() if verdict(finding, surface, policy) == "supported"}

    assert passing(DEFAULT) == enough
    assert passing(load_pack("rag")) == {LIVE, REFERENCE, RECORDED}


def test_a_reference_may_supply_the_limit_for_a_live_reading_but_a_recording_may_not():
    assert verdict(supported(LIVE, REFERENCE, kind=Kind.STATE), "ticket") == "supported"
    assert verdict(supported(LIVE, RECORDED, kind=Kind.STATE), "ticket") == "weak"


def test_credits_stop_at_the_cap_on_a_line_of_their_own():
    ruling = judge(padding(7), "ticket", DEFAULT)
    assert (ruling.score, ruling.score_lines[-1].label, ruling.score_lines[-1].points) == (
        100,
        "credits stop at +30",
        -12,
    )


def test_a_repeated_claim_moves_the_score_once():
    findings = [supported(LIVE, text="Lag is 7 s."), supported(LIVE, text="lag  is 7 s")]
    assert judge(findings, "ticket", DEFAULT).score == 76


def test_grounded_claims_pay_for_guesses():
    guesses = [guess(f"guess {number}") for number in range(4)]
    assert judge(guesses[:3], "ticket", DEFAULT).decision == "allow"
    assert judge(guesses, "ticket", DEFAULT).decision == "block"
    assert judge([*guesses, *padding(1)], "ticket", DEFAULT).decision == "allow"
    assert judge(guesses, "scratch", DEFAULT).score == 70


def test_guesses_are_refused_on_a_record_and_under_strict():
    assert verdict(guess(), "runbook") == verdict(guess(), "ticket", load_pack("strict")) == "unsupported"


def test_a_named_heading_admits_guesses_to_a_record():
    policy = parse_policy('[stakes.record]\nguess_headings = ["Open questions"]', "mine")
    assert verdict(guess(headings=("Incident", "open questions:")), "runbook", policy) == "guess"
    assert verdict(guess(headings=("Cause",)), "runbook", policy) == "unsupported"


@pytest.mark.parametrize("outcome", [Outcome.CONTRADICTED, Outcome.UNKNOWN_TAG])
def test_a_label_does_not_excuse_a_contradiction_or_an_unknown_tag(outcome):
    assert judge([guess(outcome=outcome), *padding(9)], "scratch", DEFAULT).decision == "block"


@pytest.mark.parametrize("outcome", [Outcome.UNSURE, Outcome.FAILED])
def test_a_check_that_was_not_made_is_unverified(outcome):
    assert judge([Finding("x", Kind.FACT, outcome), *padding(9)], "ticket", DEFAULT).decision == "unverified"


@pytest.mark.parametrize(
    ("provenance", "age", "about_now", "in_task", "expected"),
    [
        (LIVE, 300, True, True, LIVE),
        (LIVE, 301, True, True, RECORDED),
        (LIVE, 9000, False, True, LIVE),
        (LIVE, 0, True, False, MEMORY),
        (REFERENCE, 10**8, True, False, REFERENCE),
    ],
)
def test_a_reading_ages_only_for_claims_about_now(provenance, age, about_now, in_task, expected):
    observation = Observation(provenance, "", NOON, in_task=in_task)
    assert class_at(observation, DEFAULT, NOON + timedelta(seconds=age), about_now) is expected


def test_the_shortest_matching_freshness_applies():
    policy = parse_policy('[freshness.by_origin]\n"kubectl *" = 900\n"* top *" = 30', "mine")
    origins = ("kubectl get pods", "kubectl top pods", "date")
    classes = [class_at(Observation(LIVE, o, NOON), policy, NOON + timedelta(seconds=600), True) for o in origins]
    assert classes == [LIVE, RECORDED, RECORDED]


def test_strict_trusts_only_what_was_captured():
    strict = load_pack("strict")
    assert [class_at(Observation(LIVE, "", NOON, d), strict, NOON, True) for d in (True, False)] == [MEMORY, LIVE]


def test_a_users_file_changes_only_what_it_names(agent_with, tmp_path):
    path = tmp_path / "team.toml"
    path.write_text('extends = "strict"\n[surfaces]\nwiki = "record"\n[stakes.record]\nthreshold = 75')
    author = agent_with(policy=str(path), model_dir=NO_MODEL)
    assert [author.verify("Thanks!", surface).threshold for surface in ("wiki", "ticket")] == [75, 55]
    assert author.runtime.policy.declared_at_best is MEMORY


def test_a_bad_file_stops_the_start_and_is_named(agent_with, tmp_path):
    path = tmp_path / "team.toml"
    path.write_text("treshold = 3")
    with pytest.raises(InvalidInput, match=r"team\.toml.*`treshold`: unknown key"):
        agent_with(policy=str(path))


@pytest.mark.parametrize(
    ("text", "named"),
    [
        ("[score", "not valid TOML"),
        ('extends = "lax"', "`extends`: unknown pack `lax`; the packs are default, strict, rag"),
        ("format = 2", "`format`"),
        ('[surfaces]\nwiki = "high"', "`surfaces.wiki`"),
        ("[freshness]\nseconds = 0", "`freshness.seconds`"),
        ('[stakes.shared]\nthreshold = "55"', "`stakes.shared.threshold`"),
        ("[stakes.shared]\nthreshold = 101", "`stakes.shared.threshold` is above 100"),
        ("[stakes.shared]\nguess_points = 5", "`stakes.shared.guess_points`"),
        ("[stakes.shared.bars]\nstate = []", "`stakes.shared.bars.state`"),
        ('[stakes.shared.bars]\nfact = ["knowledge"]', "`stakes.shared.bars.fact.0`"),
        ("[score]\nweak = -55", "true padding could lift a bad claim"),
        ("[score]\ncredit_cap = 35", "true padding could lift a bad claim"),
        ("[stakes.record]\nthreshold = 40", "`stakes.record.threshold` (40)"),
    ],
)
def test_an_unusable_policy_names_the_key(text, named):
    with pytest.raises(PolicyError, match=re.escape(named)):
        parse_policy(text, "mine")


FINDINGS = st.builds(
    Finding,
    st.sampled_from("abcdefghijkl"),
    st.sampled_from(Kind),
    st.sampled_from([*Outcome, *[Outcome.SUPPORTED] * 8]),
    st.lists(st.sampled_from([LIVE, REFERENCE, RECORDED, MEMORY]), max_size=2).map(tuple),
    st.booleans(),
    st.booleans(),
)
POLICIES = st.sampled_from([load_pack(name) for name in PACKS])
SURFACES = st.sampled_from(list(DEFAULT.surfaces))
seeded = settings(derandomize=True, database=None, deadline=None)


@seeded
@given(st.lists(FINDINGS, max_size=12), SURFACES, POLICIES)
def test_the_score_is_the_start_plus_capped_credits_less_penalties(findings, surface, policy):
    ruling = judge(findings, surface, policy)
    deltas = [judgement.delta for judgement in ruling.judgements]
    assert ruling.score == 70 + min(sum(d for d in deltas if d > 0), 30) + sum(d for d in deltas if d < 0)


@seeded
@given(FINDINGS, st.integers(0, 30), SURFACES, POLICIES)
def test_true_padding_does_not_lift_a_blocking_claim(finding, count, surface, policy):
    alone = judge([finding], surface, policy)
    padded = judge([*padding(count), finding], surface, policy)
    assert (padded.decision == "allow") == (not alone.judgements[0].blocking)


@seeded
@given(st.lists(FINDINGS, max_size=12), SURFACES, POLICIES)
def test_neither_order_nor_repetition_changes_the_ruling(findings, surface, policy):
    rulings = [judge(order, surface, policy) for order in (findings, findings[::-1], findings * 2)]
    assert len({(ruling.score, ruling.decision) for ruling in rulings}) == 1


@seeded
@given(st.lists(FINDINGS, max_size=6), POLICIES)
def test_higher_stakes_never_turn_a_refusal_into_allow(findings, policy):
    allowed = [judge(findings, surface, policy).decision == "allow" for surface in ("scratch", "ticket", "runbook")]
    assert allowed == sorted(allowed, reverse=True)


SOURCES = st.builds(
    Observation, st.sampled_from([LIVE, REFERENCE, RECORDED, MEMORY]), st.just(""), st.just(NOON), st.booleans()
)


@settings(seeded, max_examples=300)
@given(st.lists(st.tuples(FINDINGS, st.lists(SOURCES, min_size=1, max_size=2)), max_size=3), SURFACES, POLICIES)
def test_ageing_never_turns_a_refusal_into_allow(claims, surface, policy):
    def allowed_after(seconds):
        now = NOON + timedelta(seconds=seconds)
        findings = [
            replace(finding, classes=tuple(class_at(source, policy, now, finding.about_now) for source in sources))
            for finding, sources in claims
        ]
        return judge(findings, surface, policy).decision == "allow"

    allowed = [allowed_after(seconds) for seconds in (0, 300, 301, 10**6)]
    assert allowed == sorted(allowed, reverse=True)
