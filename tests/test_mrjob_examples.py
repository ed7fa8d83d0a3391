"""The examples inside the installed mrjob package give what `mrjob -r local` gives."""

import gzip
import importlib.util
import json
from pathlib import Path

import pytest
from mrjob_support import by_mrjob
from support import streamkit, write

EXAMPLES = Path(importlib.util.find_spec("mrjob").origin).with_name("examples")
TEXT = "Up the hill runs a fox/hound, up and up\n\nthe café shuts\tunder the hill\nup goes the moon\n"


def decoded(line):
    """Floats are rounded, since the order of a sum is not defined."""
    return [json.loads(part, parse_float=lambda text: round(float(text), 9)) for part in line.split(b"\t")]


COMPARED = {
    "mr_count_lines_by_file": ([], decoded),
    "mr_count_lines_right": ([], decoded),
    "mr_count_lines_wrong": ([], decoded),
    "mr_grep": (["-e", "the [hc]"], bytes),
    "mr_log_sampler": (["--sample-size", "9"], bytes),  # all the lines, since the sample is random
    "mr_most_used_word": ([], decoded),
    "mr_next_word_stats": ([], decoded),
    "mr_text_classifier": (["--no-test-set", "--max-ngram-size", "2"], decoded),
    "mr_wc": ([], decoded),
    "mr_word_freq_count": ([], decoded),
    "mr_words_containing_u_freq_count": ([], decoded),
}
FAILING = {
    "mr_boom": "Exception: BOOM",
    "mr_jar_step_example": "is a JarStep",
    "mr_nick_nack": "LIBJARS (nicknack-1.0.1.jar)",
    "mr_nick_nack_input_format": "LIBJARS (nicknack-1.0.1.jar)",
    "mr_spark_wordcount": "is a SparkStep",
    "mr_spark_wordcount_script": "is a SparkScriptStep",
    "mr_sparkaboom": "is a SparkStep",
    "mr_spark_most_used_word": "is a SparkStep",
}
NEEDS_OUTSIDE_DATA = {"mr_phone_to_url"}


def test_every_example_is_accounted_for():
    assert {path.stem for path in EXAMPLES.glob("mr_*.py")} == {*COMPARED, *FAILING, *NEEDS_OUTSIDE_DATA}


@pytest.mark.parametrize("name", COMPARED)
def test_an_example_gives_the_results_of_mrjobs_local_runner(name, tmp_path):
    args, decode = COMPARED[name]
    # Neither runner splits a gzip file, so even a result that depends on the splits must agree.
    inputs = [write(tmp_path, {"in.gz": gzip.compress(TEXT.encode())}) / "in.gz"]
    if name == "mr_text_classifier":
        inputs = sorted((EXAMPLES / "docs-to-classify").glob("to_[af]*"))
    theirs = by_mrjob(EXAMPLES / f"{name}.py", *inputs, *args).stdout.splitlines()
    ours = streamkit("run-local", EXAMPLES / f"{name}.py", *inputs, "--", *args).stdout.splitlines()
    assert theirs
    assert sorted(map(decode, ours), key=repr) == sorted(map(decode, theirs), key=repr)


@pytest.mark.parametrize("name", FAILING)
def test_an_example_that_cannot_run_says_why(name):
    assert FAILING[name] in streamkit("run-local", EXAMPLES / f"{name}.py", input=b"a\n", ok=False).stderr
