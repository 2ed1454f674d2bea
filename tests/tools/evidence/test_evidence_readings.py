"""Ordinary output that is easy to misread: uneven rows, a column's own formats, filters, pages and histories."""

import json
from datetime import UTC, date, datetime

import pytest

from writegate_policies import Provenance
from writegate_tools.evidence import Source, read_document
from writegate_tools.evidence.history import newer_record

INVOICES = "invoice,customer,status\nINV-1,Acme,paid\nINV-2,Birch,paid\n{}\nINV-4,Elm,overdue"
PODS = "NAME     STATUS    RESTARTS\ncart-1   Running   0\ncart-3   Running   2"


def rows(text, table=0):
    return [[field.value for field in record.fields] for record in read_document(text, "").tables[table].records]


def cell(text, row, column):
    return read_document(text, "").tables[0].records[row].fields[column]


def source(origin):
    return Source("d_1", 1, PODS, Provenance.LIVE, origin, datetime(2026, 3, 10, 12, tzinfo=UTC))


@pytest.mark.parametrize(
    ("line", "cells"),
    [
        ("INV-3,Dune, Inc,overdue", ["INV-3", "Dune, Inc", "overdue"]),
        ("INV-3,Dune,overdue,,", ["INV-3", "Dune", "overdue"]),
        ("INV-3,Dune", ["INV-3", "Dune", ""]),
    ],
)
def test_a_row_whose_cells_can_be_placed_is_read_like_any_other(line, cells):
    text = INVOICES.format(line)
    assert rows(text)[2:] == [cells, ["INV-4", "Elm", "overdue"]]
    assert read_document(text, "").partial_because is None


@pytest.mark.parametrize("line", ["INV-3,Dune,Inc,overdue", "INV-3,overdue", '"INV-3",overdue'])
@pytest.mark.parametrize("place", [1, 3, 4])
def test_a_row_whose_cells_cannot_be_placed_is_counted_and_named(line, place):
    lines = INVOICES.replace("{}\n", "").split("\n")
    text = "\n".join([*lines[:place], line, *lines[place:]])
    assert len(rows(text)) == 4
    assert "INV-3 has too few or too many cells" in read_document(text, "").partial_because


@pytest.mark.parametrize(
    "text",
    [
        "| job | state | age |\n|---|---|---|\n| job-1 | done | 3 |\n| job-2 | stuck |\n| job-3 | done | 4 |",
        "NAME    STATUS   AGE\njob-1   Done     3m\njob-2\njob-3   Done     4m",
        "job,state,age\njob-1,done,3\nWarning: slow query\njob-2,stuck,9\njob-3,done,4",
    ],
)
def test_an_odd_line_does_not_hide_the_rows_after_it(text):
    assert [row[0] for row in rows(text)] == ["job-1", "job-2", "job-3"]


@pytest.mark.parametrize(
    "text",
    [
        "host,load,\nweb-1,12,\nweb-2,7,",
        "host,load\nweb-1,12,\nweb-2,7,",
        "host;load;\nweb-1;12\nweb-2;7",
        "host,load,,,\nweb-1,12,,,\nweb-2,7,,,",
        "host\tload\t\nweb-1\t12\t\nweb-2\t7\t",
    ],
)
def test_a_separator_at_the_end_of_a_line_starts_no_column(text):
    assert rows(text) == [["web-1", "12"], ["web-2", "7"]]


@pytest.mark.parametrize("units", [",ms,%", "-,[ms],[%]", "(name),(ms),(%)"])
def test_a_row_of_units_is_no_row_and_gives_its_units(units):
    text = f"host,latency,load\n{units}\nweb-1,120,40\nweb-2,70,9"
    assert len(rows(text)) == 2
    assert cell(text, 0, 1).quantity.units == (("second", 0.001),)


def test_a_first_row_without_figures_is_not_taken_for_units():
    assert len(rows("host,latency\nweb,n/a\ndb,70\ncache,9")) == 3


@pytest.mark.parametrize(
    ("cells", "number"),
    [
        (["3.400", "12.500,50", "870,25"], 3400),
        (["1,250", "870,25"], 1.25),
        (["3.400 €", "0,5 €"], 3400),
        (["-3.400", "1.200.000"], -3400),
        (["3.400", "12.5"], 3.4),
        (["3,400", "12.50"], 3400),
    ],
)
def test_a_column_s_other_values_settle_its_decimal_mark(cells, number):
    text = "invoice;amount\n" + "\n".join(f"INV-{n};{value}" for n, value in enumerate(cells))
    assert cell(text, 0, 1).quantity.number == number


@pytest.mark.parametrize(
    ("name", "cells", "days"),
    [
        ("due", ["03/04/2026", "25/04/2026"], ((2026, 4, 3),)),
        ("due", ["03/04/2026", "04/25/2026"], ((2026, 3, 4),)),
        ("due", ["3/4/26 10:00", "25/4/26 11:00"], ((2026, 4, 3),)),
        ("due", ["03/04/2026", "05/04/2026"], ((2026, 3, 4), (2026, 4, 3))),
        ("due_date", ["46085", "46100"], ((2026, 3, 4),)),
        ("createdAt", ["46085.5", "46100.25"], ((2026, 3, 4),)),
        ("port", ["46085", "46100"], None),
    ],
)
def test_a_column_s_name_and_other_values_settle_its_dates(name, cells, days):
    text = f"invoice,{name}\n" + "\n".join(f"INV-{n},{value}" for n, value in enumerate(cells))
    assert next((moment.days for moment in cell(text, 0, 1).moments), None) == days


