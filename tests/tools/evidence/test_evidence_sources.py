"""A source as a whole: whether it is partial, finding a record in it, and losing none of it."""

import json
import re

import pytest
from hypothesis import given, seed, settings
from hypothesis import strategies as st

from writegate_tools.errors import InvalidInput
from writegate_tools.evidence import read_document
from writegate_tools.evidence.retrieval import search_terms
from writegate_tools.evidence.schemas import members_of
from writegate_tools.text.values import claimed_values

LIST = "id,state\n1,open\n2,open\n3,closed"


def page(**fields):
    return json.dumps({"items": [{"id": 1}, {"id": 2}], **fields})


@pytest.mark.parametrize(
    ("text", "origin"),
    [
        (LIST, "tail -n 4 jobs.csv"),
        (LIST, "cat jobs.csv | head"),
        (LIST, "tail -n 500 jobs.csv | grep open"),
        (LIST, "kubectl logs api --tail=4"),
        (LIST, "select * from jobs limit 3"),
        (LIST, "select * from jobs limit 50 offset 100"),
        (LIST, "GET /jobs?per_page=50&page=2"),
        (LIST + "\nShowing 20 of 340", ""),
        (LIST + "\nShowing 321-340 of 340", ""),
        (LIST + "\nPage 1 of 4", ""),
        (LIST + "\n... and 1,200 more", ""),
        (LIST + "\n[output truncated]", ""),
        (page(has_more=True), ""),
        (page(isLast=False), ""),
        (page(next="https://example.com/jobs?cursor=a1"), ""),
        (page(NextContinuationToken="1ueGcx"), ""),
        (page(total_count=340), ""),
        (json.dumps({"content": [{"type": "text", "text": page(nextCursor="a1")}]}), ""),
        (json.dumps([{"id": number, "state": "open"} for number in range(9)])[:-20], ""),
    ],
)
def test_a_part_is_known_as_one(gate, text, origin):
    assert gate.register(text, origin=origin).partial


@pytest.mark.parametrize(
    ("text", "origin"),
    [
        (LIST, "git diff HEAD"),
        (LIST, "tail -n +1 jobs.csv"),
        (LIST, "tail -n 500 jobs.csv"),
        (LIST, "select * from jobs limit 50"),
        (LIST, "GET /jobs?per_page=50&page=1"),
        (LIST + "\nShowing 3 of 3", ""),
        (LIST + "\nPage 1 of 1", ""),
        ("The job truncated the staging table. 2 of 3 replicas are ready.", ""),
        (page(has_more=False, next=None, total_count=2), ""),
        (page(order="A-17", currency="EUR", total=4500), ""),
        ('{"name": "shop", "dependencies": {"next": "^14.2.3"}}', "cat package.json"),
        ('{\n "target": "es2022",\n "module": "esnext",\n "outDir": "dist",\n // checks\n "strict": true\n}', ""),
    ],
)
def test_a_whole_source_is_not_taken_for_a_part(gate, text, origin):
    assert gate.register(text, origin=origin).partial is None


@pytest.mark.parametrize("wanted", [0, 1717, 2999])
@pytest.mark.parametrize(
    ("header", "row"),
    [
        ("order,state,city\n", "ORD-{},shipped,Lyon\n"),
        ("", '{{"order": "ORD-{}", "state": "shipped"}}\n'),
        ("", "10:00:00 INFO order ORD-{} shipped\n"),
        ("", "Order ORD-{} was shipped. "),
    ],
)
def test_the_right_record_is_found_among_thousands(header, row, wanted):
    text = header + "".join(row.format(50_000 + number) for number in range(3000))
    document = read_document(text, "")
    [(_, position)] = document.index.best(search_terms(f"We shipped order ORD-{50_000 + wanted}."), 1)
    record = document.records[position]
    assert re.findall(r"ORD-\d+", text[record.start : record.end]) == [f"ORD-{50_000 + wanted}"]


def test_a_fact_is_whole_in_some_record_wherever_an_endless_sentence_is_cut():
    fact = "the standby lags by 42 seconds"
    for words_before in range(100, 140):
        text = "word " * words_before + fact + " word" * 200
        assert any(fact in str(record) for record in read_document(text, "").records)


@pytest.mark.parametrize(
    "text",
    [
        "[1] Smith showed that the cache halves latency.\n[2] Jones disagreed.",
        "{ braces } open this line of prose\n{name} is replaced by the customer",
        '{"ok": true} is what the probe returns',
        '{"first": "a value that is long enough to make this real JSON", "second": 2, "third": broken off here',
        '{"state": "open", "state": "closed"}',
        '{"europe": {"pods": [{"name": "alpha"}]}, "count": 1}',
        "region: north  # since March\n#retired: south\nsize: 3",
        " wrangler 4\n-----------\n\nUploaded",
        "Name:   api\nLabels:\nPhase:  Running\nNotes:\nThe chart is deprecated.",
        '[[bin]]\nname = "cli"\n; unused\npath = "main"',
        "@@ -1 +1 @@\n-1\n+2\n@dana please review",
        "name,port\nweb,80\nragged\ndb,5432,extra\nlast,1",
        "NAME   AGE\nweb    3d\nError from server: forbidden",
        " id | name\n----+-----\n(0 rows)",
    ],
)
def test_every_word_is_in_a_record_or_its_context(text):
    records = read_document(text, "").records
    kept = " ".join(f"{field.name} {field.value}" for record in records for field in (*record.context, *record.fields))
    assert set(re.findall(r"\w+", text)) <= set(re.findall(r"\w+", kept))


def test_nesting_past_the_limit_is_refused_also_when_spread_over_strings(gate):
    text = '{"a": 1}'
    for _ in range(4):
        text = '{"b":' + "[" * 190 + '{"a":' + json.dumps(text) + "}" + "]" * 190 + "}"
    for source in ("[" * 201, "a: " + "[" * 201, text):
        with pytest.raises(InvalidInput, match="limit of 200"):
            gate.register(source)


PIECES = [
    *'[]{}",:;|#\\ \t\n\r\x0c\x85\u2028\ufeff-+=*&<>.',
    *("\n", "\n", "  ", "---", '{"a":', '"b\\n"', "\\ud83d", "a: ", "- ", "k = ", "[s]", "NAME  AGE", "a,b,c", "| a |"),
    *(
        "<p>",
        "<tr>",
        "<td>",
        "<![",
        "&#",
        "@@ -1 +1 @@",
        "diff --git ",
        "--- a",
        "+++ b",
        "\x1b[0m",
        "create table t (",
    ),
    *("12", "0.5", "10:30", "2026-02-30", "Feb 29", "3pm", " PT", " (UTC+9)", "1h5m", "$", "a thırd", "uſd ", "网🚀"),
]


@seed(1)
@settings(max_examples=500, deadline=None, database=None)
@given(st.lists(st.sampled_from(PIECES) | st.text(max_size=3), max_size=40).map("".join))
def test_no_text_makes_a_reader_raise_or_point_outside_it(text):
    document = read_document(text, text)
    for record in (*document.records, *document.lines.records):
        assert 0 <= record.start <= record.end <= len(text)
        for field in record.fields:
            assert all(value.end <= len(field.value) for value in (*field.quantities, *field.moments))
    assert all(table.columns for table in document.tables)
    assert all(0 <= value.start < value.end <= len(text) for value in claimed_values(text))
    _ = document.partial_because, document.exit_status, members_of(document)
