"""Reads how much memory the worker uses."""

from __future__ import annotations

import os
import sys
from resource import RUSAGE_SELF, getrusage

LIMIT = int(os.environ.get("CROSSCHECK_MEMORY", sys.maxsize))
USAGE_UNIT = 1 if sys.platform == "darwin" else 1024


def measure() -> tuple[int, int]:
    """Resident bytes now and at the peak. Without /proc, only the peak is known."""
    # On Linux, `getrusage` also counts the process that this one replaced.
    try:
        descriptor = os.open("/proc/self/status", os.O_RDONLY)
        try:
            fields = os.read(descriptor, 1 << 16).split()
        finally:
            os.close(descriptor)
        now, peak = (int(fields[fields.index(key) + 1]) * 1024 for key in (b"VmRSS:", b"VmHWM:"))
    except (OSError, ValueError):
        now = peak = getrusage(RUSAGE_SELF).ru_maxrss * USAGE_UNIT
    return now, peak
