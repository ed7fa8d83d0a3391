"""Scenarios that run a job. Each works out the exact result here, from data that is new on every run."""

import bz2
import gzip
import hashlib
import re
import shutil
import time
import zlib
from collections import Counter
from collections.abc import Callable
from random import Random

from streamkit.errors import StreamkitError
from streamkit.hadoop.certify.site import Done, Site, Watcher, expect, expect_lines, lines_of
from streamkit.plan import settings as names
from streamkit.plan.result import FRAMEWORK, TaskFailed

REDUCERS = 3
RECORDS = 1000
PACKERS: dict[str, Callable[[bytes], bytes]] = {"gz": gzip.compress, "bz2": bz2.compress, "deflate": zlib.compress}
ONE_ATTEMPT = {"mapreduce.map.maxattempts": "1"}


def script(role: str, function: str) -> str:
    """Return a streamkit script, given the source of its function `work`."""
    return f"from streamkit import task\n{function}\ntask.run_{role}(work)\n"


WORDS = """
def work(line):
    task.count("lines", group="certify")
    for word in line.split():
        yield word, 1
"""
TOTALS = """
def work(word, ones):
    task.count("distinct words", group="certify")
    yield word, sum(ones)
"""
DIGESTS = """
import hashlib
def work(path):
    with open(path, "rb") as file:
        yield path, hashlib.sha256(file.read()).hexdigest()
"""
FAILS = """
def work(line):
    raise RuntimeError(line[::-1])
"""


def _text(seed: str) -> list[str]:
    random = Random(seed)
    vocabulary = [f"w{number}" for number in range(200)] + ["größe", "данные", "数据"]
    return [" ".join(random.choices(vocabulary, k=5)) for _ in range(RECORDS)]


def _file(lines: list[str]) -> bytes:
    return "".join(f"{line}\n" for line in lines).encode()


def count_words(site: Site, name: str, seed: str) -> Done:
    text = _text(seed)
    scripts = {"map.py": script("mapper", WORDS), "reduce.py": script("reducer", TOTALS)}
    step = {"mapper": "map.py", "reducer": "reduce.py", "reducers": REDUCERS}
    done = site.run(name, site.folder({"in/text": _file(text), **scripts}), {"steps": [step]})
    expect("the number of part files that hold words", sum(map(bool, done.parts.values())), REDUCERS)
    counts = [f"{word}\t{count}" for word, count in Counter(" ".join(text).split()).items()]
    expect_lines(f"the sorted output of {done.job}", sorted(lines_of(*done.parts.values())), sorted(counts))
    return done


def streaming(site: Site) -> str:
    done = site.kept["streaming"] = count_words(site, "streaming", site.id)
    return f"{done.job} counted {5 * RECORDS:,} words with {REDUCERS} reducers"


def counters(site: Site) -> str:
    done = site.kept.get("streaming") or count_words(site, "counters", site.id)
    distinct = len(set(" ".join(_text(site.id)).split()))
    expected = {
        ("certify", "lines"): RECORDS,
        ("certify", "distinct words"): distinct,
        (FRAMEWORK, "Map input records"): RECORDS,
        (FRAMEWORK, "Reduce input records"): 5 * RECORDS,
        (FRAMEWORK, "Reduce output records"): distinct,
    }
    for (group, name), amount in expected.items():
        expect(f"the counter {name!r} of {done.job}", done.counters.get(group, {}).get(name), amount)
    return f"the tasks' own counters and Hadoop's are exact in {done.job}"


def secondary_sort(site: Site) -> str:
    random = Random(site.id)
    rows = [(f"group{random.randrange(20)}", number) for number in random.sample(range(-5000, 5000), RECORDS)]
    folder = site.folder({"in/rows": _file([f"{group}\t{number}\tx" for group, number in rows])})
    step = {"mapper": "cat", "reducer": "cat", "reducers": 2, "sort": {"then": "numeric descending"}}
    done = site.run("secondary-sort", folder, {"steps": [step], "settings": {names.MAPS: "1"}})
    rows.sort(key=lambda row: (row[0], -row[1]))
    for name, part in done.parts.items():
        groups = {line.partition("\t")[0] for line in lines_of(part)}
        expected = [f"{group}\t{number}\tx" for group, number in rows if group in groups]
        expect_lines(f"{name} of {done.job}", lines_of(part), expected)
    expect(f"the number of lines from {done.job}", len(lines_of(*done.parts.values())), RECORDS)
    return f"{done.job} kept each group whole, in descending numeric order"


