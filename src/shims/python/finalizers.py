"""Finishes off a run's objects as the interpreter's exit would: some hold unwritten output."""

from __future__ import annotations

import builtins
import gc
import io
from _io import _IOBase

from protocol import StepDown, output_size
from sources import Program

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable
    from typing import Any


class Collector:
    """CPython finalizes everything. With the worker's heap frozen, a collection is quick."""

    def begin(self) -> None:
        gc.freeze()

    def before_teardown(self) -> None:
        order_files()

    def collect(self) -> None:
        gc.collect()

    def finish(self, standard: list[Any]) -> bool:
        standard.clear()
        if has_pending_finalizers():
            raise StepDown("a file or generator of it outlives the run")
        return True


def order_files() -> None:
    """CPython collects once early, which makes a file's text be flushed before it is closed."""
    if gc.isenabled():
        gc.collect()


def has_pending_finalizers() -> bool:
    """Among the objects made since `gc.freeze` that are still alive, as in a library's cache."""
    survivors = gc.get_objects()
    return bool(survivors) and any(hasattr(kind, "__del__") for kind in set(map(type, survivors)))


class FileTracker:
    """PyPy only flushes every open file, and a collection takes longer than many runs."""

    def __init__(self, program: Program) -> None:
        self.files: list[Any] = []
        if program.mentions("open", "fdopen"):
            vars(builtins)["open"] = vars(io)["open"] = self.tracked_open()
        if "io" in program.imports:
            self.track_instances(io.IOBase)
            for name in ("BufferedRandom", "BufferedReader", "BufferedWriter", "FileIO"):
                self.track_instances(subclass_in_place(name))
            self.track_instances(subclass_in_place("TextIOWrapper"))

    def tracked_open(self) -> Callable[..., object]:
        real_open = open

        def open_file(*arguments: Any, **options: Any) -> object:  # noqa: ANN401
            self.files.append(real_open(*arguments, **options))
            return self.files[-1]

        return open_file

    def track_instances(self, kind: Any) -> None:  # noqa: ANN401
        def new(subclass: Any, *_arguments: object, **_options: object) -> object:  # noqa: ANN401
            self.files.append(super(kind, subclass).__new__(subclass))
            return self.files[-1]

        kind.__new__ = staticmethod(new)

    def begin(self) -> None:
        self.files.clear()

    def before_teardown(self) -> None:
        pass

    def collect(self) -> None:
        pass

    def finish(self, standard: list[Any]) -> bool:
        """False if the output depends on the order of flushing, which PyPy does not fix."""
        files = standard + self.files
        sizes = {output_size()}
        for file in files:
            ignoring_errors(lambda file: file.flush(), file)
            sizes.add(output_size())
        # Output that appears only now had gone from a wrapper into a file already flushed.
        for file in reversed(files):
            ignoring_errors(close, file)
        return len(sizes) <= 2 and output_size() == max(sizes)


def subclass_in_place(name: str) -> type:
    vars(io)[name] = subclass = type(name, (getattr(io, name),), {})
    return subclass


def close(file: Any) -> None:  # noqa: ANN401
    """Leaves nothing for a collection to do in the middle of a later run."""
    ignoring_errors(lambda file: file.close(), file)
    _IOBase.close(file)


def ignoring_errors(action: Callable[[Any], object], file: object) -> None:
    try:
        action(file)
    except Exception:
        return
