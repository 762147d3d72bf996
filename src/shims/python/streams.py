"""Gives each run new standard streams, as a run may close, wrap or half read them."""

from __future__ import annotations

import sys
from _io import FileIO, TextIOWrapper
from _io import open as open_file

from sources import Program

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

NAMES = ("stdin", "stdout", "stderr")


class Stream:
    """How the interpreter set up one of the three."""

    def __init__(self, descriptor: int) -> None:
        self.descriptor = descriptor
        self.name = NAMES[descriptor]
        self.backup_name = f"__{self.name}__"
        self.original: TextIOWrapper[Any] = getattr(sys, self.name)
        self.label = f"<{self.name}>"
        self.mode = self.original.mode
        self.options = (
            self.original.encoding,
            self.original.errors,
            None if sys.platform == "win32" else "\n",
            self.original.line_buffering,
            self.original.write_through,
        )
        self.binary_mode = self.mode + "b"
        self.buffering = 0 if isinstance(self.original.buffer, FileIO) else -1

    def renew(self) -> TextIOWrapper[Any]:
        # The interpreter opens it this way, which decides the size of the buffer.
        buffer: Any = open_file(self.descriptor, self.binary_mode, self.buffering, closefd=False)
        (buffer.raw if self.buffering else buffer).name = self.label
        stream = TextIOWrapper(buffer, *self.options)
        stream.__dict__["mode"] = self.mode
        sys.__dict__[self.name] = sys.__dict__[self.backup_name] = stream
        return stream


class Streams:
    def __init__(self, program: Program) -> None:
        uses_stderr = program.mentions("stderr", "__stderr__")
        self.streams = [Stream(descriptor) for descriptor in range(3)]
        self.renewed = self.streams if uses_stderr else self.streams[:2]

    def renew(self) -> list[TextIOWrapper[Any]]:
        return [stream.renew() for stream in self.renewed]

    def drop_replacements(self) -> None:
        for stream in self.renewed:
            sys.__dict__[stream.name] = sys.__dict__.get(stream.backup_name)

    def drop(self) -> None:
        for stream in self.renewed:
            sys.__dict__[stream.name] = sys.__dict__[stream.backup_name] = stream.original
