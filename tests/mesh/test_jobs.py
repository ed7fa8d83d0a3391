"""A job.yaml as a route."""

import os
from pathlib import Path

import pytest
from support import JOBS, counted, lines, script, streamkit, write

from streamkit import local
from streamkit.errors import StreamkitError
from streamkit.mesh import halves
from streamkit.plan.jobfile import JobFile
from streamkit.plan.result import add_counters

TEXTS = {"a": "to be or not to be\n007 1e5 é\n", "b": "that is the question to ask\n", "c": "be\tquick\r\nbe still"}
SCRIPTS = {
    "map.py": script("task.run_mapper(lambda line: ((w, 1) for w in line.split()), combiner=sum)"),
    "sum.py": script("task.run_reducer(lambda key, values: [(key, sum(values))])"),
    "swap.py": script("task.run_mapper(lambda word, n: [((n, word), [word, '\\t'])], takes='pair')"),
    "list.py": script("task.run_reducer(lambda key, values: [(key, list(values))])"),
    "ints.py": script("task.run_mapper(lambda line: [(1, int(line))])"),
    "mr.py": """
        from mrjob.job import MRJob
        class Count(MRJob):
            def mapper(self, _, line):
                yield from ((word, 1) for word in line.split())
            def combiner(self, word, counts):
                yield word, sum(counts)
            reducer = combiner
        if __name__ == "__main__":
            Count.run()
    """,
}


def test_word_count_over_three_nodes_equals_run_local_over_all_their_files(network, tmp_path):
    job, data = JOBS / "wordcount/job.yaml", write(tmp_path / "data", TEXTS)
    nodes = [network.start(name, "--input", data / name, app=job) for name in TEXTS]
    for name, node in zip(TEXTS, nodes):
        network.name(name, node.url)
    streamkit("run-local", job, "--input", data, "--output", tmp_path / "out")
    rows = nodes[1].ask("/wordcount?distributednodes=*").rows
    found = sorted(f"{row['key']}\t{row['value']!r}".encode() for row in rows)
    assert found == lines(tmp_path / "out") == counted(" ".join(TEXTS.values()))

    (data / "c").unlink()
    answer = nodes[0].ask("/wordcount?distributednodes=*&partial=allow&sort=-value&limit=1")
    assert (answer.rows, answer.statuses["c"]) == ([{"key": "to", "value": 3}], "failed")
    assert "does not exist" in nodes[2].log and str(data).encode() not in answer.body


def in_halves(folder, *sources):
    """Return the job's output and each node's record count, with the map side run once for each source."""

    def run(name, side, inputs=(), **more):
        (folder / name).mkdir()
        return halves.run(halves.Order(str(folder), inputs, side, {}, 60, 1 << 20, **more), folder / name)

    mapped, counters = [run(f"map{n}", "map", (str(source),)) for n, source in enumerate(sources)], {}
    for share in mapped:
        add_counters(counters, share["counters"])
    done = run("reduce", "reduce", parts=[part for share in mapped for part in share["parts"]], counters=counters)
    return b"".join(done["parts"]), [share["count"] for share in mapped]


@pytest.mark.parametrize(
    "steps",
    [
        pytest.param("{mapper: map.py, combiner: sum.py, reducer: sum.py, reducers: 3}", id="combiner"),
        pytest.param(
            "{mapper: map.py, reducer: sum.py}, {mapper: swap.py, reducer: list.py, sort: {then: descending}}",
            id="two-steps",
        ),
        pytest.param(
            "{mapper: map.py}, {mapper: swap.py, reducer: list.py, sort: {then: descending}}", id="map-only-then-sort"
        ),
        pytest.param("{mapper: tr a-z A-Z}", id="no-reducer"),
        pytest.param(
            "{mapper: cat, reducer: cat -A, settings: "
            "{stream.num.map.output.key.fields: 3, stream.map.output.field.separator: ' '}}",
            id="short-keys",
        ),
        pytest.param("""{mapper: "sed 's/^/LongValueSum:/; s/[ \\t].*/\\t1/'", reducer: aggregate}""", id="aggregate"),
        pytest.param("{mrjob: mr.py}", id="mrjob"),
    ],
)
def test_a_job_in_halves_equals_the_whole_job(tmp_path, steps):
    write(tmp_path, {"job.yaml": f"steps: [{steps}]", **SCRIPTS})
    data = write(tmp_path / "data", TEXTS)
    (tmp_path / "empty").mkdir()
    local.run(JobFile(tmp_path).plan([str(data)], str(tmp_path / "whole")))
    output, _ = in_halves(tmp_path, data / "[ab]", tmp_path / "empty", data / "c")
    assert sorted(output.splitlines()) == lines(tmp_path / "whole") != []


def test_a_mapper_combines_before_its_output_travels(tmp_path):
    write(
        tmp_path, {"job.yaml": "steps: [{mapper: map.py, reducer: sum.py}]\ncompress: gzip", "in": "a " * 99, **SCRIPTS}
    )
    assert in_halves(tmp_path, tmp_path / "in") == (b"a\t99\n", [1])


def test_the_skip_budget_is_for_all_nodes_together(tmp_path):
    job = "steps: [{mapper: ints.py, reducer: sum.py}]\nskip_bad_records: 1"
    write(tmp_path, {"job.yaml": job, "in": "1\noops\n", **SCRIPTS})
    with pytest.raises(StreamkitError, match="2 bad records"):
        in_halves(tmp_path, tmp_path / "in", tmp_path / "in")


def test_a_route_sets_only_declared_parameters_and_its_deadline_ends_the_tasks(network, tmp_path):
    mapper = f"""
        import os, time
        def each(line):
            if task.param("nap") != "0":
                open({str(tmp_path / "pid")!r}, "w").write(str(os.getpid()))
                time.sleep(100)
            yield task.param("word"), (1.5, "007")
        task.run_mapper(each)
    """
    app = f"""
        from streamkit.mesh import Mesh
        app = Mesh()
        app.job("/say/{{word}}", {str(tmp_path)!r}, columns={{"word": str, "x": float, "code": str}})
    """
    job = "input: in\nparams: {nap: 0}\nsteps: [{mapper: m.py}]"
    write(tmp_path, {"job.yaml": job, "m.py": script(mapper), "in": "x\n", "app.py": app, "tmp/.keep": ""})
    node = network.start("a", app=tmp_path / "app.py", env={"TMPDIR": str(tmp_path / "tmp")})
    assert node.ask("/say/$(id)").rows == [{"word": "$(id)", "x": 1.5, "code": "007"}]
    assert node.ask("/say/x?PATH=y").status == node.ask("/say/x?nap=%00").status == 400
    for seconds in (1, 4, 16):  # on a busy machine, a task is slow to start
        assert node.ask(f"/say/x?nap=1&timeout={seconds}").status == 504
        if (tmp_path / "pid").exists():
            break
    command = Path("/proc", (tmp_path / "pid").read_text(), "cwd")
    network.until(lambda: not os.path.exists(command) and os.listdir(tmp_path / "tmp") == [".keep"], 30)
