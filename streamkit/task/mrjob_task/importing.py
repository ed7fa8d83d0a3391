"""Imports mrjob quickly, on any Python, and so that every node encodes JSON alike."""

from __future__ import annotations

import gc
import shlex
import sys
from importlib import import_module

from ..errors import TaskError

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable
    from types import ModuleType
    from typing import Any

VERSION = "0.7.4"  # the last release; we call its private methods

# mrjob imports these for its runners. They take most of its start-up, and distutils is gone from Python 3.12.
DEFERRED = {
    "distutils.spawn": ["find_executable"],
    "distutils.version": ["LooseVersion"],
    "urllib.request": ["pathname2url", "urlopen"],
    "tarfile": [],
    "yaml": [],
}


def _deferred(name: str, functions: list[str]) -> ModuleType:
    """Return a module that imports the real one when it is first used."""

    def attribute(wanted: str) -> Any:
        if wanted.startswith("__"):
            raise AttributeError(wanted)
        return getattr(import_module(name), wanted)

    def function(wanted: str) -> Callable[..., Any]:
        return lambda *args, **kwargs: attribute(wanted)(*args, **kwargs)

    module = type(sys)(name)
    vars(module).update({wanted: function(wanted) for wanted in functions}, __getattr__=attribute)
    return module


def import_mrjob() -> Any:
    """Return the class MRJob. Only mrjob sees the stand-ins: a job's own imports get the real modules."""
    stand_ins = {name: _deferred(name, functions) for name, functions in DEFERRED.items()}
    stand_ins["pipes"] = shlex  # gone from Python 3.13; mrjob wants only `quote`, which was always shlex's
    stand_ins = {name: module for name, module in stand_ins.items() if name not in sys.modules}
    sys.modules.update(stand_ins)
    gc.disable()  # imports make many objects and no garbage
    try:
        import mrjob

        if mrjob.__version__ != VERSION:
            raise ImportError(f"this one is {mrjob.__version__}")
        from mrjob import protocol

        # mrjob prefers any other JSON library that a node has, but ujson writes the key "a/b" as "a\/b".
        protocol.JSONProtocol = protocol.StandardJSONProtocol
        protocol.JSONValueProtocol = protocol.StandardJSONValueProtocol
        from mrjob.job import MRJob
    except ImportError as error:
        raise TaskError(
            f"{sys.executable} needs mrjob {VERSION}: {error}\n  fix: install mrjob=={VERSION} there"
        ) from None
    finally:
        gc.enable()
        for name in stand_ins:
            del sys.modules[name]
    return MRJob


def overrides(job: Any, *methods: str) -> bool:
    """Whether a job has its own version of any of these methods of MRJob."""
    base = sys.modules["mrjob.job"].MRJob
    return any(getattr(getattr(job, name), "__func__", None) is not getattr(base, name) for name in methods)


def is_protocol(method: Any, name: str) -> bool:
    """Whether a `read` or `write` belongs to the class of this name in mrjob.protocol, and not to a subclass."""
    return type(getattr(method, "__self__", None)) is getattr(sys.modules["mrjob.protocol"], name)
