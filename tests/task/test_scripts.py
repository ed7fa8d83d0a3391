"""Scripts in a shell pipeline, with nothing but the runtime."""

import sys

import pytest
from support import JOBS, ROOT, python, run, script, shell, write

WC_MAP, WC_REDUCE = JOBS / "wordcount/wc_map.py", JOBS / "wordcount/wc_reduce.py"
SHOW = script("task.run_reducer(lambda key, values: [(ascii(key), ascii(sorted(values, key=repr)))])")


def piped(folder, mapper, reducer=SHOW, start="./", **options):
    write(folder, {"m.py": mapper, "r.py": reducer})
    return shell(f"{start}m.py | LC_ALL=C sort | {start}r.py", cwd=folder, **options)


def test_a_mapper_writes_prefixed_lines():
    assert run(WC_MAP, input=b"the the the\n").stdout == b"@sk:the\t3\n"
    assert run(WC_MAP, input=b"the\n", env={"STREAMKIT_PREFIX": "!!"}).stdout == b"!!the\t1\n"
    assert run(WC_MAP, input=b"the\n", env={"STREAMKIT_PREFIX": ""}).stdout == b"the\t1\n"


def test_a_mapper_can_write_to_a_file(tmp_path):
    shell(f"{WC_MAP} > out", cwd=tmp_path, input=b"a\n")
    assert (tmp_path / "out").read_bytes() == b"@sk:a\t1\n"


def test_the_runtime_needs_only_the_standard_library_of_python_39(tmp_path):
    start = f"{python('3.9')} -S -m streamkit.task"
    done = shell(f"{start} {WC_MAP} | LC_ALL=C sort | {start} {WC_REDUCE}", cwd=ROOT, input=b"a b a")
    assert done.stdout == b"a\t2\nb\t1\n"


def test_importing_the_runtime_loads_nothing_slow():
    loaded = run(sys.executable, "-S", "-c", "import streamkit.task, sys; print(*sys.modules)", cwd=ROOT).stdout.split()
    assert not {b"re", b"json", b"typing", b"enum", b"threading", b"ujson", b"click"} & set(loaded)


@pytest.mark.parametrize(
    "takes, shown",
    [
        ("line", r"'a\tb'	['x']|'\udcff'	['x']"),
        ("bytes", r"b'a\tb'	['x']|b'\xff'	['x']"),
        ("block", r"b'a\tb\n\xff\n'	['x']"),
    ],
)
def test_each_form_gets_clean_lines_in_any_locale(tmp_path, takes, shown):
    mapper = script(f"task.run_mapper(lambda item: [(item, 'x')], takes={takes!r})")
    done = piped(tmp_path, mapper, input=b"\xef\xbb\xbfa\tb\r\n\xff", env={"LC_ALL": "POSIX", "PYTHONUTF8": "0"})
    assert done.stdout.decode().splitlines() == shown.split("|")


def test_the_whole_stream_forms_allow_set_up_and_totals(tmp_path):
    mapper = script("task.run_mapper(lambda lines: [(next(lines), sum(map(int, lines)))], stream=True)")
    reducer = script("task.run_reducer(lambda groups: [('all', {k: sum(v) for k, v in groups})], stream=True)")
    assert piped(tmp_path, mapper, reducer, input=b"n\n1\n2\n").stdout == b'all\t{"n": 3}\n'


def test_the_reducer_gets_what_the_mapper_yielded(tmp_path):
    pairs = [(None, b"\xff\n"), (True, {"a": [1.5]}), (-2, "\t\r\n"), (10, 10**30), (("a\t", 1), None), ("é", "")]
    done = piped(tmp_path, script(f"task.run_mapper(lambda _: {pairs!a})"), input=b"\n")
    assert done.stdout.decode().splitlines() == [f"{key!a}\t{[value]!a}" for key, value in pairs]


NOISE = {
    "print": "print('x\\t9')",
    "no newline": "print('loading...', end='', flush=True)",
    "C": "ctypes.CDLL(None).printf(b'x\\t9\\n' * 40)",
    "descriptor": "os.write(1, b'x')",
    "child": "line.endswith('00') and os.system('printf x; cat')",
    "not UTF-8": "print('\\udcff')",
}


