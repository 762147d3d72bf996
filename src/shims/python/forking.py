"""The fork rung: each run has a process of its own."""

from __future__ import annotations

import gc
import os
import sys
from os import _exit

import memory
from ending import flush_standard_streams, shut_down
from finalizers import has_pending_finalizers, order_files
from imports import OwnModules
from launch import Launch
from libraries import IS_CPYTHON, all_known
from protocol import JOURNAL, MESSAGES, REQUESTS, StepDown, read_output
from recursion import hide_shim_frames
from scratch import Scratch

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import NoReturn


class Forking:
    def __init__(self, launch: Launch) -> None:
        self.launch = launch
        self.program = program = launch.program
        self.scratch = Scratch()
        self.exit_is_plain = (
            IS_CPYTHON
            and all_known(program.installed_imports)
            and not program.mentions("__del__", "__import__", "eval", "exec")
        )
        OwnModules(program, program.code.__getitem__).install()
        hide_shim_frames(program)
        if IS_CPYTHON:
            gc.freeze()  # Otherwise every child's last collection copies the whole heap.
        # A child is not charged for the libraries' pages until it touches them.
        _, idle_child_peak = wait_for(os.fork() or _exit(0))
        self.uncounted = max(0, memory.measure()[0] - idle_child_peak)

    def run(self, argument: bytes) -> bytes | None:
        ended, alive = os.pipe()
        child = os.fork()
        if not child:
            for descriptor in (REQUESTS, MESSAGES, JOURNAL, ended):
                os.close(descriptor)
            os.set_inheritable(alive, True)
            # `random` seeds itself again after a fork.
            if "numpy.random" in sys.modules:
                sys.modules["numpy.random"].seed()
            if not self.launch.execute(self.program.entry, argument):
                _exit(1)
            self.exit()
        os.close(alive)
        status, peak = wait_for(child)
        expect_no_survivor(ended)
        self.scratch.sweep()
        return read_output() if status == 0 and peak + self.uncounted <= memory.LIMIT else None

    def exit(self) -> NoReturn:
        """Taking the libraries apart is most of a run's cost, and is skipped if it cannot print."""
        if self.exit_is_plain and not thread_count():
            if not shut_down(None):
                _exit(1)
            order_files()
            sys.stdout = sys.__stdout__
            for name in ("__main__", *self.program.own_modules):
                sys.modules.pop(name, None)
            gc.collect()
            if not has_pending_finalizers() and not thread_count():
                flush_standard_streams()
                _exit(0)
        if IS_CPYTHON:
            gc.unfreeze()  # A library's cache may hold the last reference to a writer.
        raise SystemExit

    def is_spent(self) -> bool:
        return False


def thread_count() -> int:
    threading = sys.modules.get("threading")
    return threading.active_count() - 1 if threading else 0


def wait_for(child: int) -> tuple[int, int]:
    """Its status and peak memory."""
    _, status, usage = os.wait4(child, 0)
    return status, usage.ru_maxrss * memory.USAGE_UNIT


def expect_no_survivor(pipe: int) -> None:
    """A process that still holds the pipe's other end could write into a later run's output."""
    os.set_blocking(pipe, False)
    try:
        os.read(pipe, 1)
    except BlockingIOError:
        raise StepDown("it leaves a process running") from None
    os.close(pipe)
