"""Finds the caches in which the library would remember one run for the next."""

from __future__ import annotations

import sys
from abc import ABCMeta

from sources import Program

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable, Iterator


def cache_clearers(program: Program) -> Iterator[Callable[[], object]]:
    modules = sys.modules
    yield from getattr(modules.get("typing"), "_cleanups", [])
    if "re" in program.imports and "re" in modules:
        yield modules["re"].purge
    if "struct" in program.imports and "struct" in modules:
        yield modules["struct"]._clearcache
    asks_abstract_classes = program.mentions("isinstance", "issubclass") and any(
        name in program.imports for name in ("abc", "collections.abc", "numbers")
    )
    members = {
        id(member): member
        for module in list(modules.values())
        for member in getattr(module, "__dict__", {}).values()
        if callable(member)
    }
    for member in members.values():
        if isinstance(member, ABCMeta) and asks_abstract_classes:
            yield member._abc_caches_clear  # type: ignore[attr-defined]
        elif not isinstance(member, type) and hasattr(member, "cache_clear"):
            yield member.cache_clear
