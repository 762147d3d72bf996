"""The calls that Unix has and Windows lacks."""

from __future__ import annotations

import os
import sys

if sys.platform == "win32":
    import msvcrt

    # Windows cannot start a process with descriptors of given numbers, so they come as handles.
    for channel in os.environ.pop("CROSSCHECK_CHANNELS", "").split():
        number, handle = map(int, channel.split("="))
        descriptor = msvcrt.open_osfhandle(handle, os.O_BINARY)
        os.dup2(descriptor, number, inheritable=False)
        os.close(descriptor)

    def pread(descriptor: int, size: int, offset: int) -> bytes:
        os.lseek(descriptor, offset, os.SEEK_SET)
        return os.read(descriptor, size)

    def pwrite(descriptor: int, data: bytes, offset: int) -> int:
        os.lseek(descriptor, offset, os.SEEK_SET)
        return os.write(descriptor, data)

else:
    from os import pread, pwrite

__all__ = ["pread", "pwrite"]
