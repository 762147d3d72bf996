"""Makes `RecursionError` strike at the same depth as in a fresh process, or on PyPy no later."""

from __future__ import annotations

import sys
from _operator import index
from sys import getrecursionlimit, setrecursionlimit

from libraries import IS_CPYTHON, all_known
from sources import Program

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

LARGEST_LIMIT = 2**31 - 1
# PyPy treats any higher limit as this one.
LARGEST_PYPY_LIMIT = 10**6

# The frames under a program: `worker.py`, its `main`, `serve`, the rung's `run`, `Launch.execute`.
SHIM_DEPTH = 5


def hide_shim_frames(program: Program) -> None:
    """Raises the limit by the shim's depth, unless that could leave the program more room."""
    if not IS_CPYTHON:
        lower_limit()
        return
    # Another library may start threads that are not padded.
    if not all_known(program.installed_imports):
        return

    def get_limit() -> int:
        return getrecursionlimit() - SHIM_DEPTH

    def set_limit(limit: int, /) -> None:
        is_valid = 1 <= index(limit) <= LARGEST_LIMIT
        setrecursionlimit(min(limit + SHIM_DEPTH, LARGEST_LIMIT) if is_valid else limit)

    set_limit(getrecursionlimit())
    vars(sys).update(getrecursionlimit=get_limit, setrecursionlimit=set_limit)
    if "threading" in sys.modules:
        pad_threads(sys.modules["threading"].Thread)


def lower_limit() -> None:
    """PyPy limits bytes of stack, not frames, and a warm worker needs up to 0.5% fewer."""
    asked = getrecursionlimit()

    def get_limit() -> int:
        return asked

    def set_limit(limit: int, /) -> None:
        nonlocal asked
        setrecursionlimit(limit)
        asked = getrecursionlimit()
        setrecursionlimit(max(1, min(asked, LARGEST_PYPY_LIMIT) * 98 // 100))

    set_limit(asked)
    vars(sys).update(getrecursionlimit=get_limit, setrecursionlimit=set_limit)


def pad_threads(thread_class: Any) -> None:  # noqa: ANN401
    """Threads share the raised limit, so they start as deep as the main thread does."""
    bootstrap = thread_class._bootstrap

    def padded(thread: object, frames: int = SHIM_DEPTH) -> None:
        if frames > 1:
            padded(thread, frames - 1)
        else:
            bootstrap(thread)

    thread_class._bootstrap = padded
