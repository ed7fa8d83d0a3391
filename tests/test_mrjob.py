"""Unmodified MRJobs: each feature of mrjob, noise, mistakes, and the same jobs under Apache's jar."""

import bz2
import gzip
import importlib.util
import json
import os
import shutil
import sys
from collections import Counter
from pathlib import Path

import pytest
from mrjob_support import COUNT, by_mrjob, mrjob
from support import HADOOP, JOBS, ROOT, lines, python, run, streamkit, write

from streamkit.errors import StreamkitError
from streamkit.plan.jobfile import JobFile

ON_HADOOP = ["run-hadoop", "--hadoop", HADOOP]
RUNNERS = [pytest.param(["run-local"], id="local"), pytest.param(ON_HADOOP, id="hadoop", marks=pytest.mark.hadoop)]
ON_CLUSTER = pytest.param(["run-hadoop"], id="cluster", marks=[pytest.mark.cluster, pytest.mark.long])
A_B_A = [b'"a"\t2', b'"b"\t1']

# Each job's output for TEXT must be that of `mrjob -r local`, byte for byte.
TEXT = b"b a 10\na c 9\n\ncaf\xe9 a\t2 \n"
SAME_AS_MRJOB = {
    "hooks-and-a-combiner-that-changes-keys": """
        def mapper_init(self):
            yield "INIT", 0
        def mapper(self, _, line):
            return [(word, 1) for word in line.split()] or None
        def mapper_final(self):
            yield "FINAL", 0
        def combiner_init(self):
            self.seen = []
        def combiner(self, word, counts):
            self.seen.append(word)
            yield word.lower(), sum(counts)
        def combiner_final(self):
            yield "seen", self.seen
        def reducer(self, word, values):
            yield word, str(list(values))
    """,
    "a-combiner-reads-what-the-protocol-wrote": """
        def mapper(self, _, line):
            self.mapped, box = True, []
            for word in line.split():
                yield word, 1
                box.append(word)
                for key in (1, True, None, ("a", 1.5)):
                    yield key, (box, {2: word.isalpha()})
        def combiner(self, key, values):
            yield repr(key), repr([hasattr(self, "mapped"), self.options.run_combiner, hasattr(values, "__len__")])
            yield repr(key), sum(len(repr(value)) for value in values)
        def reducer(self, key, values):
            yield key, repr(sorted(map(str, values))[-1]) if key[0] == "'" else repr(sorted(map(str, values)))
    """,
    "sorted-values-and-text-protocols": """
        SORT_VALUES = True
        INTERNAL_PROTOCOL, OUTPUT_PROTOCOL = protocol.TextProtocol, protocol.TextValueProtocol
        def mapper(self, _, line):
            for word in line.split():
                yield str(len(word)), word
        def combiner(self, size, words):
            yield from ((size, word[::-1]) for word in words)
        def reducer(self, size, words):
            yield None, f"{size}:{'|'.join(words)}"
    """,
    "commands-and-filters": """
        INPUT_PROTOCOL, INTERNAL_PROTOCOL = protocol.BytesValueProtocol, protocol.PickleProtocol
        OUTPUT_PROTOCOL = protocol.ReprProtocol
        def split(self, _, line):
            yield from ((word, {len(line)}) for word in line.split())
        def join(self, word, sizes):
            yield word, sorted(set().union(*sizes))
        def steps(self):
            return [
                MRStep(mapper_cmd=["sed", "s/c/'$c'/"], combiner_cmd="uniq"),
                MRStep(mapper_pre_filter="grep -a ' ' | head -3", mapper=self.split, combiner=self.join,
                       combiner_pre_filter="cat", reducer_pre_filter="grep -v caf", reducer=self.join),
                MRStep(reducer_cmd="tr a-z A-Z"),
            ]
    """,
    "overridden-methods-and-own-streams": """
        def mapper(self, _, line):
            yield [len(line) % 2, "x"], line
        def map_pairs(self, pairs, step_num=0):
            yield [7, "header"], self.stdin.readline().decode()
            yield from super().map_pairs(pairs, step_num)
        def reducer(self, key, values):
            self.stdout.write(key.pop().encode() + b"\\t")
            yield key, len(list(values))
        def execute(self):
            self.run_reducer(step_num=0) if self.options.run_reducer else super().execute()
    """,
}


