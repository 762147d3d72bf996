"""Reads how much memory the worker uses."""

from __future__ import annotations

import os
import sys

LIMIT = int(os.environ.get("CROSSCHECK_MEMORY", sys.maxsize))
USAGE_UNIT = 1 if sys.platform == "darwin" else 1024

if sys.platform == "win32":
    from ctypes import Structure, byref, c_size_t, c_uint32, c_void_p, sizeof, windll

    class Counters(Structure):
        """`PROCESS_MEMORY_COUNTERS`."""

        _fields_ = (
            ("size_and_faults", c_uint32 * 2),
            ("peak", c_size_t),
            ("now", c_size_t),
            ("others", c_size_t * 6),
        )

    def measure() -> tuple[int, int]:
        """The working set now and at the peak."""
        this_process, counters = c_void_p(-1), Counters()
        windll.kernel32.K32GetProcessMemoryInfo(this_process, byref(counters), sizeof(counters))
        return counters.now, counters.peak

else:
    from resource import RUSAGE_SELF, getrusage

    def measure() -> tuple[int, int]:
        """Resident bytes now and at the peak. Without /proc, only the peak is known."""
        # On Linux, `getrusage` also counts the process that this one replaced.
        try:
            descriptor = os.open("/proc/self/status", os.O_RDONLY)
            try:
                fields = os.read(descriptor, 1 << 16).split()
            finally:
                os.close(descriptor)
            keys = (b"VmRSS:", b"VmHWM:")
            now, peak = (int(fields[fields.index(key) + 1]) * 1024 for key in keys)
        except (OSError, ValueError):
            now = peak = getrusage(RUSAGE_SELF).ru_maxrss * USAGE_UNIT
        return now, peak
