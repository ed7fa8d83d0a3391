import pytest
from support import write

from streamkit.errors import StreamkitError
from streamkit.plan.jobfile import JobFile

CLEAN = "name: count\ninput: in\noutput: out\nsteps:\n  - mapper: m.py\n    reducer: r.py\n    reducers: 2\n"


def plan(folder, text, **files):
    write(folder, {"job.yaml": text, "m.py": "", "r.py": "", **files})
    return JobFile(folder / "job.yaml").plan()


@pytest.mark.parametrize(
    "saved",
    [
        pytest.param(b"\xef\xbb\xbf" + CLEAN.encode(), id="BOM"),
        pytest.param(CLEAN.replace("\n", "\r\n").encode(), id="CRLF"),
        pytest.param(CLEAN.encode("utf-16"), id="UTF-16"),
        pytest.param(CLEAN.replace("steps", "Steps").replace("mapper", "MAPPER").encode(), id="other case"),
        pytest.param(("\n" + CLEAN.replace("\n", "  \n\n") + "files:\n").encode(), id="empty lines and entries"),
        pytest.param(CLEAN.replace("2", '"2"').encode(), id="quoted number"),
    ],
)
def test_a_file_means_the_same_however_it_was_saved(tmp_path, saved):
    assert plan(tmp_path, saved) == plan(tmp_path, CLEAN)


def test_values_reach_tasks_as_they_were_typed(tmp_path):
    env = (
        plan(tmp_path, CLEAN + "env: {ZIP: 01234, Country: no}\nparams: {version: 1.10, day: 2026-01-02}").steps[0].env
    )
    assert (env["ZIP"], env["Country"]) == ("01234", "no")
    assert (env["STREAMKIT_PARAM_version"], env["STREAMKIT_PARAM_day"]) == ("1.10", "2026-01-02")


COMPARATOR = "mapreduce.job.output.key.comparator.class: org.apache.hadoop.mapred.lib.KeyFieldBasedComparator"
MISTAKES = [
    (CLEAN.replace("reducers", "reduers"), 7, 'rename it to "reducers"'),
    (CLEAN.replace("output", "ouptut"), 3, 'rename it to "output"'),
    (CLEAN.replace("2", "two"), 7, "a whole number"),
    (CLEAN.replace("2", "-1"), 7, ">= 0"),
    (CLEAN.replace("2", "0"), 7, "would never run"),
    (CLEAN.replace("r.py", "missing.py"), 6, "missing.py does not exist"),
    (CLEAN.replace("r.py", "{comand: cat}"), 6, 'rename it to "command"'),
    (CLEAN.replace("r.py", "awk 'oops"), 6, "no closing quotation"),
    (CLEAN.replace("    reducers", "\treducers"), 7, "indent with spaces"),
    (CLEAN.replace("input: ", "input:\N{NO-BREAK SPACE}"), 3, "no-break space"),
    (f"```yaml\n{CLEAN}```\n", 1, "Markdown"),
    (CLEAN + "input: again\n", 8, "given twice"),
    (CLEAN + "compress: zip\n", 8, "gzip, bzip2"),
    (CLEAN + "files: [a.txt]\n", 8, "a.txt does not exist"),
    (CLEAN + "files: [.]\n", 8, "holds the whole job"),
    (CLEAN + "env:\n  A B: c\n", 9, "cannot name"),
    (CLEAN + "    sort: {then: [downwards]}\n", 8, "ascending or descending"),
    (CLEAN + "    sort: {then: [numeric descending]}\n", 8, "yield the field as an int"),
    (CLEAN + "settings:\n  stream.map.output.field.separator: \\t\n", 9, "Hadoop has no escapes"),
    (CLEAN + "settings:\n  a.b: ''\n", 9, "is empty"),
    (CLEAN + 'settings:\n  a.b: "\\x01"\n', 9, "control character"),
    (CLEAN + "settings:\n  mapreduce.partition.keycomparator.options: -n\n", 9, "does nothing by itself"),
    (CLEAN + f"settings:\n  {COMPARATOR}\n  mapred.text.key.comparator.options: -rn\n", 10, "ignores -rn"),
    (CLEAN + f"settings:\n  {COMPARATOR}\n  mapred.text.key.comparator.options: -k2,2\n", 10, "looks only at the key"),
    ("name: x\n", 1, 'lacks the key "steps"'),
    ("- a\n", 1, "expected a mapping"),
    (CLEAN.encode() + b"# caf\xe9\n", 8, "UTF-8"),
    ("a: " + "[" * 100, 1, "nested deeper"),
    ("a: &a [*a]\n", 1, "aliases expand"),
    ("a0: &a0 [x, x]\n" + "".join(f"a{n + 1}: &a{n + 1} [{f'*a{n},' * 9}]\n" for n in range(12)), 1, "aliases expand"),
]


@pytest.mark.parametrize("text, line, message", MISTAKES, ids=[row[2] for row in MISTAKES])
def test_a_mistake_is_reported_with_its_line(tmp_path, text, line, message):
    with pytest.raises(StreamkitError) as caught:
        plan(tmp_path, text)
    assert caught.value.where == f"{tmp_path}/job.yaml:{line}"
    assert message in str(caught.value)


def test_a_huge_file_is_refused(tmp_path):
    with pytest.raises(StreamkitError, match="limit of 1 MiB"):
        plan(tmp_path, "#" * (2 << 20))


def test_scripts_their_neighbours_and_named_files_are_shipped_and_nothing_else(tmp_path):
    files = dict.fromkeys(["helper.py", "lib/__init__.py", "sum.awk", "side/stop.txt", "in", "notes.txt"], "")
    step = plan(tmp_path, CLEAN.replace("r.py", "awk -f sum.awk") + "files: side/stop.txt", **files).steps[0]
    assert [item.name for item in step.files] == [
        "helper.py",
        "lib",
        "m.py",
        "r.py",
        "side/stop.txt",
        "stop.txt",
        "sum.awk",
    ]


@pytest.mark.parametrize(
    "steps, wires",
    [
        ("{mapper: m.py, reducer: r.py}", ["plain,typed,plain"]),
        ("{mapper: m.py}", ["plain,plain,plain"]),
        ("{mapper: m.py, reducer: cat}", ["plain,plain,plain"]),
        ("{mapper: m.py, combiner: cat, reducer: r.py}", ["plain,plain,plain"]),
        ("{mapper: m.py}, {reducer: r.py}", ["plain,typed,typed", "typed,typed,plain"]),
        ("{reducer: r.py}, {mapper: cat -n}", ["plain,plain,plain", "plain,plain,plain"]),
    ],
)
def test_a_stream_is_typed_only_between_two_scripts(tmp_path, steps, wires):
    assert [step.env["STREAMKIT_WIRE"] for step in plan(tmp_path, f"steps: [{steps}]").steps] == wires
