"""The resident rung: every run happens in this process, and is then undone."""

from __future__ import annotations

import builtins
import os
import sys
from time import perf_counter
from types import CodeType

import memory
from caches import cache_clearers
from ending import shut_down
from finalizers import Collector, FileTracker
from imports import OwnModules
from launch import Launch
from libraries import IS_CPYTHON
from protocol import StepDown, read_output, reopen_descriptors
from recursion import hide_shim_frames
from scratch import Scratch
from settings import resets
from sources import nested_code, package_of
from streams import Streams
from vetting import unvetted_imports, vet
from watch import Watch

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any, NoReturn

# These interpreters rewrite or compile code that runs often, and it then needs less stack.
ADAPTS_CODE = not IS_CPYTHON or sys.version_info >= (3, 11)
LONG_RUN_SECONDS = 0.001
RUNS_BETWEEN_WEIGHINGS = 256


class Resident:
    def __init__(self, launch: Launch) -> None:
        self.launch = launch
        self.program = program = launch.program
        self.unvetted = unvetted_imports(program)
        reached = vet(program)
        self.join_threads = join_threads if "threading" in program.imports else None
        self.opens_files = program.mentions("open", "fdopen", "FileIO")
        self.closes_descriptors = self.opens_files or "os" in program.imports
        self.finalizers = Collector() if IS_CPYTHON else FileTracker(program)
        self.streams = Streams(program)
        self.scratch = Scratch()
        self.exits: list[bytes | None] = []
        self.evaluated_names = False

        OwnModules(program, lambda path: unused_copy(program.code[path])).install()
        hide_shim_frames(program)
        self.replace_library_functions()
        self.resets = list(resets(program))
        self.cache_clearers = list(cache_clearers(program))
        # The shim renews the streams itself.
        originals = [stream.original for stream in self.streams.streams]
        self.watch = Watch(program, [item for item in reached if not is_among(item, originals)])

        self.runs = 0
        self.size, self.peak = memory.measure()
        # Past this, a leak could be taken for the program's own need.
        self.retiring_size = (self.size + memory.LIMIT) // 2

    def run(self, argument: bytes) -> bytes | None:
        start = perf_counter()
        self.finalizers.begin()
        standard = self.streams.renew()
        passed = self.launch.execute(unused_copy(self.program.entry), argument)
        passed &= shut_down(self.join_threads)
        passed &= self.tear_down(standard)
        output = read_output() if passed else None
        if self.exits:
            output = self.exits[0]
            self.exits.clear()
        self.runs += 1
        if perf_counter() - start > LONG_RUN_SECONDS or self.runs % RUNS_BETWEEN_WEIGHINGS == 0:
            self.size, self.peak = memory.measure()
        return output if self.peak <= memory.LIMIT else None

    def is_spent(self) -> bool:
        return self.size > self.retiring_size or self.peak > memory.LIMIT

    def tear_down(self, standard: list[Any]) -> bool:
        for name in self.unvetted:
            if name in sys.modules:
                raise StepDown(f"it imports {package_of(name)}")
        if self.evaluated_names:
            raise StepDown("it uses eval on more than literals")
        self.finalizers.before_teardown()
        self.streams.drop_replacements()
        del sys.modules["__main__"]
        for name in self.program.own_modules:
            sys.modules.pop(name, None)
        for clear in self.cache_clearers:
            clear()
        self.finalizers.collect()
        self.streams.drop()
        if self.watch.restore():
            self.finalizers.collect()
        is_sure = self.finalizers.finish(standard)
        if self.closes_descriptors:
            reopen_descriptors()
        if self.opens_files:
            self.scratch.sweep()
        for reset in self.resets:
            reset()
        return is_sure

    def replace_library_functions(self) -> None:
        real_eval = eval

        def exit_at_once(status: int) -> NoReturn:
            # The result is settled here. Whatever is printed while unwinding does not count.
            self.exits.append(read_output() if isinstance(status, int) and status == 0 else None)
            raise SystemExit

        def eval_literals(source: Any, *namespaces: Any) -> object:  # noqa: ANN401
            if sys._getframe(1).f_code.co_filename in self.program.code:
                text = source.lstrip(" \t") if isinstance(source, str) else source
                source = compile(text, "<string>", "eval", dont_inherit=True)
                if any(code.co_names for code in nested_code(source)):
                    self.evaluated_names = True
                    raise SystemExit
            return real_eval(source, *namespaces)

        if self.program.mentions("_exit"):
            vars(os)["_exit"] = exit_at_once
        if self.program.mentions("eval"):
            vars(builtins)["eval"] = eval_literals


def unused_copy(code: CodeType) -> CodeType:
    """A copy that has not been warmed up, and so overflows the stack where a fresh one does."""
    if not ADAPTS_CODE:
        return code
    constants = [unused_copy(item) if type(item) is CodeType else item for item in code.co_consts]
    return code.replace(co_consts=tuple(constants))


def join_threads() -> None:
    threading = sys.modules["threading"]
    while threading.active_count() > 1:
        others = [thread for thread in threading.enumerate() if thread != threading.main_thread()]
        if others and all(thread.daemon for thread in others):
            raise StepDown("it leaves a thread running")
        for thread in others:
            if not thread.daemon:
                thread.join()


def is_among(item: object, items: list[Any]) -> bool:
    return any(item is other for other in items)
