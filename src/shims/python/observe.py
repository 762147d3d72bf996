"""Runs a Python program and prints its trace: `python3 observe.py PROGRAM MOST_STEPS`.

As a worker it runs every input in this process, and undoes little: a trace only guides a search.
With `blocks` in place of the number, it lists the program's blocks.
"""

from __future__ import annotations

import builtins
import contextlib
import os
import struct
import sys
import threading
from types import ModuleType

import protocol
from tracing import Instrumenter, OutOfSteps, Trace


class Observed:
    def __init__(self, path: str) -> None:
        self.path = path
        self.instrumenter = Instrumenter()
        self.code = self.instrumenter.compile(path)
        self.recursion_limit = sys.getrecursionlimit()
        sys.path[0] = os.path.dirname(path)
        # A run that is cut short in a thread ends with an exception there.
        threading.excepthook = lambda _: None

    def run(self, argument: bytes) -> bytes | None:
        trace = Trace(int(argument))
        vars(builtins).update(trace.hooks())
        with contextlib.suppress(OSError):
            sys.stdin = open(0, closefd=False)  # noqa: SIM115
            sys.stdout = open(1, "w", closefd=False)  # noqa: SIM115
        sys.argv = [self.path]
        # The hooks need frames of their own.
        sys.setrecursionlimit(self.recursion_limit + 10)
        module = sys.modules["__main__"] = ModuleType("__main__")
        module.__file__ = self.path
        has_failed = False
        try:
            exec(self.code, vars(module))
        except SystemExit as request:
            has_failed = bool(request.code)
        except OutOfSteps:
            pass
        except BaseException:
            has_failed = True
        for thread in threading.enumerate():
            if thread is not threading.current_thread() and not thread.daemon:
                thread.join()
        with contextlib.suppress(Exception):
            sys.stdout.flush()
        vars(module).clear()
        protocol.reopen_descriptors()
        return None if has_failed else trace.encode()

    def is_spent(self) -> bool:
        return False


def main() -> None:
    path, argument = sys.argv[1], sys.argv[-1]
    observed = Observed(path)
    if argument == "blocks":
        sites = observed.instrumenter.blocks
        os.write(1, struct.pack(f"<{len(sites)}Q", *sites))
    elif "CROSSCHECK_WORKER" in os.environ:
        protocol.serve(observed, is_random=False)
    else:
        os.write(1, observed.run(argument.encode()) or b"")
    os._exit(0)


# The program takes this module's name, and its globals must outlive that.
THIS_MODULE = sys.modules[__name__]
main()
