"""Loads, runs and records the cases in cases/*.yaml.

To add one, give it `about`, `args` and `files`, and run `make record-cases`, which fills in `expected` from Apache's
jar. `compare: lines-per-key` leaves the order of a key's values free, and `counters` lists the framework counters that
are fixed, where not all are. Bytes that are not UTF-8 are written as !!binary.
"""

import bz2
import gzip
import re
import shlex
import sys
import tempfile
import zlib
from concurrent.futures import ThreadPoolExecutor
from itertools import groupby
from pathlib import Path

import yaml
from support import jar

FILES = sorted(Path(__file__).with_name("cases").glob("*.yaml"))
FRAMEWORK = "Map-Reduce Framework"
RECORD_COUNTS = ["Map input records", "Map output records", "Reduce input groups"]
RECORD_COUNTS += ["Reduce input records", "Reduce output records"]
HADOOPS_OWN = re.compile(r"(File (System|Input Format|Output Format)|Job) Counters ?|Shuffle Errors")
DECOMPRESS = {".gz": gzip.decompress, ".bz2": bz2.decompress, ".deflate": zlib.decompress}


def load(path):
    return yaml.load(path.read_bytes(), yaml.CSafeLoader)


def as_bytes(content):
    return content if isinstance(content, bytes) else content.encode()


def readable(data):
    try:
        return data.decode()
    except UnicodeDecodeError:
        return data


def counters_in(stderr, framework):
    """The last dump of counters, with only these of the framework's."""
    counters = {}
    for line in re.findall(r"Counters: \d+\n((?:\t.*\n)*)", stderr)[-1].split("\n")[:-1]:
        if line.startswith("\t\t"):
            name, _, amount = line[2:].rpartition("=")
            counters[next(reversed(counters))][name] = int(amount)
        else:
            counters[line[1:]] = {}
    counters[FRAMEWORK] = {name: amount for name, amount in counters.get(FRAMEWORK, {}).items() if name in framework}
    return {group: found for group, found in counters.items() if found and not HADOOPS_OWN.fullmatch(group)}


def outcome(status, stderr, output, by_key=False, framework=RECORD_COUNTS):
    """Describe a run, leaving out what Hadoop does not define."""
    if status:
        return {"status": status}
    parts = {}
    for path in sorted(output.glob("[!.]*")):
        data = DECOMPRESS.get(path.suffix, bytes)(path.read_bytes())
        if by_key:
            groups = groupby(data.split(b"\n"), lambda line: line.partition(b"\t")[0])
            data = b"\n".join(line for _, group in groups for line in sorted(group))
        parts[path.name] = readable(data)
    return {"parts": parts, "counters": counters_in(stderr, framework)}


def run_case(case, runner, folder):
    for name, content in case.get("files", {}).items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_bytes(as_bytes(content))
    done = runner(*shlex.split(case["args"]), cwd=folder, ok=None)
    by_key = case.get("compare") == "lines-per-key"
    return outcome(done.returncode, done.stderr, folder / "out", by_key, case.get("counters", RECORD_COUNTS))


class Dumper(yaml.SafeDumper):
    def represent_str(self, text):
        return self.represent_scalar("tag:yaml.org,2002:str", text, style='"' if "\n" in text else None)


Dumper.add_representer(str, Dumper.represent_str)


def save(path, cases):
    path.write_text(yaml.dump(cases, None, Dumper, sort_keys=False, allow_unicode=True, width=110), encoding="utf-8")


def record(case):
    with tempfile.TemporaryDirectory() as folder:
        case["expected"] = run_case(case, jar, Path(folder))


if __name__ == "__main__":
    for path in FILES:
        cases = load(path)
        with ThreadPoolExecutor(2) as pool:
            list(pool.map(record, (case for name, case in cases.items() if name.startswith(tuple(sys.argv[1:]) or ""))))
        save(path, cases)
