"""Which attempt at a task speaks for it, when Hadoop has run several."""

import json

import pytest

from streamkit.hadoop import attempts


def log_of(number, skipped, status):
    note = {"kind": "skipped", "error": "e", "input": "in", "start": 0, "number": 1}
    lines = [f"streamkit-note:{json.dumps(note)}"] * skipped
    ended = {"kind": "ended", "role": "mapper", "status": status}
    lines += ['streamkit-event:{"kind": "en' if status is None else f"streamkit-event:{json.dumps(ended)}"]
    return "".join(f"[attempt_1_0001_m_000003_{number}] {line}\n" for line in lines)


@pytest.mark.parametrize(
    "tries, chosen",
    [
        pytest.param([(3, 1), (2, 0)], [1], id="failed-then-retried"),
        pytest.param([(2, None), (2, 0)], [1], id="killed-and-its-log-cut-short"),
        pytest.param([(2, 0), (1, 0)], [0], id="speculative-twin-saw-part-of-the-input"),
        pytest.param([(2, 0), (2, 0)], [1], id="run-again-after-its-node-was-lost"),
        pytest.param([(1, -9)], [], id="never-succeeded"),
    ],
)
def test_one_whole_attempt_counts_for_each_task(tmp_path, tries, chosen):
    (tmp_path / "log").write_text("LogType:stderr\n".join(log_of(number, *facts) for number, facts in enumerate(tries)))
    counted = attempts.counted(attempts.read(tmp_path / "log", 2))
    assert [(str(task), attempt.name[-1]) for task, attempt in counted.items()] == [("2/map/3", str(n)) for n in chosen]
