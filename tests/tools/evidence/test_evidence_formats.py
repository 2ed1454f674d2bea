"""Each format gives the right records, which point at the right text."""

import json

import pytest

from writegate_tools.evidence import read_document

FORMATS = {
    "json": '[{"name": "网关🚀", "port": 80},\n {"name": "billing", "port": 8443}]',
    "json lines": '{"name": "网关🚀", "port": 80}\n{"name": "billing", "port": 8443}',
    "yaml": "services:\n  - name: 网关🚀\n    port: 80\n  - name: billing\n    port: 8443",
    "toml": '[[service]]\nname = "网关🚀"\nport = 80\n\n[[service]]\nname = "billing"\nport = 8443',
    "csv": "name,port\n网关🚀,80\nbilling,8443",
    "tsv": "name\tport\n网关🚀\t80\nbilling\t8443",
    "markdown": "| name | port |\n|:--|--:|\n| 网关🚀 | 80 |\n| billing | 8443 |",
    "psql": "  name   | port \n---------+------\n 网关🚀  |   80\n billing | 8443\n(2 rows)",
    "psql expanded": "-[ RECORD 1 ]-\nname | 网关🚀\nport | 80\n-[ RECORD 2 ]-\nname | billing\nport | 8443",
    "mysql": "+---------+------+\n| name    | port |\n+---------+------+\n| 网关🚀  |   80 |\n| billing | 8443 |\n"
    "+---------+------+\n2 rows in set (0.00 sec)",
    "columns": "NAME      PORT\n网关🚀    80\nbilling   8443",
    "key-value blocks": "Name:   网关🚀\nPort:   80\n\nName:   billing\nPort:   8443",
    "html": "<table><tr><th>name</th><th>port</th></tr>\n<tr><td>网关🚀</td><td>80</td></tr>\n"
    "<tr><td>billing</td><td>8443</td></tr></table>",
}


def mcp_result(*texts):
    return json.dumps({"content": [{"type": "text", "text": text} for text in texts], "isError": False})


DRESSINGS = {
    "plain": lambda text: text,
    "crlf": lambda text: text.replace("\n", "\r\n"),
    "byte-order mark": lambda text: "\ufeff" + text,
    "colours": lambda text: "\n".join(f"\x1b[1;32m{line}\x1b(B\x1b[m" for line in text.split("\n")),
    "links": lambda text: text.replace("billing", "\x1b]8;;https://example.com\x1b\\billing\x1b]8;;\x1b\\"),
    "in a string": lambda text: json.dumps({"stdout": text}, ensure_ascii=False),
    "in an MCP result": mcp_result,
    "wrapped twice": lambda text: mcp_result(json.dumps({"stdout": text.replace("\n", "\r\n")})),
}


def rows(text):
    table = read_document(text, "").tables[0]
    return [{field.name.lower(): field.value for field in record.cells} for record in table.records]


def printed(text):
    return [str(record) for record in read_document(text, "").records]


@pytest.mark.parametrize("dressing", DRESSINGS)
@pytest.mark.parametrize("name", FORMATS)
def test_a_format_gives_its_rows_at_their_places_in_the_registered_text(name, dressing):
    text = DRESSINGS[dressing](FORMATS[name])
    assert rows(text) == [{"name": "网关🚀", "port": "80"}, {"name": "billing", "port": "8443"}]
    first, second = (text[record.start : record.end] for record in read_document(text, "").tables[0].records)
    assert "80" in first and "billing" not in first and "8443" not in first
    assert "billing" in second and "8443" in second and "网关" not in second and "u7f51" not in second


@pytest.mark.parametrize(
    ("name", "span"),
    [
        ("json", '{"name": "billing", "port": 8443}'),
        ("yaml", "name: billing\n    port: 8443"),
        ("toml", '[[service]]\nname = "billing"\nport = 8443'),
        ("csv", "billing,8443"),
        ("psql", "billing | 8443"),
        ("columns", "billing   8443"),
        ("html", "<td>billing</td><td>8443</td>"),
    ],
)
def test_offsets_are_exact_after_chinese_and_emoji(name, span):
    record = read_document(FORMATS[name], "").tables[0].records[1]
    assert FORMATS[name][record.start : record.end] == span


def test_offsets_lead_back_through_escapes():
    text = mcp_result('城市,note\n北京🚀,calm\n上海,"a, b"')
    record = read_document(text, "").tables[0].records[1]
    assert text[record.start : record.end] == r"\u4e0a\u6d77,\"a, b\""


