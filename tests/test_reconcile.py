"""jobs/reconcile."""

import pytest
from support import JOBS, streamkit, write

# The records of one id in the source and in the copy, and the findings.
CASES = {
    "same": (['"v": 1'], ['"v": 1'], []),
    "respelled": (['"a": "é", "b": [1]'], ['"b":[ 1 ],"a":"\\u00e9"'], []),
    "missing": (['"v": 1'], [], ["missing 1 0"]),
    "extra-twice": ([], ['"v": 1'] * 2, ["duplicated 0 2", "extra 0 2"]),
    "last-digit": (['"v": 0.10000000000000000001'], ['"v": 0.10000000000000000002'], ["changed 1 1"]),
    "quoted-number": (['"v": 1.5'], ['"v": "1.5"'], ["changed 1 1"]),
    "twice-in-both": (['"v": 1'] * 2, ['"v": 1'] * 2, ["duplicated 2 2"]),
    "one-of-two-lost": (['"v": 1', '"v": 2'], ['"v": 1'], ["changed 2 1", "duplicated 2 1"]),
    "a\\ttab": (['"v": 1'], [], ["missing 1 0"]),
}


def reconcile(folder, source, copy, *more, **options):
    sides = (source, copy, f"--param=source={source}", f"--param=copy={copy}")
    return streamkit("run-local", JOBS / "reconcile", *sides, "--output=-", *more, cwd=folder, **options)


def test_findings(tmp_path):
    def text(side, end):
        return "".join(f'{{"key": "{key}", {rest}}}{end}' for key, case in CASES.items() for rest in case[side])

    write(tmp_path, {"lake/a/b.json": text(0, "\n").encode(), "backup/lake/c": ("\ufeff" + text(1, "\r\n\n")).encode()})
    done = reconcile(tmp_path, "lake", "backup/lake", "--param=id=key")
    expected = sorted(f"{key} {finding}" for key, case in CASES.items() for finding in case[2])
    assert sorted(done.stdout.decode().replace("\t", " ").splitlines()) == expected


def test_lines_without_an_id_are_compared_whole(tmp_path):
    write(tmp_path, {"old/f": b'{"uuid": "cut sho\n[1]\n\xff\n', "new/f": b"[1]\n\xff\n"})
    (line,) = reconcile(tmp_path, "old", "new").stdout.splitlines()
    assert line.startswith(b"line:")
    assert line.endswith(b"\tmissing\t1\t0")


@pytest.mark.parametrize("copy, word", [("elsewhere", "neither"), ("backup", "both")])
def test_a_file_of_no_clear_side_stops_the_job(tmp_path, copy, word):
    write(tmp_path, {"lake/f": "{}\n", "backup/lake/f": "{}\n", "backup/f": "{}\n"})
    assert f"has {word} of" in reconcile(tmp_path, "lake", "backup", f"--param=copy={copy}", ok=False).stderr
