"""`streamkit streaming` gives what Apache's jar gave."""

from functools import partial

import pytest
from support import jar, streamkit

from conformance.cases import FILES, load, run_case

CASES = {name: case for path in FILES for name, case in load(path).items()}


@pytest.mark.parametrize("name", CASES)
def test_the_emulator_gives_the_recorded_result(name, tmp_path):
    before = {"out"} & {path.partition("/")[0] for path in CASES[name].get("files", {})}
    assert run_case(CASES[name], partial(streamkit, "streaming"), tmp_path) == CASES[name]["expected"]
    assert "parts" in CASES[name]["expected"] or {path.name for path in tmp_path.glob("out")} == before


@pytest.mark.hadoop
@pytest.mark.parametrize("name", list(CASES)[::25])
def test_the_jar_still_gives_the_recorded_result(name, tmp_path):
    assert run_case(CASES[name], jar, tmp_path) == CASES[name]["expected"]