@pytest.mark.parametrize("between", ["\n", "\n\n"])
def test_the_tables_of_two_commands_do_not_merge(between):
    disks = (
        "Filesystem      Size  Used Avail Use% Mounted on\n"
        "/dev/sda1       468G  401G   44G  91% /\n"
        "tmpfs           7.8G     0  7.8G   0% /run"
    )
    docker = (
        "TYPE            TOTAL     ACTIVE    SIZE      RECLAIMABLE\n"
        "Images          12        4         8.1GB     5.2GB (64%)"
    )
    assert [row[0] for row in rows(disks + between + docker)] == ["/dev/sda1", "tmpfs"]
    assert rows(disks + between + docker, 1) == [["Images", "12", "4", "8.1GB", "5.2GB (64%)"]]


@pytest.mark.parametrize("line", ["[", "[ 12", '["step"'])
def test_lines_that_open_a_bracket_are_not_deep_nesting(gate, line):
    assert gate.register(f"{line}\n" * 3000).tables[-1].rows == 3000


@pytest.mark.parametrize(
    ("origin", "excludes"),
    [
        ("kubectl get pods | grep -v Failed", True),
        ("kubectl get pods 2>&1 | grep -E 'NAME|Running' | sort", False),
        ("kubectl get pods | awk '$2 != \"Failed\"'", True),
        ("kubectl get pods -l app=cart", False),
        ("kubectl get pods --field-selector=status.phase!=Failed", True),
        ("kubectl get pods | Select-String Running", False),
        ("grep Running pods.txt", False),
    ],
)
def test_filtered_output_is_partial_and_names_its_filter(origin, excludes):
    document = read_document(PODS, origin)
    [selection] = document.selections
    assert selection.written in origin and selection.written in document.partial_because
    assert (selection.excludes, document.cut_because) == (excludes, None)


@pytest.mark.parametrize(
    ("text", "origin"),
    [
        (PODS, "kubectl get pods | sort | awk '{print $1, $2, $3}'"),
        (PODS, "kubectl get pods || grep -c x log"),
        (PODS, "ls -l pods"),
        (PODS, "grep -rn Running src"),
        (PODS, 'Grep {"pattern": "a|grep b"}'),
        (PODS, "cd app && kubectl get pods 2>&1 | tail -30"),
        ("", "kubectl get pods | grep Failed"),
    ],
)
def test_output_that_lost_no_row_is_whole(text, origin):
    assert read_document(text, origin).partial_because is None


@pytest.mark.parametrize(
    ("origin", "size"),
    [
        ("gh issue list --json number,state", 30),
        ("gh run list --json number,state", 20),
        ("gh pr list -L 5 --json number,state", 5),
        ("gh api repos/acme/shop/issues", 30),
        ('github list_issues {"perPage": 50}', 50),
    ],
)
def test_a_full_page_is_partial_and_one_with_room_is_whole(origin, size):
    full, with_room = (json.dumps([{"number": n, "state": "OPEN"} for n in range(count)]) for count in (size, size - 1))
    assert str(size) in read_document(full, origin).cut_because
    assert read_document(with_room, origin).partial_because is None


def test_a_file_read_up_to_a_limit_of_lines_is_partial():
    assert read_document("import os\n" * 40, 'Read {"file_path": "a.py", "limit": 40}').cut_because


@pytest.mark.parametrize(
    ("text", "names"),
    [
        ("NAME     STATUS\ncart-2   Running\ncart-1   Running\ncart-2   Failed\ncart-1   Done", ()),
        ("time,service,status\n2026-03-01T10:00:00Z,cart-2,Running\n2026-03-01T11:00:00Z,cart-2,Failed", ()),
        ("time,service,status\n2026-03-01T11:00:00Z,cart-2,Failed\n2026-03-01T10:00:00Z,cart-2,Running", ()),
        ("10:00:01 cart-2 is Running\n10:00:09 cart-2 has Failed\n10:00:12 cart-20 is Done", ("cart-2",)),
    ],
)
def test_in_a_history_the_newest_record_of_a_thing_is_its_state(text, names):
    document = read_document(text, "")
    running = next(record for record in document.records if "Running" in str(record))
    newest = newer_record(document, running, names)
    assert "Failed" in str(newest)
    assert newer_record(document, newest, names) is None


def test_rows_that_only_share_a_value_are_no_history():
    document = read_document("customer,item\nAcme,bolts\nAcme,nuts", "")
    assert newer_record(document, document.records[0]) is None


@pytest.mark.parametrize(
    ("origin", "day"),
    [
        ("cat pods-2024-03-01.txt", date(2024, 3, 1)),
        ('Read {"file_path": "/backups/20260301/pods.txt"}', date(2026, 3, 1)),
        ("cat app-2026-03-10.log", None),
        ("kubectl get pods export-20240301", None),
        ("grep 2024-03-01 app.log", None),
    ],
)
def test_a_file_named_for_an_earlier_day_is_of_that_day(origin, day):
    assert source(origin).saved_on == day


@pytest.mark.parametrize(
    ("origin", "targets"),
    [
        ("kubectl --context=eu-1 get pods -n staging", ["eu-1", "staging"]),
        ("AWS_PROFILE=dev aws s3 ls", ["dev"]),
        ('list_pods {"namespace": "qa"}', ["qa"]),
        ("grep -n staging pods.txt", []),
    ],
)
def test_a_reading_knows_the_environment_that_it_is_of(origin, targets):
    assert source(origin).targets == targets