@pytest.mark.parametrize("start", ["./", "python3 "])
@pytest.mark.parametrize("noise", NOISE)
def test_stray_output_never_changes_the_result(tmp_path, noise, start):
    head = f"import atexit, ctypes, os\ndef noise(line='00'): {NOISE[noise]}\natexit.register(noise)\n"
    early = "noise()\n" * (noise not in ("child", "not UTF-8"))
    mapper = script(f"{head}{early}task.run_mapper(lambda line: [noise(line), (line[-1], 1)][1:])")
    # Only the runtime's own way of starting a script guards what a reducer flushes at import.
    reducer = script(f"{head}{early * (start == './')}task.run_reducer(lambda k, v: [noise(), (k, sum(v))][1:])")
    done = piped(tmp_path, mapper, reducer, start, input="".join(f"{n:020}\n" for n in range(5000)).encode())
    assert done.stdout == "".join(f"{digit}\t500\n" for digit in range(10)).encode()
    assert done.stderr


def test_lines_without_the_prefix_are_logged_and_counted():
    done = run(WC_REDUCE, input=b"@sk:a\t1\nloading\t5\nready\n")
    assert done.stdout == b"a\t1\n"
    assert "loading\t5\n" in done.stderr and "reporter:counter:streamkit,Stray lines dropped,2\n" in done.stderr


@pytest.mark.parametrize(
    "lines, message",
    [
        (b"a\t1\nb\t1\n", "none of the 2 input lines has the prefix"),
        (b"@sk:a\t1\n@sk:b\t1\n@sk:a\t1\n", "LC_ALL=C sort"),
        (b"@sk:a\t1\n@sk:B\t1\n", "LC_ALL=C sort"),
        (b"@sk:a\t1 oops\n", "not a typed record"),
        (b"@sk:a\n", "not a typed record"),
    ],
)
def test_a_pipeline_that_would_give_a_wrong_answer_fails(lines, message):
    done = run(WC_REDUCE, input=lines, ok=False)
    assert message in done.stderr and not done.stdout


def test_on_hadoop_a_partition_of_noise_alone_is_no_error():
    env = {"mapreduce_task_id": "t", "STREAMKIT_WIRE": "plain,typed,plain"}
    assert run(WC_REDUCE, input=b"loading\t\n", env=env).stdout == b""


@pytest.mark.parametrize(
    "body, message",
    [
        ("pass", "give it as a command: python3 ./m.py"),
        ("task.run_mapper(lambda line: ['ab'])", "yield key, value"),
        ("task.run_mapper(lambda line: None)", "must yield (key, value) pairs"),
        ("task.run_mapper(lambda line: [([], 1)], combiner=sum)", "a key cannot be a list"),
        ("task.run_mapper(lambda line: [('\\ud800', 1)])", "cannot be written"),
        ("import decimal; task.run_mapper(lambda line: [(1, decimal.Decimal('.1'))])", "str(value)"),
        ("task.run_mapper(lambda line: next(iter([])))", "StopIteration"),
        ("task.run_mapper(lambda line: exit(0))", "sys.exit(0)"),
        ("input(); task.run_mapper(lambda line: [])", "read from sys.stdin"),
        ("task.run_mapper(lambda line: [], takes='lines')", "'line', 'bytes'"),
        ("task.param('day')", "--param day=VALUE"),
        ("task.run_mapper(lambda line: [(1, 1 / int(line))])", "on input line 2: '0'"),
    ],
)
def test_a_mistake_is_named(tmp_path, body, message):
    write(tmp_path, {"m.py": script(body)})
    assert message in run("./m.py", cwd=tmp_path, input=b"1\n0\n", ok=False).stderr


def test_counters_are_batched_and_start_on_a_line_of_their_own(tmp_path):
    mapper = script("task.run_mapper(lambda line: task.count('a,b') or print(end='x', flush=True) or [])")
    stderr = piped(tmp_path, mapper, input=b"\n" * 1000).stderr
    assert [line for line in stderr.splitlines() if "reporter" in line] == ["reporter:counter:job,a;b,1000"]


def test_a_closed_stdout_ends_a_task_quietly():
    """The keys overfill a pipe, but are too few for the combiner to change their order."""
    done = run("bash", "-c", f"seq 1000000001 1000009000 | {WC_MAP} | head -1; test ${{PIPESTATUS[1]}} = 141")
    assert (done.returncode, done.stdout, done.stderr) == (0, b"@sk:1000000001\t1\n", "")