def codecs(site: Site) -> str:
    texts = {suffix: [f"{line}\t{suffix}" for line in sorted(set(_text(site.id + suffix)))] for suffix in PACKERS}
    folder = site.folder({f"in/text.{suffix}": pack(_file(texts[suffix])) for suffix, pack in PACKERS.items()})
    snappy = {
        "mapreduce.map.output.compress": "true",
        "mapreduce.map.output.compress.codec": names.CODECS + "SnappyCodec",
    }
    step = {"mapper": "cat", "reducer": "cat", "whole_files": True, "settings": snappy}
    done = site.run("codecs", folder, {"steps": [step], "compress": "gzip"})
    expect(f"the part files of {done.job}", list(done.parts), ["part-00000.gz"])
    try:
        found = lines_of(gzip.decompress(done.parts["part-00000.gz"]))
    except (OSError, EOFError, zlib.error) as error:
        raise StreamkitError(f"the output of {done.job} is not valid gzip: {error}") from None
    expect_lines(f"the output of {done.job}", sorted(found), sorted(line for text in texts.values() for line in text))
    plain, packed = (done.counters[FRAMEWORK][f"Map output {what}"] for what in ("bytes", "materialized bytes"))
    if packed >= plain:
        raise StreamkitError(f"{done.job} did not compress its shuffle: {plain:,} bytes became {packed:,}")
    return f"{done.job} read gzip, bzip2 and deflate, shuffled Snappy and wrote gzip"


def shipping(site: Site) -> str:
    data = Random(site.id).randbytes(100_000)
    paths = ["side.bin", "cached.bin", "zipped/tree/inner.bin", "tarred/tree/inner.bin"]
    folder = site.folder(
        {"in/paths": _file(paths), "map.py": script("mapper", DIGESTS), "side.bin": data, "tree/inner.bin": data}
    )
    for kind in ("zip", "gztar"):
        shutil.make_archive(str(folder / "packed"), kind, folder, "tree")
    # `files:` travel inside streamkit's bundle. tmpfiles is what Hadoop's own -files sets.
    settings = {"tmpfiles": f"{(folder / 'side.bin').as_uri()}#cached.bin", names.MAPS: "1"}
    job = {"files": "side.bin", "archives": ["packed.zip#zipped", "packed.tar.gz#tarred"], "settings": settings}
    done = site.run("shipping", folder, job | {"steps": [{"mapper": "map.py"}]})
    expected = [f"{path}\t{hashlib.sha256(data).hexdigest()}" for path in paths]
    expect_lines(f"the digests from {done.job}", lines_of(*done.parts.values()), expected)
    return f"a task of {done.job} found two files, a zip and a tar.gz unchanged"


def task_log(site: Site) -> str:
    folder = site.folder({"in/token": f"{site.id}\n", "map.py": script("mapper", FAILS)})
    watcher = Watcher(site.undone)
    try:
        site.run(
            "task-log", folder, {"steps": [{"mapper": "map.py"}], "settings": ONE_ATTEMPT | {names.MAPS: "1"}}, watcher
        )
    except TaskFailed as error:
        if f"RuntimeError: {site.id[::-1]}" not in error.log:
            raise StreamkitError(f"the task's traceback did not come back from {watcher.job}: {error.log}") from None
        return f"the traceback of a task that failed on purpose came back from {watcher.job}"
    raise StreamkitError(
        f"{watcher.job} succeeded although its task failed", fix="unset mapreduce.map.failures.maxpercent"
    )


class _Killer(Watcher):
    """Kills the job as soon as its task makes progress."""

    def __init__(self, site: Site) -> None:
        super().__init__(site.undone)
        self._site, self.killed = site, False

    def advance(self, amount: int) -> None:
        if amount and not self.killed:
            self._site.client.run(self._site.client.job("-kill", self.job), f"kill {self.job}", self._site.left())
            self.killed = True


def kill(site: Site) -> str:
    settings = {names.MAPS: "1", "mapreduce.task.progress-report.interval": "500"}
    step = {"mapper": f"cat >/dev/null; sleep {site.limit + 60:.0f}", "reducers": 1, "settings": settings}
    killer = _Killer(site)
    try:
        site.run("kill", site.folder({"in/line": "line\n"}), {"steps": [step]}, killer)
    except StreamkitError:
        if not killer.killed:
            raise
    application = killer.job.replace("job", "application", 1)
    while True:
        status = site.yarn(f"look up {application}", "ApplicationCLI application", "-status", application)
        states = dict(re.findall(r"(?m)^\s*(State|Final-State) : (\w+)", status))
        if states.get("State") in ("FINISHED", "KILLED", "FAILED"):
            expect(f"the final state of {application}", states.get("Final-State"), "KILLED")
            return f"{killer.job} was killed while its task ran, and YARN has ended it"
        time.sleep(1)
