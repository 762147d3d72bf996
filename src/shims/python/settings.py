"""Puts back the interpreter's and the library's settings that a program is allowed to change."""

from __future__ import annotations

import gc
import os
import sys
from abc import get_cache_token

from protocol import StepDown
from sources import Program

if sys.platform != "win32":
    import resource

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable, Iterator
    from typing import TypeVar

    Value = TypeVar("Value")
    Reset = Callable[[], object]


def resets(program: Program) -> Iterator[Reset]:
    """Only those that this program needs, as each costs time in every run."""
    modules = sys.modules
    if program.mentions("setrecursionlimit"):
        yield keep(sys.getrecursionlimit, sys.setrecursionlimit)
    if program.mentions("set_int_max_str_digits") and hasattr(sys, "set_int_max_str_digits"):
        yield keep(sys.get_int_max_str_digits, sys.set_int_max_str_digits)
    if "gc" in program.imports:
        yield gc.enable
        if hasattr(gc, "set_threshold"):
            yield keep(gc.get_threshold, lambda threshold: gc.set_threshold(*threshold))
    # An unseeded stream may simply go on.
    if "random" in modules and program.mentions("gauss", "seed", "setstate"):
        yield lambda: modules["random"].seed(int.from_bytes(os.urandom(16), "little"))
    if "decimal" in program.imports and "decimal" in modules:
        yield lambda: modules["decimal"].setcontext(modules["decimal"].Context())
    if "threading" in modules and program.mentions("stack_size"):
        yield lambda: modules["threading"].stack_size(0)
    if "pypyjit" in program.imports and "pypyjit" in modules:
        yield lambda: modules["pypyjit"].set_param("default")
    if sys.platform != "win32" and program.mentions("setrlimit"):
        yield keep(lambda: resource.getrlimit(resource.RLIMIT_STACK), set_stack_limit)
        kinds = [kind for name, kind in vars(resource).items() if name.startswith("RLIMIT_")]
        yield forbid(lambda: list(map(resource.getrlimit, kinds)), "it changes its limits")
    if program.mentions("environ"):
        yield forbid(vars(os.environ)["_data"].copy, "it changes its environment")
    if program.mentions("register"):
        yield forbid(get_cache_token, "it registers a virtual subclass")


def keep(read: Callable[[], Value], write: Callable[[Value], object]) -> Reset:
    original = read()
    return lambda: write(original)


def forbid(read: Callable[[], object], reason: str) -> Reset:
    original = read()

    def check() -> None:
        if read() != original:
            raise StepDown(reason)

    return check


def set_stack_limit(limit: tuple[int, int]) -> None:
    try:
        resource.setrlimit(resource.RLIMIT_STACK, limit)
    except (OSError, ValueError):
        raise StepDown("it lowers its stack limit for good") from None