@pytest.mark.parametrize(
    "text",
    [
        "host;zone;load\nweb-1;eu;12\nweb-2;us;7",
        "host|zone|load\nweb-1|eu|12\nweb-2|us|7",
        "host, zone, load\nweb-1, eu, 12\nweb-2, us, 7",
        '"host","zone","load"\n"web-1","eu","12"\n"web-2","us","7"',
        "Fleet report\n\nhost,zone,load\nweb-1,eu,12\nweb-2,us,7",
        "Fleet report,,\nhost,zone,load\nweb-1,eu,12\nweb-2,us,7",
        "Fleet report, weekly, all zones\nhost,zone,load\nweb-1,eu,12\nweb-2,us,7",
        "# Fleet report, weekly, all zones\nhost,zone,load\nweb-1,eu,12\nweb-2,us,7",
        "# host,zone,load\nweb-1,eu,12\nweb-2,us,7",
        "#host\tzone\tload\nweb-1\teu\t12\nweb-2\tus\t7",
        "host,zone,load\nweb-1,eu,12\nweb-2,us,7\nTotal,,19",
        "host,zone,load\n\nweb-1,eu,12\n,,\n\nweb-2,us,7\n,,\n",
        "host,zone,load\nweb-1,eu,12\nhost,zone,load\nweb-2,us,7",
        "Fleet report\nHOST    ZONE   LOAD\nweb-1   eu     12\n\nweb-2   us     7\n",
    ],
)
def test_separators_titles_comment_marks_and_empty_rows_change_nothing(text):
    assert rows(text) == [{"host": "web-1", "zone": "eu", "load": "12"}, {"host": "web-2", "zone": "us", "load": "7"}]


def test_a_quoted_cell_keeps_its_commas_and_line_breaks():
    assert rows('id,note,n\n1,"late, again\nsee ""log""",2\n2,,3')[0]["note"] == 'late, again\nsee "log"'


def test_merged_captions_above_a_header_are_not_the_header():
    assert rows("Machine,,Usage,\nhost,zone,cpu,disk\nweb,eu,1,2") == [
        {"host": "web", "zone": "eu", "cpu": "1", "disk": "2"}
    ]


def test_years_can_be_column_names():
    assert rows("region,2024,2025\nnorth,10,12") == [{"region": "north", "2024": "10", "2025": "12"}]


def test_two_tables_in_one_mcp_result_stay_apart():
    tables = read_document(mcp_result("pod,age\na,1\nb,2\nc,3", "node,cpus\nx,4\ny,8"), "").tables
    assert [(table.columns[-2:], len(table.rows)) for table in tables[:2]] == [
        (["pod", "age"], 3),
        (["node", "cpus"], 2),
    ]


def test_a_toml_section_goes_on_past_comments_and_arrays():
    text = '[server]\n# behind the proxy\nhosts = [\n  "a",\n]\n\nport = 80\n\n[client]\nport = 81'
    fields = {field.name: field.value for record in read_document(text, "").records for field in record.fields}
    assert (fields["server.port"], fields["client.port"], fields[""]) == ("80", "81", "# behind the proxy")


def test_log_lines_have_a_time_a_level_and_their_pairs():
    found = rows('2026-03-01T10:00:00Z INFO up\n2026-03-01T10:00:05Z ERROR 写入失败 disk=sda msg="no space"')[1]
    del found["line"]
    assert found == {"time": "2026-03-01T10:00:05Z", "level": "ERROR", "disk": "sda", "msg": "no space"}


def test_a_diff_gives_each_file_and_each_change():
    text = (
        "diff --git a/app.py b/app.py\n--- a/app.py\n+++ b/app.py\n@@ -1,2 +1,2 @@ def run():\n start()\n"
        "-retries = 3\n+retries = 5\ndiff --git a/new.md b/new.md\nnew file mode 100644\n--- /dev/null\n"
        "+++ b/new.md\n@@ -0,0 +1 @@\n+你好\n"
    )
    assert printed(text) == [
        "file: app.py, change: modified, lines added: 1, lines removed: 1",
        "unchanged: start()",
        "removed: retries = 3, added: retries = 5",
        "file: new.md, change: new file added, lines added: 1, lines removed: 0",
        "added: 你好",
    ]
    change = read_document(text, "").records[2]
    assert text[change.start : change.end] == "-retries = 3\n+retries = 5"


def test_a_failure_in_test_output_belongs_to_its_test():
    text = "_____ test_refund _____\nE   assert 40 == 45\n===== 1 failed, 12 passed in 0.52s ====="
    records = read_document(text, "").records
    assert (str(records[1]), str(records[1].context[0])) == ("E assert 40 == 45", "test_refund")
    assert "1 failed, 12 passed" in str(records[2])


def test_a_page_gives_only_what_a_reader_sees():
    text = "<html><script>var x = 1</script><![if ie]><h1>AT&T</h1><p>Fees &lt; 5&#8364; apply.</p><p>Ends <b"
    records = read_document(text, "").records
    assert [str(record) for record in records] == ["# AT&T", "Fees < 5€ apply.", "Ends <b"]
    assert text[records[1].start : records[1].end] == "Fees &lt; 5&#8364; apply."


def test_long_prose_is_read_sentence_by_sentence():
    sentences = [f"第{number}号节点在凌晨完成了重启，随后所有的健康检查都已经顺利通过🎉。" for number in range(6)]
    text = "".join(sentences)
    assert [text[record.start : record.end] for record in read_document(text, "").records] == sentences


def test_yaml_aliases_are_not_expanded():
    text = "a0: &a0 [x, y]\n" + "".join(f"a{n}: &a{n} [*a{n - 1}, *a{n - 1}]\n" for n in range(1, 60))
    assert "a59: *a58, *a58" in printed(text)[0]
