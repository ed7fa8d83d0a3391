"""Everything that a step's settings select, resolved before any task starts. What we lack is refused by name."""

import re

from streamkit.errors import StreamkitError
from streamkit.local import writables
from streamkit.local.formats.inputs import PLAIN, InputFormat
from streamkit.local.formats.outputs import OutputFormat
from streamkit.local.formats.pipes import Pipes
from streamkit.local.java import classes
from streamkit.local.records import BYTES, LONG, NULL, TEXT, TYPED, Kinds
from streamkit.local.shuffle import comparators, partitioners
from streamkit.plan import settings as names
from streamkit.plan.keyspecs import KeySpec, parse_specs
from streamkit.plan.model import Command, JavaClass, Program, Step
from streamkit.plan.settings import LIB, MAPRED, Settings

FIELD_COMPARATORS = (
    LIB + "KeyFieldBasedComparator",
    "org.apache.hadoop.mapreduce.lib.partition.KeyFieldBasedComparator",
)
TEXT_COMPARATOR = "org.apache.hadoop.io.Text$Comparator"
MAX_REDUCERS = 100_000

# Settings that would change the result, each with the values that we do implement.
NOT_IMPLEMENTED = {
    "mapreduce.job.output.group.comparator.class": "",
    "mapreduce.job.combiner.group.comparator.class": "",
    "mapred.combiner.group.comparator.class": "",
    "mapreduce.input.pathFilter.class": "",
    "mapred.map.runner.class": "",
    "mapred.output.committer.class": MAPRED + "FileOutputCommitter",
    "mapreduce.outputcommitter.factory.class": "",
    "mapreduce.job.map.output.collector.class": MAPRED + r"MapTask\$MapOutputBuffer",
    "mapreduce.job.reduce.shuffle.consumer.plugin.class": "",
    "mapreduce.job.(map|reduce|combine|inputformat|outputformat|partitioner).class": "",
    "mapred.(mapper|reducer).new-api": "(?i:false)",
    "mapreduce.(map|reduce).failures.maxpercent": "0",
    "mapreduce.(map.skip.maxrecords|reduce.skip.maxgroups)": "0",
    "stream.io.identifier.resolver.class": "",
    "stream.(map|reduce|combine).streamprocessor": "",
    "stream.recordreader.slowmatch": "(?i:false)",
    "stream.minRecWrittenToEnableSkip_": "",
    "aggregate.max.num.unique.values": "",
    "aggregator.descriptor.num": "0",
    "map.sort.class": "org.apache.hadoop.util.QuickSort",
    "io.serializations": "",
    "io.compression.codecs": rf"(\s*{names.CODECS}\w+\s*,?)*",
    "fs.defaultFS": "file:/*|local",
    "tmpfiles|tmparchives|tmpjars|mapreduce.job.cache.(files|archives)": "",
    "mapreduce.input.fileinputformat.inputdir": "",
}


class Conf:
    def __init__(self, step: Step) -> None:
        self.step, settings = step, step.settings
        _refuse_unimplemented(settings)
        self.reducers = step.reducers
        if not 0 <= self.reducers <= MAX_REDUCERS:
            raise StreamkitError(f"the number of reducers must be from 0 to {MAX_REDUCERS}, not {self.reducers}")
        self.timeout = settings.number(names.TIMEOUT, 600_000) / 1000
        self.input = InputFormat(settings)
        ignore_key = settings.flag("stream.map.input.ignoreKey", settings.text(names.INPUT_FORMAT, PLAIN) == PLAIN)
        self.map_pipes, self.reduce_pipes = Pipes.of(settings, "map", ignore_key), Pipes.of(settings, "reduce")
        mapper = step.mapper or JavaClass(settings.text("mapred.mapper.class", classes.IDENTITY_MAPPER))
        self.mapper = mapper if isinstance(mapper, Command) else classes.mapper(mapper.name, settings)
        self.reducer = self._reducer(step.reducer, "reducer") or classes.reducer(classes.IDENTITY_REDUCER, settings)
        self.combiner = self._reducer(step.combiner, "combiner")
        self.map_kinds, output_kinds = self._kinds()
        self.output = OutputFormat(settings, output_kinds)
        if self.reducers:
            self.comparator, self.hasher = self._comparator(), self._hasher()

    def _reducer(self, program: Program | None, role: str) -> Command | classes.Reducer | None:
        if not self.reducers or isinstance(program, Command):
            return program if isinstance(program, Command) and self.reducers else None
        name = program.name if program else self.step.settings.text(f"mapred.{role}.class")
        return classes.reducer(name, self.step.settings) if name else None

    def _kinds(self) -> tuple[Kinds, Kinds]:
        """Return the classes that the job declares for its map output and its final output."""
        settings = self.step.settings

        def declared(stage: str, default: Kinds) -> Kinds:
            key, value = (settings.text(f"mapreduce.{stage}.output.{part}.class") for part in ("key", "value"))
            return writables.kind_of(key) if key else default[0], writables.kind_of(value) if value else default[1]

        piped_map = isinstance(self.mapper, Command) or "stream.map.output" in settings
        output = self.map_pipes.kinds if piped_map and not self.reducers else declared("job", (LONG, TEXT))
        if isinstance(self.reducer, Command) or "stream.reduce.output" in settings:
            output = self.reduce_pipes.kinds
        return self.map_pipes.kinds if piped_map else declared("map", output), output

    def _comparator(self) -> comparators.Comparator:
        settings, kind = self.step.settings, self.map_kinds[0]
        name = settings.text(names.COMPARATOR).strip()
        if kind not in (TEXT, BYTES, TYPED, NULL, *comparators.SIGNED):
            raise StreamkitError(f"sorting keys of the class {kind} is not supported", fix="run the job on Hadoop")
        if name and (name not in (*FIELD_COMPARATORS, TEXT_COMPARATOR) or kind != TEXT):
            raise StreamkitError(f"the comparator {name} is not supported for {kind} keys", fix="run it on Hadoop")
        if name in FIELD_COMPARATORS and (specs := parse_specs(settings.text(names.COMPARATOR_OPTIONS))[0]):
            return comparators.by_fields(specs, settings.raw(names.KEY_SEPARATOR, "\t"))
        return comparators.natural(kind)

    def _hasher(self) -> partitioners.Hasher:
        settings = self.step.settings
        name = settings.text(names.PARTITIONER, LIB + "HashPartitioner").strip()
        if name == LIB + "HashPartitioner" or self.reducers == 1:  # Hadoop does not even load it for one reducer
            return partitioners.natural(self.map_kinds[0])
        if name != LIB + "KeyFieldBasedPartitioner":
            raise StreamkitError(f"the partitioner {name} is not supported", fix="run the job on Hadoop")
        if settings.text("num.key.fields.for.partition"):
            count = settings.number("num.key.fields.for.partition", 0)
            specs = [KeySpec(end_field=count)] if count > 0 else []
        else:
            specs = parse_specs(settings.text(names.PARTITIONER_OPTIONS))[0]
        return partitioners.by_fields(specs, settings.raw(names.KEY_SEPARATOR, "\t"), self.map_kinds[0])


def _refuse_unimplemented(settings: Settings) -> None:
    for name in settings.keys() - {names.REDUCES, names.MAPS}:
        for pattern, allowed in NOT_IMPLEMENTED.items():
            value = settings.text(name).strip()
            if value and re.fullmatch(pattern, name) and not re.fullmatch(allowed, value):
                raise StreamkitError(f"the setting {name}={value} is not supported", fix="run the job on Hadoop")
