"""The figures in the docs mean something only while these sets stay apart."""

from training.data import CASES, own_cases
from training.formats import FORMATS
from training.generate import generate
from writegate.evaluation.cases import load_cases


def test_no_scenario_or_source_is_shared_between_training_fitting_and_the_measured_cases():
    parts = [own_cases("train"), own_cases("fit"), load_cases([CASES / "kept"]), load_cases([CASES / "fresh"])]
    scenarios = [{case.scenario for case in part} for part in parts]
    sources = [{s.content for case in part for s in case.sources if len(s.content) > 200} for part in parts]
    for sets in (scenarios, sources):
        assert all(sets)
        assert len(set().union(*sets)) == sum(map(len, sets))


def test_the_generator_is_seeded_and_each_twin_differs():
    cases = list(generate(40, seed=3))
    assert cases == list(generate(40, seed=3)) != list(generate(40, seed=4))
    for true, false in zip(cases[::2], cases[1::2], strict=True):
        assert (true.expect, false.expect) == ("allow", "block")
        assert true.text != false.text


def test_every_generated_format_reads_as_the_same_rows(gate):
    rows = [{"name": f"job-{n}", "status": "queued", "retries": str(10 + n)} for n in range(4)]
    for name, printed in FORMATS.items():
        if name != "prose":
            table = gate.register(printed(rows), origin=name).tables[0]
            assert table.rows == 4, name
            assert {"name", "status", "retries"} <= set(table.columns), name
