"""Makes up a streaming job and its input from a seed.

Hadoop does not define the order of records that its comparator calls equal, so each job keeps that from showing:
either its keys are unique, or its values follow from its keys, or its reducer sorts.
"""

import bz2
import gzip
import random
import zlib
from itertools import pairwise

LIB = "org.apache.hadoop.mapred.lib."
IO = "org.apache.hadoop.io."
WORDS = [b"a", b"b", b"ab", b"A", b"a b", b"zebra", "é".encode(), "日本".encode(), "😀".encode(), b"\xff", b"\xe2\x82"]
WORDS += [b"\xed\xa0\x80", b"a\x00", b"a\x01", b"http://example.com/a/long/shared/prefix/", b"-", b"0", b"x" * 200]
COMPRESS = {".gz": gzip.compress, ".bz2": bz2.compress, ".deflate": zlib.compress}
SEPARATORS = ["\t", "\t", ",", ":", "::", "→", " ", "."]


class Job:
    def __init__(self, seed, kind=None):
        self.rng = random.Random(seed)
        self.settings, self.options, self.files = {}, {}, {}
        self.by_key = self.unordered = False
        usual = [Job.shuffle, Job.key_fields, Job.reading]
        (kind or self.rng.choice([*usual, *usual, Job.aggregate, Job.io_modes, Job.java_classes]))(self)
        self.writing()

    def argv(self, folder, output):
        generic = [f"-D{name}={value}" for name, value in self.settings.items()]
        options = [word for name, value in self.options.items() for word in (name, value) if word is not None]
        return [*generic, "-input", f"{folder}/in", "-output", f"{folder}/{output}", *map(str, options)]

    def chance(self, probability):
        return self.rng.random() < probability

    def maybe(self, probability, name, *choices):
        if self.chance(probability):
            (self.options if name.startswith("-") else self.settings)[name] = self.rng.choice(choices)

    def word(self):
        return b"".join(self.rng.choices(WORDS, k=self.rng.choice([0, 1, 1, 1, 2, 3])))

    def count(self):
        return self.rng.choice([0, 1, 3, 12, 40, 40, 400, 2000])

    def write(self, lines, ends=(b"\n", b"\r\n", b"\r"), codecs=True):
        """Spread lines over files, as different programs would have saved them."""
        count = self.rng.choice([1, 1, 2, 3])
        for number in range(count):
            used = self.rng.choice([ends[:1], ends[:1], ends])
            data = b"".join(line + self.rng.choice(used) for line in lines[number::count])
            data = data.removesuffix(ends[0]) if self.chance(0.2) else data
            data = b"\xef\xbb\xbf" + data if self.chance(0.1) else data
            suffix = self.rng.choice(list(COMPRESS)) if codecs and self.chance(0.25) else ""
            cut = self.rng.randint(0, len(data)) if suffix and self.chance(0.3) else 0
            members = [data[:cut], data[cut:]] if cut else [data]
            self.files[f"in/{number}.txt{suffix}"] = b"".join(map(COMPRESS.get(suffix, bytes), members))

    def small_splits(self, lines):
        if self.chance(0.4):
            self.settings["fs.local.block.size"] = max(
                4, sum(len(line) + 1 for line in lines) // self.rng.randint(2, 6)
            )

    def shuffle(self):
        separator = self.rng.choice(SEPARATORS)
        self.settings["stream.map.output.field.separator"] = separator
        self.maybe(0.5, "stream.num.map.output.key.fields", 0, 1, 2, 3)
        self.maybe(0.3, "stream.reduce.input.field.separator", *SEPARATORS)
        self.maybe(0.3, "stream.reduce.output.field.separator", *SEPARATORS)
        self.maybe(0.3, "stream.num.reduce.output.key.fields", 1, 2, 3)
        self.maybe(0.2, "-partitioner", LIB + "KeyFieldBasedPartitioner", LIB + "HashPartitioner")
        self.options |= {"-mapper": self.rng.choice(["cat", "tr a-c A-C", "tr b '\\r'"])}
        self.options |= {"-numReduceTasks": self.rng.choice([1, 2, 3, 7])}
        self.options["-reducer"] = self.rng.choice(["env LC_ALL=C sort", "wc -l", "env LC_ALL=C sort -ru"])
        if "stream.reduce.input.field.separator" not in self.settings:
            self.maybe(0.3, "-combiner", LIB + "IdentityReducer")
        lines = [
            separator.encode().join(self.word() for _ in range(self.rng.randint(1, 4))) for _ in range(self.count())
        ]
        if separator == "\t" and self.chance(0.6):
            self.settings = {}
            self.maybe(0.3, "-combiner", "cat")
            self.options["-reducer"], self.by_key = self.rng.choice(["cat", LIB + "IdentityReducer"]), True
        self.small_splits(lines)
        self.write(lines)

    def number(self, style):
        rng = self.rng
        whole = rng.choice(
            [rng.randrange(10), rng.randrange(1000), rng.randrange(10**25 if style == "long" else 10**9)]
        )
        sign = rng.choice(["", "", "-"])
        if style == "padded":
            return f"{whole % 1000:0{rng.randint(1, 5)}}"
        if style == "words":
            return rng.choice([f"{whole + 1}", "apple", "Pear", "é"])
        return f"{sign}{whole}" + (rng.choice(["", ".5", ".50", ".05", ".125", ".0"]) if style != "whole" else "")

    def key_fields(self):
        rng, separator = self.rng, self.rng.choice(["\t", "\t", ",", "::", "|"])
        styles = rng.choices(["text", "text", "whole", "decimal", "padded", "long", "words"], k=rng.randint(1, 4))
        flags, specs = rng.choice(["", "", "-r"]), []
        for field in rng.sample(range(1, len(styles) + 1), rng.randint(1, len(styles))):
            if styles[field - 1] == "text" or len(separator) > 1:
                span = rng.choice([f"{field},{field}", f"{field}", f"{field}.1,{field}.2", f"{field},{field + 1}"])
                specs.append(f"-k{span}{rng.choice(['', 'r'])}")
            else:
                specs.append(f"-k{field},{field}{rng.choice(['n', 'nr', 'r', ''])}")
        self.settings |= {
            "mapreduce.map.output.key.field.separator": separator,
            "stream.num.map.output.key.fields": len(styles) if separator == "\t" else 1,
            "mapreduce.job.output.key.comparator.class": LIB + "KeyFieldBasedComparator",
            # The last spec is the whole key, so only identical keys tie.
            "mapreduce.partition.keycomparator.options": f"{flags} {' '.join(specs)} -k1",
        }
        if self.chance(0.8):
            self.options["-partitioner"] = LIB + "KeyFieldBasedPartitioner"
            spans = ["-k1,1", "-k2,2", "-k1,2", "-k2", "-k1.2,1.3 -k3,3", "-k 2.2,3.1", "-k3,2", "-n", "-k9,9"]
            self.maybe(0.8, "mapreduce.partition.keypartitioner.options", *spans)
            self.maybe(0.2, "num.key.fields.for.partition", 0, 1, 2)
        self.options |= {"-mapper": "cat", "-reducer": "cat", "-numReduceTasks": rng.choice([1, 2, 5])}

        def field(style):  # never empty, since Hadoop gives no order to two keys that both lack a field
            return self.word() + b"qq" * len(styles) * 2 if style == "text" else self.number(style).encode()

        if len(separator) > 1:
            styles = ["text"] * len(styles)
        lines = [separator.encode().join(map(field, styles)) + b"\tv" for _ in range(self.count())]
        self.small_splits(lines)
        self.write(lines, ends=(b"\n", b"\r\n"))

    def reading(self):
        rng = self.rng
        lines = [b"".join(rng.choice([self.word(), b"\t", b"=", b";"]) for _ in range(3)) for _ in range(self.count())]
        self.options |= {"-mapper": "cat", "-numReduceTasks": 0}
        self.unordered = True  # tasks of equal length are numbered in the file system's order
        kind = rng.choice(["text", "text", "delimiter", "key-value", "n-line", "combine", "xml"])
        self.maybe(0.5, "stream.map.input.ignoreKey", "true", "false")
        self.maybe(0.3, "stream.map.input.field.separator", *SEPARATORS)
        self.maybe(0.2, "mapreduce.input.linerecordreader.line.maxlength", 5, 8, 100)
        self.maybe(0.2, "mapreduce.input.fileinputformat.split.minsize", 30, 1000)
        if kind not in ("n-line", "combine"):
            self.small_splits(lines)
        if kind == "delimiter":
            self.settings["textinputformat.record.delimiter"] = delimiter = rng.choice(["#", "<>", "\n\n\t", "→"])
            return self.write(lines, ends=(delimiter.encode(), b"\n"))
        if kind == "xml":
            self.options["-inputreader"] = "StreamXmlRecordReader,begin=<r>,end=</r>"
            marks = [b"<r>", b"</r>", b"<", b"<r", b"</", b"<r>", b"</r>"]
            return self.write([rng.choice(marks) + line + rng.choice(marks) for line in lines], codecs=False)
        if kind == "n-line":
            self.options["-inputformat"] = LIB + "NLineInputFormat"
            self.settings["mapreduce.input.lineinputformat.linespermap"] = len(lines) // rng.randint(1, 5) + 1
        elif kind == "combine":
            self.options |= {"-inputformat": LIB + "CombineTextInputFormat", "-numReduceTasks": 2}
            self.options["-reducer"] = "env LC_ALL=C sort"
            self.maybe(0.4, "mapreduce.input.fileinputformat.split.maxsize", sum(map(len, lines)) // 4 + 10)
            return self.write(lines, codecs=False)
        elif kind == "key-value":
            self.options["-inputformat"] = "KeyValueTextInputFormat"
            self.maybe(0.5, "mapreduce.input.keyvaluelinerecordreader.key.value.separator", "=", ";;", "é")
        return self.write(lines, codecs=kind != "n-line")

    def bzip2_splits(self):
        """Many streams put borders at every place in a line, and a long one has blocks that start inside a byte."""
        rng, ends = self.rng, [b"\n", b"\r\n", b"\r"]
        if self.chance(0.3):
            self.settings["textinputformat.record.delimiter"], ends = "<>", [b"<>"]
        count, width = rng.choice([(30, 2), (30, 2), (9000, 20), (5, 90_000)])
        data = b"".join(rng.randbytes(rng.randrange(width)).hex().encode() + rng.choice(ends) for _ in range(count))
        cuts = [0, *sorted(rng.choices(range(len(data)), k=rng.choice([2, 30] if width == 2 else [0, 2]))), len(data)]
        self.files["in/0.bz2"] = packed = b"".join(bz2.compress(data[a:b], 1) for a, b in pairwise(cuts))
        self.settings["fs.local.block.size"] = len(packed) // rng.randint(2, 12)
        self.maybe(0.5, "stream.map.input.ignoreKey", "false")
        self.options |= {"-mapper": "cat", "-numReduceTasks": 0}

    def aggregate(self):
        rng = self.rng
        values = {
            "LongValueSum": lambda: rng.choice([b"%d" % rng.randint(-99, 99), b"+7", b"9223372036854775807"]),
            "longvaluemax": lambda: b"%d" % rng.randint(-(10**18), 10**18),
            "LongValueMin": lambda: b"%03d" % rng.randint(-99, 99),
            "DoubleValueSum": lambda: rng.choice([b"0.5", b"1e7", b" 2.25 ", b"-3", b"0.0009765625", b"4d", b".25"]),
            "StringValueMax": self.word,
            "StringValueMin": self.word,
            "UniqValueCount": self.word,
            "ValueHistogram": lambda: self.word() + rng.choice([b"", b"\t3", b"\t-1"]),
        }
        kinds = rng.sample(list(values), rng.choice([1, 1, 3, 8]))
        if self.chance(0.2):
            kinds, values["LongValueSum"] = ["LongValueSum"], lambda: b"%d" % rng.randint(-9, 99)
        picks = rng.choices(kinds, k=self.count())
        lines = [b"%b:%b\t%b" % (kind.encode(), rng.choice(WORDS), values[kind]()) for kind in picks]
        lines += [rng.choice([b"LongValueSum:x\t1.0", b"nocolon\t1", b"LongValueSum:x\t 1"])] * self.chance(0.1)
        self.options |= {"-mapper": "cat", "-reducer": "aggregate", "-numReduceTasks": rng.choice([1, 3])}
        self.small_splits(lines)
        self.write(lines)

    def io_modes(self):
        rng, modes = self.rng, ["rawbytes", "typedbytes", "keyonlytext", "text"]
        self.options |= {"-mapper": "cat", "-reducer": "cat", "-numReduceTasks": rng.choice([0, 1, 3])}
        for side in ("map", "reduce"):
            mode = rng.choice(modes)
            self.settings |= {f"stream.{side}.input": mode, f"stream.{side}.output": mode}
            self.maybe(0.15, f"stream.{side}.output", "text", "keyonlytext")
        self.options["-inputformat"] = rng.choice(["TextInputFormat", "KeyValueTextInputFormat"])
        lines = [b"%d%b %d\tv" % (number, self.word(), number) for number in range(self.count())]
        binary = self.settings["stream.map.input"].endswith("bytes")
        if binary and not self.settings["stream.map.output"].endswith("bytes"):  # cut anywhere, so keys may repeat
            self.options["-numReduceTasks"] = 0
        self.files["in/0.txt"] = b"".join(line + b"\n" for line in lines)

    def java_classes(self):
        rng = self.rng
        lines = [b"%d,%b,%b, %d\t%b" % (n, self.word(), self.word(), n, b"%d" % n) for n in range(self.count())]
        self.options["-numReduceTasks"] = rng.choice([0, 1, 3])
        mapper = rng.choice(["IdentityMapper", "InverseMapper", "TokenCountMapper", "FieldSelectionMapReduce"])
        self.options["-mapper"] = LIB + mapper
        self.maybe(0.5, "-inputformat", "KeyValueTextInputFormat")
        self.maybe(0.6, "mapreduce.job.output.key.class", IO + "Text")
        self.maybe(0.5, "-reducer", "cat", LIB + "IdentityReducer")
        if mapper == "TokenCountMapper":
            self.maybe(0.9, "mapreduce.map.output.value.class", IO + "LongWritable")
            self.maybe(0.5, "-reducer", LIB + "LongSumReducer")
            self.maybe(0.3, "-combiner", LIB + "LongSumReducer")
        if mapper == "InverseMapper":
            self.maybe(0.5, "mapreduce.map.output.value.class", IO + "LongWritable")
        if mapper == "FieldSelectionMapReduce":
            self.settings["mapreduce.fieldsel.data.field.separator"] = rng.choice([",", ", ?", "[,\t]"])
            self.maybe(0.9, "mapreduce.fieldsel.map.output.key.value.fields.spec", "0:1-", "2,0:3,1", "0-2:9", ":0-")
            self.maybe(0.7, "mapreduce.fieldsel.reduce.output.key.value.fields.spec", "1:0", "0,1:2-", "0", ":1-")
            self.maybe(0.5, "-reducer", LIB + mapper)
            self.unordered = True
        self.files["in/0.txt"] = b"".join(line + b"\n" for line in lines)

    def writing(self):
        if not self.by_key:
            self.maybe(0.2, "mapreduce.output.textoutputformat.separator", *SEPARATORS)
        self.maybe(0.1, "-lazyOutput", None)
        if self.chance(0.2):
            self.settings["mapred.output.compress"] = "true"
            self.maybe(0.7, "mapred.output.compression.codec", f"{IO}compress.GzipCodec", f"{IO}compress.BZip2Codec")
