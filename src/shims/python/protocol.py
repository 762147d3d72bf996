"""Takes batches of inputs from the harness, and journals what each run printed."""

from __future__ import annotations

import os
from _struct import Struct
from os import SEEK_SET, _exit, fstat, ftruncate, lseek
from time import perf_counter

from system import pread, pwrite

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterator
    from typing import NoReturn, Protocol

    class Rung(Protocol):
        def run(self, argument: bytes) -> bytes | None:
            """The output, or None unless a fresh process would surely print it and succeed."""

        def is_spent(self) -> bool: ...


REQUESTS, MESSAGES, JOURNAL = 197, 198, 199
OUTPUT = 196 if "CROSSCHECK_OUTPUT_FILE" in os.environ else 1
WRITTEN = {1, OUTPUT}
# Copies that a program cannot close by accident.
SPARES = {low: os.dup2(low, 200 + min(low, 3), inheritable=False) for low in {0, 1, 2, OUTPUT}}
LARGEST_OUTPUT = FULL_JOURNAL = 4 << 20
LENGTH = Struct("<I")
RECORD = Struct("<III")


class StepDown(Exception):
    """The program cannot safely use this rung. The message is shown to the user."""


def serve(rung: Rung, is_random: bool) -> NoReturn:
    os.write(MESSAGES, b"ready random\n" if is_random else b"ready\n")
    while True:
        journaled = 0
        for argument, text in read_batch():
            lay_input(text)
            start = perf_counter()
            output = rung.run(argument)
            microseconds = int((perf_counter() - start) * 1e6)
            printed = output or b""
            record = RECORD.pack(output is None, microseconds, len(printed)) + printed
            journaled += pwrite(JOURNAL, record, journaled)
            if rung.is_spent():
                leave("retire")
            if journaled > FULL_JOURNAL:
                break
        os.write(MESSAGES, b"done\n")


def step_down(reason: str) -> NoReturn:
    leave(f"down {reason}")


def leave(message: str) -> NoReturn:
    os.write(MESSAGES, f"{message}\n".encode(errors="replace"))
    _exit(0)


def read_batch() -> Iterator[tuple[bytes, bytes]]:
    request = read_exactly(LENGTH.unpack(read_exactly(LENGTH.size))[0])
    fields = []
    end = LENGTH.size  # The count is implied by the size.
    while end < len(request):
        start = end + LENGTH.size
        end = start + LENGTH.unpack_from(request, end)[0]
        fields.append(request[start:end])
    return zip(fields[::2], fields[1::2])


def read_exactly(size: int) -> bytes:
    parts = []
    while size:
        parts.append(os.read(REQUESTS, size))
        if not parts[-1]:
            _exit(0)
        size -= len(parts[-1])
    return b"".join(parts)


def lay_input(text: bytes) -> None:
    pwrite(0, text, 0)
    ftruncate(0, len(text))
    lseek(0, 0, SEEK_SET)
    for descriptor in WRITTEN:
        ftruncate(descriptor, 0)
        lseek(descriptor, 0, SEEK_SET)


def reopen_descriptors() -> None:
    for descriptor, spare in SPARES.items():
        os.dup2(spare, descriptor)


def output_size() -> int:
    return fstat(SPARES[OUTPUT]).st_size


def read_output() -> bytes | None:
    size = output_size()
    return pread(SPARES[OUTPUT], size, 0) if size <= LARGEST_OUTPUT else None