def run_job(folder, body, *args, top="", data=b"a b a\n", runner=("run-local",), **options):
    write(folder, {"job.py": mrjob(body, top), "in.txt": data})
    return streamkit(*runner, "job.py", "in.txt", *args, cwd=folder, **options)


def output(done):
    return sorted(done.stdout.splitlines())


@pytest.mark.parametrize("name", SAME_AS_MRJOB)
def test_the_output_is_that_of_mrjobs_local_runner(name, tmp_path):
    # Neither runner splits a gzip file, and mrjob is told to use the standard JSON library, as we do.
    top = "MRJob.INTERNAL_PROTOCOL = MRJob.OUTPUT_PROTOCOL = protocol.StandardJSONProtocol"
    write(tmp_path, {"job.py": mrjob(SAME_AS_MRJOB[name], top), "in.gz": gzip.compress(TEXT)})
    theirs = output(by_mrjob("job.py", "in.gz", cwd=tmp_path))
    assert theirs and output(streamkit("run-local", "job.py", "in.gz", cwd=tmp_path)) == theirs


@pytest.mark.hadoop
@pytest.mark.parametrize("name", ["sorted-values-and-text-protocols", "commands-and-filters"])
def test_hadoop_gives_the_output_of_run_local(name, tmp_path):
    write(tmp_path, {"job.py": mrjob(SAME_AS_MRJOB[name]), "in.gz": gzip.compress(TEXT)})
    argv = ["job.py", "in.gz", "--", "-D", "mapreduce.job.reduces=2"]
    local = streamkit("run-local", *argv, cwd=tmp_path).stdout
    assert local and streamkit(*ON_HADOOP, *argv, cwd=tmp_path).stdout == local


@pytest.mark.parametrize("runner", RUNNERS)
def test_noise_from_python_c_and_children_goes_to_the_log(runner, tmp_path):
    top = """
        import ctypes, subprocess
        def chatter():
            print("python...", end="", flush=True)
            ctypes.CDLL(None).printf(b"C...")
            subprocess.run("cat; printf child...", shell=True)
        print("loading...", end="", flush=True)
    """
    body = COUNT.replace("yield", "chatter(); self.increment_counter('g', 'a,b'); yield")
    done = run_job(tmp_path, body, "--logs", "logs", top=top, runner=runner)
    assert output(done) == A_B_A
    assert "g: a;b = 7" in done.stderr
    log = "".join(path.read_text() for path in (tmp_path / "logs").rglob("*") if path.is_file())
    assert all(noise in log for noise in ("loading...", "python...", "C...", "child..."))


