"""A hadoop-streaming.jar command line in, a plan out, with the jar's own quirks."""

import os
import re
from collections.abc import Callable, Iterator, Sequence
from pathlib import Path
from urllib.parse import unquote

from streamkit.errors import StreamkitError
from streamkit.plan import inputs
from streamkit.plan import settings as names
from streamkit.plan.model import AGGREGATE, AGGREGATE_COMBINER, Command, JavaClass, Plan, Program, Shipped, Step
from streamkit.plan.settings import LIB, MAPRED, STREAMING, Settings
from streamkit.plan.traps import check_transportable, trap
from streamkit.task.wire import split_command

GENERIC = {"D", "conf", "files", "archives", "libjars", "fs", "jt", "tokenCacheFile"}
MANY = {"input", "file", "cacheFile", "cacheArchive"}
SINGLE = {"output", "mapper", "combiner", "reducer", "dfs", "additionalconfspec", "inputformat", "outputformat"}
SINGLE |= {"partitioner", "numReduceTasks", "inputreader", "mapdebug", "reducedebug", "jobconf", "cmdenv", "io"}
FLAGS = {"background", "verbose", "info", "help", "debug", "lazyOutput"}

SHORT_INPUT_FORMATS = [f"{kind}InputFormat" for kind in ("Text", "KeyValueText", "SequenceFile", "SequenceFileAsText")]
SHELL_WORDS = re.compile(r"\|\|?|&&?|;|[0-9]?>.*|<.*|\$[A-Za-z{(].*")
LOCAL_BLOCK = str(32 << 20)

Given = dict[str, list[str]]
Warn = Callable[[str], None]


def _name(word: str) -> str:
    return word.removeprefix("-").removeprefix("-") if word.startswith("-") else ""


def _unquoted(value: str) -> str:
    """Commons CLI drops a pair of double quotes around a value that has no others."""
    return value[1:-1] if len(value) > 1 and value[0] == value[-1] == '"' and '"' not in value[1:-1] else value


def options(argv: Sequence[str]) -> Given:
    """Return each option's values. Generic options come first, and end at the first word that is not one."""
    given: Given = {}
    words = list(argv)[::-1]
    while words and words[-1].startswith("-"):
        name, equals, value = _name(words[-1]).partition("=")
        if name not in GENERIC and words[-1].startswith("-D"):
            name, equals, value = "D", "=", words[-1][2:]
        if name not in GENERIC:
            break
        words.pop()
        if not equals and not words:
            raise StreamkitError(f"-{name} needs a value")
        given.setdefault(name, []).append(_unquoted(value if equals else words.pop()))
    known = MANY | SINGLE | FLAGS
    while words:
        word = words.pop()
        if (name := _name(word)) not in known:
            raise _unknown(word, known)
        values, count = given.setdefault(name, []), 0
        while words and _name(words[-1]) not in known and (name in MANY or (name in SINGLE and not count)):
            values.append(_unquoted(words.pop()))
            count += 1
        if not count and name not in FLAGS:
            raise StreamkitError(f"{word} needs a value")
    return given


def _unknown(word: str, known: set[str]) -> StreamkitError:
    from difflib import get_close_matches

    if _name(word) in GENERIC or word.startswith("-D"):
        return StreamkitError(f"{word} comes too late", fix="put generic options before -input, -mapper and the like")
    if not word.startswith("-"):
        return StreamkitError(f"unexpected argument {word!r}", fix="quote a command that has arguments")
    nearest = get_close_matches(_name(word), known | GENERIC, 1)
    return StreamkitError(f"unknown option {word}", fix=f"use -{nearest[0]}" if nearest else "")


