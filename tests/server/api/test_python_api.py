import json
import re
import subprocess
import sys
from datetime import datetime, timedelta
from pathlib import Path

import pytest

import writegate
from scripted_reviewers import NO_MODEL
from writegate import AsyncWritegate, InvalidInput, Writegate, attribution, attributions, export, find_tags, strip_tags

DISK = "Filesystem  Size  Used  Use%  Mounted on\n/dev/sda1   100G   91G   91%  /data"
DOCS = Path(__file__).parents[3] / "docs" / "python.md"


@pytest.fixture(scope="module")
def blocking(tmp_path_factory):
    return Writegate(db=str(tmp_path_factory.mktemp("ledger") / "ledger.db"), deadline=300)


def test_the_three_tools_and_the_lineage_without_async(blocking):
    key = blocking.register_source(DISK, "live", origin="df -h", task="disk").key
    cited = blocking.cite("/data is 91% full.", sources=[key], task="disk").cited
    assert [tag.keys for tag in find_tags(cited)] == [(key,)]
    assert blocking.verify_write("/data is 19% full.", "ticket", task="disk").decision == "block"
    result = blocking.verify_write(cited, "ticket", task="disk")
    assert (result.decision, result.clean_text) == ("allow", strip_tags(cited))

    graph = blocking.graph(task="disk")
    assert [source.id for source in attribution(graph).sources] == [key]
    assert len(attributions(graph)) == 2
    assert key in {node["id"] for node in json.loads(export(blocking.graph(decision=result.id), "json"))["nodes"]}
    assert [reliance.decision for reliance in blocking.impact(key).written] == [result.id]
    blocking.retract(key, "it was another host")
    assert blocking.verify_write(cited, "ticket", task="disk").decision == "block"


def test_a_time_without_a_zone_is_local(blocking):
    ten_minutes_ago = datetime.now() - timedelta(minutes=10)
    assert blocking.register_source(DISK, "live", observed_at=ten_minutes_ago).provenance == "recorded"
    assert blocking.register_source(DISK, "live", observed_at=datetime.now()).provenance == "live"


@pytest.mark.anyio
async def test_both_forms_work_inside_a_running_loop_and_share_a_ledger(tmp_path):
    options = {"db": tmp_path / "ledger.db", "model_dir": NO_MODEL}
    key = Writegate(**options).register_source(DISK, "live").key
    result = await AsyncWritegate(**options).verify_write(f"/data is 19% full [REF|{key}].", "ticket")
    assert (result.decision, result.claims[0].verdict) == ("block", "contradicted")


def test_bad_input_names_its_cause(blocking, tmp_path):
    with pytest.raises(InvalidInput, match="the surfaces are"):
        blocking.verify_write("It is up.", "email")
    with pytest.raises(InvalidInput, match="the formats are"):
        export(writegate.Graph(title="", nodes=[], edges=[]), "svg")
    with pytest.raises(InvalidInput, match="deadline"):
        Writegate(db=tmp_path / "ledger.db", deadline=float("nan"))


def test_importing_the_package_loads_nothing_else():
    code = "import sys; before = set(sys.modules); import writegate; print(*set(sys.modules) - before)"
    assert subprocess.check_output([sys.executable, "-c", code], text=True).split() == ["writegate"]


def test_every_public_name_is_documented():
    text = DOCS.read_text()
    methods = [name for name in vars(Writegate) if not name.startswith("_")]
    assert methods == [name for name in vars(AsyncWritegate) if not name.startswith("_")]
    for name in writegate.__all__:
        assert getattr(writegate, name)
    assert [name for name in (*writegate.__all__, *methods) if not re.search(rf"`{name}\b", text)] == []


def test_the_first_example_in_the_docs_runs(tmp_path):
    code = re.search(r"```python\n(.*?)```", DOCS.read_text(), re.DOTALL)[1]
    ran = subprocess.run([sys.executable, "-c", code], cwd=tmp_path, capture_output=True, text=True, check=True)
    assert ran.stdout.startswith("block")