@pytest.mark.parametrize("runner", [*RUNNERS, ON_CLUSTER])
def test_files_arguments_settings_and_raw_input_reach_the_tasks(runner, tmp_path):
    body = """
        FILES, DIRS, ARCHIVES = ["more/f.txt", "more/f.txt#g"], ["more/"], ["pack.zip#unpacked"]
        JOBCONF = {"my.flag": True, "my.name": "class", "my.gone": None}
        def configure_args(self):
            super().configure_args()
            self.add_passthru_arg("--say", action="append")
            self.add_file_arg("--table")
        def mapper_raw(self, path, uri):
            yield uri, [path.endswith(".x.bin"), open(path, "rb").read().hex()]
            os.remove(path)
        def mapper_final(self):
            names = ["f.txt", "g", "more/f.txt", "unpacked/f.txt", self.options.table]
            settings = [os.environ.get(name) for name in ("my_flag", "my_name", "my_gone", "E")]
            yield "job", [[open(name).read() for name in names], settings, self.options.say]
        def reducer(self, key, values):
            yield key, next(values)
    """
    data = b"\xef\xbb\xbf\0\r\n\xff"
    inputs = {"in/a b[1].x.bin": data, "in/b.x.bin.gz": gzip.compress(data), "in/c.x.bin.bz2": bz2.compress(data)}
    write(tmp_path, {"code/job.py": mrjob(body), "code/more/f.txt": "F", "f.txt": "table", **inputs})
    shutil.make_archive(tmp_path / "code/pack", "zip", tmp_path / "code/more")
    said = ['it\'s "$x"', "", "-n"]
    args = ["--table", "f.txt", "-D", "my.name=given", "--cmdenv", "E=e", *(f"--say={word}" for word in said)]
    if runner == ["run-hadoop"]:  # the test cluster gives its JVMs Hadoop's jars by an option, not by this variable
        args += ["--cmdenv", os.path.expandvars("CLASSPATH=$HADOOP_CONF_DIR:$HADOOP_HOME/lib/*")]
    done = streamkit(*runner, "code/job.py", "in", "--", *args, cwd=tmp_path)
    pairs = (map(json.loads, line.split(b"\t")) for line in output(done))
    assert {key.rpartition(f"{tmp_path}/")[2]: value for key, value in pairs} == {  # run-hadoop uploads its input
        "job": [["F", "F", "F", "F", "table"], ["true", "given", None, "e"], said],
        **{name: [True, data.hex()] for name in inputs},
    }
    assert all((tmp_path / name).exists() for name in inputs)


def test_in_a_job_file_paths_start_at_its_folder_and_other_steps_may_follow(tmp_path):
    body = """
        def configure_args(self):
            super().configure_args()
            self.add_file_arg("--table")
        def mapper(self, _, line):
            yield helper.NAME, open(self.options.table).read()
    """
    job = "input: t\noutput: out\nsteps:\n- mrjob: {script: code/job.py, args: --table t}\n- mapper: tr a-z A-Z\n"
    files = {"job.yaml": job, "t": "one", "code/job.py": mrjob(body, "import helper"), "code/helper.py": "NAME = 'h'"}
    streamkit("run-local", write(tmp_path, files))
    assert lines(tmp_path / "out") == [b'"H"\t"ONE"']


def test_a_job_may_ship_the_package_that_it_is_in(tmp_path):
    body = "DIRS = ['../team']\ndef mapper(self, _, line):\n    from team import NAME\n    yield NAME, line"
    write(tmp_path, {"team/job.py": mrjob(body), "team/__init__.py": "NAME = 't'"})
    assert streamkit("run-local", tmp_path / "team/job.py", input=b"a\n").stdout == b'"t"\t"a"\n'


@pytest.mark.parametrize("key, counts", [("", [3, 1, 0]), ("reducers: 5", [5, 1, 0])])
def test_a_steps_jobconf_beats_the_job_file_which_beats_the_class(key, counts, tmp_path):
    body = """
        JOBCONF = {"mapred.reduce.tasks": 3}
        def steps(self):
            last = MRStep(reducer_cmd="cat", jobconf={"mapreduce.job.reduces": 1})
            return [MRStep(reducer_cmd="cat"), last, MRStep(mapper_cmd="cat")]
    """
    write(tmp_path, {"job.py": mrjob(body), "job.yaml": f"steps:\n- mrjob: job.py\n  {key}\n"})
    assert [step.reducers for step in JobFile(tmp_path).plan().steps] == counts


def test_every_node_encodes_alike_and_needs_only_python_3_9_and_mrjob(tmp_path):
    assert importlib.util.find_spec("ujson")
    (tmp_path / "mrjob").symlink_to(Path(importlib.util.find_spec("mrjob").origin).parent)
    write(tmp_path, {"job.py": mrjob(COUNT.replace("yield word, 1", "yield (word, 1e-5), 1"))})
    task = ("-m", "streamkit.task.mrjob_task", "job.py", "--mapper")
    for node in ([sys.executable], [python("3.9"), "-S"], [python("3.13"), "-S"]):
        done = run(*node, *task, cwd=tmp_path, input=b"a/b\n", env={"PYTHONPATH": str(ROOT)})
        assert done.stdout == b'["a/b", 1e-05]\t1\n'


