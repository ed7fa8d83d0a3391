import shlex
from contextlib import suppress

import pytest
from hypothesis import given
from hypothesis import strategies as st

from streamkit.errors import StreamkitError
from streamkit.local.conf import Conf
from streamkit.plan import streaming
from streamkit.plan.keyspecs import parse_specs

LIB = "org.apache.hadoop.mapred.lib."
COMPARATOR = f"-Dmapred.output.key.comparator.class={LIB}KeyFieldBasedComparator"


def configured(argv):
    warnings = []
    Conf(streaming.plan(streaming.options([*argv, "-input", "in", "-output", "out"]), warnings.append).steps[0])
    return warnings


@pytest.mark.parametrize(
    "options, warning",
    [
        (f"{COMPARATOR} -Dmapred.text.key.comparator.options=-rn -mapper cat", "ignores -rn"),
        ("-Dmapred.text.key.comparator.options=-n", "does nothing by itself"),
        ("-cmdenv 'A=one two'", "at each space"),
        ("-mapper 'cut -f1 | sort'", "gets | as an argument"),
        ("-mapper cat -mapper tac", "only the first"),
        ("-D oops", "has no ="),
        ("-Dstream.map.output.field.separator='\\t'", "no escapes"),
        ("-reducer cat -numReduceTasks 0", "does not run the -reducer"),
    ],
)
def test_what_nobody_means_gets_one_line(options, warning):
    (line,) = configured(shlex.split(options))
    assert warning in line and "\n" not in line


def test_a_sound_command_line_gets_no_warning():
    assert configured(["-Da=b", "-mapper", "sh -c 'cut -f1 | sort'", "-reducer", "awk '{ print $1 }'"]) == []


@pytest.mark.parametrize(
    "options, name",
    [
        ("-mapper com.example.MyMapper", "com.example.MyMapper"),
        (f"-reducer {LIB}ChainReducer", "ChainReducer"),
        ("-inputformat org.apache.avro.mapred.AvroAsTextInputFormat", "AvroAsTextInputFormat"),
        (f"-outputformat {LIB}MultipleTextOutputFormat", "MultipleTextOutputFormat"),
        (f"-mapper cat -numReduceTasks 2 -partitioner {LIB}TotalOrderPartitioner", "TotalOrderPartitioner"),
        ("-Dmapred.output.key.comparator.class=my.Order -mapper cat", "my.Order"),
        ("-Dmapred.output.value.groupfn.class=my.Groups", "my.Groups"),
        (
            "-Dmapred.output.compress=true -Dmapred.output.compression.codec=org.apache.hadoop.io.compress.Lz4Codec",
            "Lz4",
        ),
        ("-Dmapreduce.map.failures.maxpercent=5", "maxpercent"),
        ("-fs hdfs://localhost", "fs.defaultFS"),
        ("-libjars my.jar", "-libjars"),
    ],
)
def test_what_we_lack_is_refused_by_name(options, name):
    with pytest.raises(StreamkitError, match=f"{name}.* not supported"):
        configured(shlex.split(options))


names = sorted(streaming.GENERIC | streaming.MANY | streaming.SINGLE | streaming.FLAGS)
words = st.sampled_from([f"-{name}" for name in names]) | st.text("-D=,#{}$'\" /.a1\\", max_size=6)


@given(st.lists(words, max_size=8))
def test_any_command_line_is_understood_or_refused(argv):
    with suppress(StreamkitError):
        assert all("\n" not in line for line in configured(argv))


@given(st.text("-k0129.,nr ", max_size=14))
def test_any_key_spec_is_understood_or_refused(options):
    with suppress(StreamkitError):
        assert all(spec.field >= 1 and spec.char >= 1 for spec in parse_specs(options)[0])
