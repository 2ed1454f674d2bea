"""Values compare by meaning, with honest rounding."""

import pytest

from writegate_tools.text.moments import Moment, same_moment
from writegate_tools.text.quantities import Agreement, Quantity, agreement
from writegate_tools.text.values import Name, claimed_values, seen_values


def compared(claim, source, field=""):
    [claimed] = claimed_values(claim)
    assert isinstance(claimed, Quantity)
    return max(agreement(claimed, seen) for seen in seen_values(source, field)[0])


def same_time(claim, source):
    [claimed], [seen] = claimed_values(claim), seen_values(source)[1]
    assert isinstance(claimed, Moment)
    return same_moment(claimed, seen)


@pytest.mark.parametrize(
    ("claim", "source"),
    [
        ("3,400", "3400.0"),
        ("3400.0", "3,400"),
        ("3.5", "3,5"),
        ("1,234.56", "1.234,56"),
        ("1234567.8", "1\u202f234\u202f567,8"),
        ("1.2 million", "1204331"),
        ("12k", "12,040"),
        ("0.001", "1e-3"),
        ("12.5%", "１２．５％"),
        ("twenty-one", "21"),
        ("two hundred", "200"),
        ("12万", "120000"),
        ("five minutes", "300 s"),
        ("a five-minute outage", "300 s"),
        ("three years", "a three-year term"),
        ("a one-off delay of 5e-4", "0.00050"),
        ("5分钟", "300s"),
        ("half an hour", "30m"),
        ("2 hours 5 minutes", "2h5m"),
        ("1.5 s", "1500ms"),
        ("47 minutes", "00:47:12"),
        ("512 MiB", "512Mi"),
        ("0.5 GiB", "512Mi"),
        ("2 GB", "2147483648 bytes"),
        ("$1,200.50", "1200.5 USD"),
        ("€4.50", "4,50 €"),
        ("$3.2M", "USD 3,180,000"),
        ("87%", "86.6 percent"),
        ("about 500", "487"),
        ("-4", "−4"),
    ],
)
def test_the_same_quantity_written_another_way_agrees(claim, source):
    assert compared(claim, source) is Agreement.EXACT


@pytest.mark.parametrize(
    ("claim", "source"),
    [
        ("3,400", "340.0"),
        ("3,400", "3,401"),
        ("35", "3,5"),
        ("512Gi", "512Mi"),
        ("five minutes", "300 ms"),
        ("a nine-hour outage", "9 minutes"),
        ("5e-4", "0.00058"),
        ("5 hours", "5 minutes"),
        ("5 GB", "5 s"),
        ("$40", "€40"),
        ("$3.2M", "$3.2k"),
        ("100%", "98.9%"),
        ("100%", "99.5%"),
        ("100%", "99.97"),
        ("100%", "0.996"),
        ("99.99%", "99.9%"),
        ("2 s", "1.5 s"),
        ("about 500", "420"),
        ("over 5 minutes", "240 s"),
        ("-4", "4"),
    ],
)
def test_another_quantity_does_not_agree(claim, source):
    assert compared(claim, source) is Agreement.NONE


@pytest.mark.parametrize(("claim", "source"), [("25%", "0.25"), ("$45", "4500"), ("over 5 minutes", "340 s")])
def test_an_assumed_unit_or_a_bound_agrees_only_loosely(claim, source):
    assert compared(claim, source) is Agreement.LOOSE


def test_a_field_s_name_gives_its_unit():
    assert compared("30 seconds", "30000", "timeout_ms") is Agreement.EXACT
    assert compared("30 seconds", "30", "timeout_ms") is Agreement.NONE


@pytest.mark.parametrize(
    ("claim", "source"),
    [
        ("4 March 2026", "2026-03-04"),
        ("March 4th", "2026-03-04T09:00:00Z"),
        ("March 4", "04.03.2026"),
        ("March 4", "03/04/2026"),
        ("3 April", "03/04/2026"),
        ("2026年3月4日", "2026-03-04"),
        ("2:02 pm", "14:02:31"),
        ("3 p.m.", "15:00"),
        ("15:02 CET", "2026-03-04T14:02:00Z"),
        ("14:02 UTC", "04/Mar/2026:09:02:10 -0500"),
        ("March 5 at 01:30 JST", "2026-03-04T16:30:00Z"),
        ("2026-01-01 00:00 UTC", "1767225600"),
        ("11:07 in Tokyo (UTC+9)", "2026-03-04T02:07:00Z"),
        ("11:07 Tokyo time", "2026-03-04T02:07:00Z"),
        ("09:00 (UTC−5)", "14:00 UTC"),
        ("3pm Pacific time", "2026-01-15T23:00:00Z"),
        ("3pm Pacific time", "2026-07-15T22:00:00Z"),
        ("3pm PT", "22:00 UTC"),
        ("July 15 at 10:00 Europe/Berlin", "2026-07-15T08:00:00Z"),
    ],
)
def test_the_same_moment_written_another_way_agrees(claim, source):
    assert same_time(claim, source)


@pytest.mark.parametrize(
    ("claim", "source"),
    [
        ("3 April 2026", "2026-03-04"),
        ("3 April", "04.03.2026"),
        ("4 March 2025", "2026-03-04"),
        ("2:02 am", "14:02:31"),
        ("14:02:30", "14:02:31"),
        ("14:04", "14:02:31"),
        ("March 4 at 14:02", "2026-03-04"),
        ("14:02 CET", "2026-03-04T14:02:00Z"),
        ("March 4 at 01:30 JST", "2026-03-04T16:30:00Z"),
        ("11:07 in Tokyo (UTC+9)", "2026-03-04T11:07:00Z"),
        ("3pm Pacific time", "2026-01-15T15:00:00Z"),
        ("3pm Pacific time", "2026-07-15T23:00:00Z"),
    ],
)
def test_another_moment_does_not_agree(claim, source):
    assert not same_time(claim, source)


def test_a_place_alone_is_not_a_zone():
    assert same_time("11:07 in London", "2026-07-15T11:07:00Z")


@pytest.mark.parametrize(
    ("claim", "source", "found"),
    [
        ("v1.2.3", "image: shop:1.2.3", True),
        ("1.2.3", "tag v1.2.3.", True),
        ("1.2.3", "1.2.30", False),
        ("1.2.3", "11.2.3", False),
        ("10.0.0.1", "10.0.0.12", False),
        ("INC-204", "closed inc-204", True),
        ("INC-204", "INC-2041", False),
        ("9fceb02", "commit 9fceb02d0ae598e95dc970b74767f19372d61af8", True),
        ("9fceb03", "commit 9fceb02d0ae598e95dc970b74767f19372d61af8", False),
        ("`max_retries`", "MAX_RETRIES=5", True),
    ],
)
def test_versions_and_identifiers_match_only_whole(claim, source, found):
    [name] = claimed_values(claim)
    assert isinstance(name, Name)
    assert name.occurs_in(source.casefold()) is found