def test_a_job_gets_the_real_modules_that_mrjob_was_spared(tmp_path):
    top = "import yaml; from urllib.request import Request; from mrjob import compat, parse"
    body = """
        def mapper(self, _, line):
            yield yaml.safe_load("[1]"), [compat.version_gte("2.10", "2.9"), parse.to_uri("/a b")]
    """
    assert output(run_job(tmp_path, body, top=top)) == [b'[1]\t[true, "file:///a%20b"]']


@pytest.mark.parametrize("value", ["1", "2", "[1][0] if word < 'w5' else 1.0"])
def test_a_combiner_table_past_its_budget_is_flushed_and_loses_nothing(value, tmp_path):
    top = "from streamkit.task import combine; combine.BUDGET = 20_000"
    data = " ".join(f"w{number % 500} hot" for number in range(5000)).encode()
    done = run_job(tmp_path, COUNT.replace("word, 1", f"word, {value}"), "--json", "--output=o", top=top, data=data)
    unit = 2 if value == "2" else 1
    counts = dict(map(json.loads, line.split(b"\t")) for line in lines(tmp_path / "o"))
    assert counts == {"hot": 5000 * unit} | {f"w{number}": 10 * unit for number in range(500)}
    assert 501 < json.loads(done.stdout)["steps"][0]["counters"]["Map-Reduce Framework"]["Map output records"] < 10_000


@pytest.mark.parametrize("fold", [sum, max])
def test_a_combiner_gets_each_value_of_many_scattered_keys(fold, tmp_path):
    words = [f"w{number * 7919 % 50_000}" for number in range(120_000)]
    body = COUNT.replace("sum(", f"{fold.__name__}(") + "    def mapper_final(self): return [('w7', 2), ('w7', 3)]\n"
    run_job(tmp_path, body, "--output=o", data=" ".join(words).encode())
    values = {word: [1] * count for word, count in Counter(words).items()}
    values["w7"] += [2, 3]
    found = dict(map(json.loads, line.split(b"\t")) for line in lines(tmp_path / "o"))
    assert found == {word: fold(ones) for word, ones in values.items()}


@pytest.mark.parametrize("extra", ["", "def combiner_init(self): pass"], ids=["in-the-mapper", "in-a-process"])
def test_streamkit_test_names_a_combiner_that_changes_the_result(extra, tmp_path):
    body = COUNT.replace("yield word, sum(counts)", "yield word, 2 * sum(counts)", 1) + f"    {extra}\n"
    job = "steps:\n- mrjob: job.py\ntests:\n- {input: in.txt, expected: want.tsv}\n"
    write(tmp_path, {"job.py": mrjob(body), "job.yaml": job, "in.txt": "a b a\n", "want.tsv": '"a"\t4\n"b"\t2\n'})
    done = streamkit("test", tmp_path, ok=False)
    assert "combiner" in done.stdout.decode() + done.stderr


SPLIT = """
    def mapper(self, _, line):
        user, number = line.split(",")
        yield user, int(number)
"""
CSV = b"u,1\nu,2\noops\nu,3\n"
USER_STRING = "__import__('collections').UserString"  # equals a str, but JSON cannot hold it