def plan(given: Given, warn: Warn) -> Plan:
    for name in ("input", "output"):
        if name not in given:
            raise StreamkitError(f"-{name} is required")
    for name in sorted(given.keys() & (SINGLE | {"files", "archives"}) - {"jobconf", "cmdenv"}):
        if given[name][1:]:
            warn(f"-{name} is given {len(given[name])} times, and Hadoop uses only the first")
    for name in ("libjars", "tokenCacheFile"):
        if name in given:
            raise StreamkitError(f"-{name} is not supported, since there is no JVM", fix="run the job on Hadoop")
    first = {name: values[0] for name, values in given.items() if values}
    settings = _settings(given, first, warn)
    files = _shipped([first.get("files", ""), *given.get("cacheFile", [])])
    files += [Shipped(Path(path).absolute(), Path(path).name) for path in given.get("file", [])]
    archives = _shipped([first.get("archives", ""), *given.get("cacheArchive", [])])
    for source, *_ in files + archives:
        if not source.exists():
            raise StreamkitError(f"the shipped file {source} does not exist")
    by_file = {os.path.realpath(path) for path in given.get("file", [])}
    mapper, combiner, reducer = (
        _program(role, first[role], by_file, files, warn) if role in first else None
        for role in ("mapper", "combiner", "reducer")
    )
    if settings.number(names.REDUCES, 1) == 0:
        if reducer and first["reducer"] != "NONE":
            warn("with no reduce tasks, Hadoop does not run the -reducer")
        reducer = None
    elif first.get("reducer", "").lower() == "aggregate":
        reducer, combiner = AGGREGATE, AGGREGATE_COMBINER
    env = _environment(given.get("cmdenv", []), settings, warn)
    step = Step("1", mapper, reducer, combiner, settings, env, tuple(files), tuple(archives))
    items = [item for text in given["input"] for item in inputs.split_commas(text)]
    if not all(items) or not first["output"]:
        raise StreamkitError("-input or -output has an empty path")
    return Plan(
        name=settings.text("mapreduce.job.name", "streamjob"),
        inputs=tuple(inputs.glob_pattern(item, Path.cwd()) for item in items),
        output=inputs.location(first["output"], Path.cwd()),
        steps=(step,),
    )


def _settings(given: Given, first: dict[str, str], warn: Warn) -> Settings:
    found = [entry for path in (*given.get("conf", []), *given.get("additionalconfspec", [])) for entry in _conf(path)]
    sources = [{name: value for name, value, _ in found}, {name: value for name, value, final in found[::-1] if final}]
    sources += [{"fs.defaultFS": first[name]} for name in ("fs", "dfs") if name in first]
    for option in ("D", "jobconf"):
        for text in given.get(option, []):
            name, equals, value = text.partition("=")
            if equals:
                sources.append({name.strip(): value})
            elif option == "D":
                warn(f"Hadoop ignores -D {text}, which has no =")
            else:
                raise StreamkitError(f"-jobconf {text} has no =")
    settings = Settings(*sources, _selected(first, "lazyOutput" in given))
    for name, value in settings.items():
        check_transportable(name, value)
        if odd := trap(name, settings):
            warn(f"{odd.cause}; {odd.fix}")
    # Hadoop's local mode asks for one map task, whatever the job says.
    return Settings({"fs.local.block.size": LOCAL_BLOCK}, {n: v for n, v in settings.items() if v}, {names.MAPS: "1"})


def _selected(first: dict[str, str], lazy: bool) -> dict[str, str]:
    """The settings that streaming options stand for. The jar always sets the formats, whatever -D said."""
    name = first.get("inputformat", "TextInputFormat")
    chosen = {
        names.INPUT_FORMAT: MAPRED + name if name in SHORT_INPUT_FORMATS else _class_name(name),
        names.OUTPUT_FORMAT: _class_name(first.get("outputformat", MAPRED + "TextOutputFormat")),
    }
    if lazy:
        chosen["mapreduce.output.lazyoutputformat.outputformat"] = chosen[names.OUTPUT_FORMAT]
        chosen[names.OUTPUT_FORMAT] = LIB + "LazyOutputFormat"
    if "inputreader" in first:
        reader, *arguments = first["inputreader"].split(",")
        chosen["stream.recordreader.class"] = _class_name(reader)
        chosen |= {f"stream.recordreader.{key}": value for key, _, value in (text.partition("=") for text in arguments)}
        if "inputformat" not in first or name.endswith(("KeyValueTextInputFormat", "SequenceFileInputFormat")):
            chosen[names.INPUT_FORMAT] = STREAMING + "StreamInputFormat"
    if "io" in first:
        chosen |= {f"stream.{side}.{end}": first["io"] for side in ("map", "reduce") for end in ("input", "output")}
    if "partitioner" in first:
        chosen[names.PARTITIONER] = _class_name(first["partitioner"])
        if not chosen[names.PARTITIONER].startswith(LIB):
            fix = f"use {LIB}KeyFieldBasedPartitioner, with its full name"
            raise StreamkitError(f"the partitioner {first['partitioner']} is not supported", fix=fix)
    if "numReduceTasks" in first:
        if not re.fullmatch(r"[+-]?[0-9]{1,9}", first["numReduceTasks"]):
            raise StreamkitError(f"-numReduceTasks needs a whole number, not {first['numReduceTasks']!r}")
        chosen[names.REDUCES] = first["numReduceTasks"]
    return chosen | ({names.REDUCES: "0"} if first.get("reducer") == "NONE" else {})


