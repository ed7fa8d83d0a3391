"""`python3 -m streamkit.task [--combine] SCRIPT [ARG...]`: guard stdout, then run the script."""

from __future__ import annotations

import os
import sys

from . import failure, guard, run


def main(args: list[str]) -> None:
    if args[:1] == ["--combine"]:
        run.as_combiner = True
        del args[0]
    if not args or not os.path.isfile(args[0]):
        sys.exit(f"streamkit: no script {args[0]!r} in {os.getcwd()}" if args else f"usage: {__doc__}")
    guard.claim_stdout(early=True)
    script = args[0]
    sys.argv = args
    # Hadoop ships each file as a link to a folder of its own, so siblings are found beside the link.
    folders = (os.path.dirname(os.path.abspath(script)), os.getcwd(), os.path.dirname(os.path.realpath(script)))
    sys.path[:0] = dict.fromkeys(folders)
    module = type(sys)("__main__")
    module.__file__ = os.path.abspath(script)
    sys.modules["__main__"] = module
    try:
        with open(script, "rb") as source:
            code = compile(source.read(), module.__file__, "exec", dont_inherit=True)
        exec(code, vars(module))
    except SystemExit as stop:
        if stop.code or run.started:
            raise
    except Exception as error:
        failure.fail(error)
    if not run.started:
        sys.exit(
            f"streamkit: {script} never called task.run_mapper or task.run_reducer\n"
            f"  fix: if it reads stdin and prints by itself, give it as a command: python3 {script}"
        )


if __name__ == "__main__":
    main(sys.argv[1:])