@pytest.mark.parametrize(
    "body, data, said",
    [
        (SPLIT, CSV, ["in.txt:3", "'oops'", 'File "job.py"', "ValueError"]),
        (SPLIT + "    def mapper_pre_filter(self): return 'grep -v 1'", CSV, ["pre-filter: 'oops'"]),
        (SPLIT + "    def reducer(self, key, values): 1 / 0", b"u,1\n", ["key: 'u'", "ZeroDivisionError"]),
        (SPLIT + "    def mapper_pre_filter(self): return 'no-such-filter'", CSV, ["status 127"]),
        ("INPUT_PROTOCOL = protocol.JSONValueProtocol\ndef mapper(*_): pass", b"1\n{\n", ["in.txt:2", "JSONDecode"]),
        ("def mapper(self, _, line): yield line, {1}", CSV, ["in.txt:1", "JSON cannot hold a set"]),
        (COUNT.replace("yield word, 1", f"yield from [(word, 1), ({USER_STRING}(word), 1)]"), CSV, ["a UserString"]),
        ("def mapper(self, _, line): return next(iter([]))", CSV, ["StopIteration"]),
        ("def mapper(self, _, line): sys.exit()", CSV, ["sys.exit(0)"]),
        (COUNT, "a b\n".encode("utf-16"), ["UTF-16"]),
    ],
    ids=["mapper", "filtered", "reducer", "filter", "protocol", "value", "key", "stop", "exit", "utf-16"],
)
def test_a_failure_names_its_record_or_key(body, data, said, tmp_path):
    stderr = run_job(tmp_path, body, data=data, ok=False).stderr
    assert [text for text in said if text not in stderr] == []


def test_bad_records_can_be_skipped(tmp_path):
    job = "input: in.txt\noutput: out\nskip_bad_records: 1\nsteps:\n- mrjob: job.py\n"
    streamkit("run-local", write(tmp_path, {"job.py": mrjob(SPLIT), "job.yaml": job, "in.txt": CSV}))
    assert lines(tmp_path / "out") == [b'"u"\t1', b'"u"\t2', b'"u"\t3']


@pytest.mark.parametrize(
    "source, args, said",
    [
        (mrjob(COUNT), ["-r", "emr"], "-r is an option of mrjob's runners"),
        (mrjob(COUNT), ["--setup", "true"], "--setup is an option of mrjob's runners"),
        (mrjob(COUNT), ["in.txt"], "name the input before --"),
        (mrjob(COUNT), ["--nope"], "unrecognized arguments: --nope"),
        (mrjob(COUNT), ["--files", "gone.txt"], "gone.txt does not exist"),
        (mrjob(COUNT), ["-D", "mapreduce.job.reduces=0"], "reducer would never run"),
        (mrjob(COUNT), ["--files", "/dev/null#../up"], "cannot be shipped as '../up'"),
        (mrjob(COUNT), ["--files", "/dev/null#job.py"], "are both named job.py"),
        (mrjob("pass"), [], "has no steps"),
        (mrjob("def steps(self): return [MRStep(mapper=id), MRStep(mapper_raw=id)]"), [], "only the first step"),
        ("print('hello')", [], "does not run an MRJob"),
        ("import missing_module", [], "No module named 'missing_module'"),
        ("print 'Python 2'", [], "SyntaxError"),
    ],
    ids=lambda value: value if isinstance(value, str) and "\n" not in value else "",
)
def test_a_job_that_cannot_run_is_refused_before_any_task(source, args, said, tmp_path):
    with pytest.raises(StreamkitError) as refused:
        JobFile(write(tmp_path, {"job.py": source}) / "job.py", args).plan()
    assert said in str(refused.value)


def test_the_jobs_own_help_is_shown():
    assert "--min-length" in streamkit("run-local", JOBS / "mrjob/mr_count.py", "--", "--help").stderr


@pytest.mark.install
@pytest.mark.parametrize("version", ["3.12", "3.13"])
def test_an_mrjob_runs_after_a_plain_install(version, tmp_path):
    shutil.copytree(ROOT / "streamkit", tmp_path / "project/streamkit", ignore=shutil.ignore_patterns("__pycache__"))
    for name in ("setup.cfg", "pyproject.toml", "README.md", "LICENSE"):
        shutil.copy(ROOT / name, tmp_path / "project")
    run(python(version), "-m", "venv", tmp_path / "venv")
    programs = tmp_path / "venv/bin"
    run(programs / "pip", "install", "--quiet", "--no-compile", tmp_path / "project", timeout=600)
    folder = write(tmp_path / "job", {"job.py": mrjob(COUNT)})
    for command in ([programs / "streamkit", "run-local", "job.py"], [programs / "python", "job.py", "--no-conf"]):
        assert output(run(*command, cwd=folder, input=b"a b a\n")) == A_B_A
