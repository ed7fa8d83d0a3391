"""Whole runs under Apache's jar, against `run-local`."""

import gzip
import json
import os
import shlex
import tarfile

import pytest
from support import JOBS, counted, jar, lines, parts, python, script, shell, streamkit

ON_YARN = [pytest.mark.cluster, pytest.mark.long]
on_both = pytest.mark.parametrize(
    "where", [pytest.param("local-mode", marks=pytest.mark.hadoop), pytest.param("yarn", marks=ON_YARN)]
)

AWKWARD = """two  words, "it's" ${user.name} $HOME \\ é=#"""
TWO_STEPS = {
    "job.yaml": """
        input: [data/, more/in.txt, more/in.txt]
        output: new/out
        compress: gzip
        skip_bad_records: 3
        steps:
          - {mapper: map.py, reducer: total.py, reducers: 2}
          - {reducer: total.py}
    """,
    "map.py": script("""
        def words(line):
            print("stray")
            task.count("lines = seen")
            return [(word, 1 // (word != "bad")) for word in line.split()]
        task.run_mapper(words)
    """),
    "total.py": script("task.run_reducer(lambda word, counts: [(word, sum(counts))])"),
    "data/a b,c [1] {x}*%41 é\\:${y}.txt": "a b\nbad\n",
    "data/zipped.gz": gzip.compress(b"b c\n"),
    "data/_hidden": "never\n",
    "more/in.txt": b"\xef\xbb\xbfc\r\nbad \xff\r\n",
}


@on_both
def test_steps_odd_inputs_skipped_records_and_the_json_match_a_local_run(site, where):
    site.write(TWO_STEPS | {"new/out/_SUCCESS": "", "new/out/part-00007": "old"})
    there = json.loads(
        site.run("job.yaml", "--json", "--overwrite", "--logs", "logs", "-D", "mapreduce.job.maps=1").stdout
    )
    here = json.loads(site.local("job.yaml", "--json", "--output", "here").stdout)
    out = site.folder / "new/out"
    assert sorted(os.listdir(out)) == ["_SUCCESS", "_skipped", "part-00000.gz"]
    assert gzip.decompress(parts(out)["part-00000.gz"]) == b"a\t1\nb\t2\nc\t3\n"
    stores = [sorted((f / "_skipped/records.jsonl").read_text().splitlines()) for f in (out, site.folder / "here")]
    assert stores[0] == stores[1] and len(stores[0]) == 3
    assert there.keys() == here.keys()
    for ours, theirs in zip(there["steps"], here["steps"], strict=True):
        assert ours["partitions"] == theirs["partitions"]
        assert sorted(task["log"] for task in ours["tasks"]) == sorted(task["log"] for task in theirs["tasks"])
        for group in ("streamkit", "job"):
            assert ours["counters"].get(group) == theirs["counters"].get(group)
    assert (site.folder / "logs/1-map-0.log").read_text().startswith("stray\n")


@on_both
def test_a_task_sees_what_it_sees_locally_on_a_bare_python_3_9(site, where):
    step = {
        "mapper": {"command": ["python3", "sub dir/look.py", AWKWARD, ""]},
        "env": {"AWKWARD": AWKWARD},
        "settings": {"mapred.input.format.class": "org.apache.hadoop.mapred.KeyValueTextInputFormat"},
    }
    job = {"input": "-", "files": ["tmp2/", "é:,'.txt"], "archives": "a b.tgz#packed", "steps": [step]}
    site.write({"job.yaml": json.dumps(job), "tmp2/job.xml": "x", "é:,'.txt": "y", "unshipped": ""})
    site.write({
        "sub dir/helper.py": "",
        "sub dir/look.py": """
            import helper, os, sys
            found = sorted(os.path.join(d, n) for d, _, names in os.walk(".", followlinks=True) for n in names)
            found = [name for name in found if "__pycache__" not in name]
            print(ascii([sys.stdin.read(), sys.argv[1:], os.environ["AWKWARD"], found]))
            print(*sys.version_info[:2], sep=".")
        """,
    })  # fmt: skip
    with tarfile.open(site.folder / "a b.tgz", "w:gz") as archive:
        archive.add(site.folder / "unshipped", "inside")
        link = tarfile.TarInfo("python")
        link.type, link.linkname = tarfile.SYMTYPE, python("3.9")
        archive.addfile(link)
    seen, version = site.run(
        ".", "--output", "-", "--python", "packed/python", "-Dmapreduce.job.maps=1", input=b"k\n"
    ).stdout.splitlines()
    assert seen == site.local(".", "--output", "-", input=b"k\n").stdout.splitlines()[0]
    assert version == b"3.9\t"
    assert b"./packed/inside" in seen and b"unshipped" not in seen


@pytest.mark.hadoop
def test_an_input_with_no_files_gives_empty_parts(site):
    (site.folder / "empty").mkdir()
    site.run(JOBS / "wordcount", "--input", "empty", "--output", "out")
    assert parts(site.folder / "out") == {"part-00000": b"", "part-00001": b""}


@pytest.mark.hadoop
def test_the_commands_of_a_dry_run_can_be_pasted_into_a_shell(site):
    site.write({"it's here/in.txt": "a b a\n"})
    words = ["run-hadoop", JOBS / "wordcount", "it's here", "--output", "my out", "--dry-run", *site.options]
    printed = streamkit(*words, "--python", python("3.9"), "--queue", "etl", cwd=site.folder, env=site.env).stdout
    assert b"mapreduce.job.queuename=etl" in printed and not (site.folder / "my out").exists()
    shell(printed.decode())
    assert lines(site.folder / "my out") == counted("a b a")
    assert not os.listdir(site.temporary)


@pytest.mark.hadoop
def test_the_options_that_bundle_prints_run_an_mrjob_under_the_bare_jar(site):
    site.write({
        "in.txt": "a b a\n",
        "mr_count.py": """
            from mrjob.job import MRJob
            class Count(MRJob):
                def mapper(self, _, line):
                    yield from ((word, 1) for word in line.split())
                def reducer(self, word, counts):
                    yield word, sum(counts)
            if __name__ == "__main__":
                Count.run()
        """,
    })  # fmt: skip
    words = ["bundle", "mr_count.py", "--python", python("3.13"), "--output", "my job, packed.zip"]
    options = streamkit(*words, cwd=site.folder).stdout.decode()
    (site.folder / "mr_count.py").unlink()
    jar(*shlex.split(options), "-input", "in.txt", "-output", "out", cwd=site.folder)
    assert lines(site.folder / "out") == [b'"a"\t2', b'"b"\t1']
