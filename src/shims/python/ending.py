"""The first steps of the interpreter's exit, while the program's modules still live."""

from __future__ import annotations

import sys

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable


def shut_down(join_threads: Callable[[], None] | None) -> bool:
    """Whether the exit status would still be 0."""
    flush_standard_streams()
    if join_threads:
        join_threads()
    try:
        # Before 3.10, each import of `atexit` has its own list, so this must be the program's.
        if "atexit" in sys.modules:
            sys.modules["atexit"]._run_exitfuncs()
    except BaseException:
        return False
    return flush_standard_streams()


def flush_standard_streams() -> bool:
    worked = True
    for name in ("stdout", "stderr"):
        stream = getattr(sys, name, None)
        try:
            if stream is not None and not getattr(stream, "closed", False):
                stream.flush()
        except BaseException:
            worked = False
    return worked