def _class_name(name: str) -> str:
    return name if "." in name else STREAMING + name


def _conf(path: str) -> Iterator[tuple[str, str, bool]]:
    """Yield each property's name and value, and whether it is final."""
    from xml.etree import ElementTree

    try:
        root = ElementTree.parse(path).getroot()
    except (OSError, ElementTree.ParseError) as error:
        raise StreamkitError(f"cannot read the settings: {error}", where=path) from None
    if any(element.tag.endswith("include") for element in root.iter()):
        raise StreamkitError("XInclude is not supported", where=path, fix="give each file with a -conf of its own")
    for entry in root.iter("property"):
        name, value, final = (entry.findtext(field, entry.get(field, "")) for field in ("name", "value", "final"))
        if name and value:
            yield name.strip(), value, final == "true"


def _shipped(lists: list[str]) -> list[Shipped]:
    found = []
    for uri in (item for text in lists if text for item in text.split(",")):
        text, _, alias = uri.partition("#")
        if inputs.is_remote(text):
            raise StreamkitError(f"a local run cannot ship {text}", fix="copy it to this machine")
        path = Path(inputs.location(unquote(text), Path.cwd()))
        if "/" in alias or alias in (".", "..") or not (alias or path.name):
            raise StreamkitError(f"{uri!r} does not give a plain name for the task's folder")
        paths = sorted(path.parent.glob("*.[jJ][aA][rR]")) if path.name == "*" else [path]
        found += [Shipped(path, unquote(alias) or path.name) for path in paths]
    return found


def _program(role: str, text: str, by_file: set[str], files: list[Shipped], warn: Warn) -> Program:
    """Parse a command. Adds to `files` what only Hadoop's local mode would find without being told."""
    if re.fullmatch(r"(org|com|net|edu|io)(\.[a-z_0-9]+)+\.[A-Z][\w$]*|([a-z_0-9]+\.)+[A-Z]\w+(Mapper|Reducer)", text):
        return JavaClass(text)
    program, space, arguments = text.partition(" ")
    if os.path.realpath(program) in by_file:
        text = os.path.basename(program) + space + arguments
    if not (argv := split_command(text)):
        raise StreamkitError(f"-{role} is empty")
    unquoted = re.sub(r"""'[^']*'?|"[^"]*"?""", " ", text).split()
    if odd := next((word for word in unquoted if SHELL_WORDS.fullmatch(word)), None):
        warn(f"Hadoop runs no shell, so the {role} gets {odd} as an argument; wrap the command in sh -c '...'")
    for word in argv:
        name = os.path.normpath(word)
        inside = not os.path.isabs(name) and not name.startswith("..")
        if inside and os.path.isfile(name) and not any(name.split("/")[0] == shipped.name for shipped in files):
            warn(f"{name} is not shipped, so a cluster's tasks will not find it; add it to -files")
            top = name.split("/")[0]
            files.append(Shipped(Path(top).absolute(), top, in_place=True))
    return Command(tuple(argv), text=text)


def _environment(assignments: list[str], settings: Settings, warn: Warn) -> dict[str, str]:
    for text in assignments:
        check_transportable("-cmdenv", text)
        if " " in text.strip(" ") or "=" not in text:
            warn(f"Hadoop cuts -cmdenv {text!r} at each space, and drops the parts that have no =")
    pairs = (word.partition("=") for word in settings.text("stream.addenvironment", " ".join(assignments)).split(" "))
    return {name: value for name, equals, value in pairs if name and equals}
