"""Starts the program as the interpreter would have, with what can be prepared done once."""

from __future__ import annotations

import os
import sys
from types import CodeType, FunctionType, ModuleType

from imports import SourceFileLoader, preload
from sources import Program

WORKER_SETTINGS = ("CROSSCHECK_WORKER", "CROSSCHECK_MEMORY", "CROSSCHECK_OUTPUT_FILE")


class Launch:
    def __init__(self, main_globals: dict[str, object]) -> None:
        self.arguments = sys.argv[1:]
        entry = os.path.abspath(self.arguments[0])
        self.main_globals = {
            **main_globals,
            "__doc__": None,
            "__file__": entry,
            "__loader__": SourceFileLoader("__main__", entry),
        }
        for name in WORKER_SETTINGS:
            os.environ.pop(name, None)
        # Under `-I` or `-P`, a script's folder is not searched.
        if sys.path[0] == os.path.dirname(os.path.realpath(__file__)):
            sys.path[0] = os.path.dirname(os.path.realpath(entry))
        self.program = Program(entry)
        preload(self.program)

    def execute(self, code: CodeType, argument: bytes) -> bool:
        """Whether the program's top level ended as it does for an exit status of 0."""
        sys.argv = self.arguments.copy()
        if argument:
            sys.argv[-1] = os.fsdecode(argument)
        # Nothing else holds the module, so it is finalized when a fresh process's would be.
        sys.modules["__main__"] = ModuleType("__main__")
        namespace = sys.modules["__main__"].__dict__
        namespace.update(self.main_globals)
        if "__annotations__" in namespace:
            namespace["__annotations__"] = {}
        try:
            # Unlike a call of `exec`, this counts as one frame in every version.
            FunctionType(code, namespace)()
        except SystemExit as request:
            return request.code is None or (isinstance(request.code, int) and request.code == 0)
        except BaseException:
            return False
        return True
