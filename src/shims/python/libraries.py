"""What is known about the libraries that programs use."""

from __future__ import annotations

import sys

IS_CPYTHON = sys.implementation.name == "cpython"


def words(text: str) -> frozenset[str]:
    return frozenset(text.split())


# These keep no state that a run can change, or only state that `settings` puts back.
SAFE_MODULES = words("""
    __future__ __pypy__.builders abc array base64 binascii bisect builtins cmath collections
    collections.abc copy dataclasses datetime enum fractions functools graphlib hashlib heapq io
    itertools json keyword math ntpath numbers operator posixpath pprint queue random re statistics
    string struct textwrap types typing unicodedata
""")

# Of these modules, the same holds for only some members.
SAFE_MEMBERS = {
    "__pypy__": words("builders newlist_hint resizelist_hint"),
    "atexit": words("register unregister"),
    "calendar": words("isleap leapdays mdays monthrange weekday"),
    "contextlib": words("contextmanager redirect_stdout suppress"),
    "decimal": words("""
        Context Decimal DecimalException DivisionByZero FloatOperation Inexact InvalidOperation
        MAX_EMAX MAX_PREC MIN_EMIN Overflow ROUND_05UP ROUND_CEILING ROUND_DOWN ROUND_FLOOR
        ROUND_HALF_DOWN ROUND_HALF_EVEN ROUND_HALF_UP ROUND_UP getcontext localcontext setcontext
    """),
    "gc": words("collect disable enable get_threshold isenabled set_threshold"),
    "os": words("""
        SEEK_CUR SEEK_END SEEK_SET _exit close environ fdopen fstat getcwd getenv isatty linesep
        listdir lseek name path read sep stat urandom write
    """),
    "pypyjit": words("set_param"),
    "resource": words("RLIMIT_STACK RLIM_INFINITY getrlimit setrlimit"),
    "sys": words("""
        __stderr__ __stdin__ __stdout__ argv byteorder exc_info executable exit flags float_info
        get_int_max_str_digits getdefaultencoding getrecursionlimit getsizeof hash_info hexversion
        implementation int_info intern maxsize maxunicode path platform pypy_version_info
        set_int_max_str_digits setrecursionlimit stderr stdin stdout version version_info
    """),
    "threading": words("Event Lock RLock Thread stack_size"),
    # Not `process_time`, which a fresh process starts from zero.
    "time": words("""
        gmtime localtime mktime monotonic monotonic_ns perf_counter perf_counter_ns sleep strftime
        strptime time time_ns
    """),
    "traceback": words("format_exc print_exc"),
}

RESIDENT_MODULES = SAFE_MODULES.union(SAFE_MEMBERS, ["os.path"])

# Importing these before the fork changes nothing that a run can see, except numpy's seed.
PRELOADED_PACKAGES = RESIDENT_MODULES | words("""
    atcoder bitarray fileinput inspect logging mmap more_itertools networkx numpy pathlib scipy
    signal sortedcontainers warnings weakref
""")


def all_known(modules: list[str]) -> bool:
    return all(module.partition(".")[0] in PRELOADED_PACKAGES for module in modules)
