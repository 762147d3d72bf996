"""Undoes what a run did to the library's modules, classes, functions and tables."""

from __future__ import annotations

from types import ModuleType

from sources import Program
from vetting import SETTERS

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterable, Iterator
    from typing import Any

MISSING = object()
HEAP_TYPE, IMMUTABLE_TYPE = 1 << 9, 1 << 8


class Watch:
    """Comparing every attribute would cost more than a run, and is not needed.

    An attribute that is added changes the size of its owner's dictionary. One that is replaced or
    deleted has its name in the program's text, unless the program uses `setattr`.
    """

    def __init__(self, program: Program, roots: list[object]) -> None:
        reached = list(reachable(roots, program.attributes))
        self.tables: list[Any] = [item for item in reached if type(item) in (dict, list, set)]
        self.table_copies = [table.copy() for table in self.tables]
        self.owners = [item for item in reached if has_attributes(item)]
        self.namespaces = [vars(owner) for owner in self.owners]
        self.copies = [dict(namespace) for namespace in self.namespaces]
        self.sizes = list(map(len, self.namespaces))
        sets_any = program.mentions(*SETTERS)
        self.assignable = [
            (owner, namespace, name, value)
            for owner, namespace in zip(self.owners, self.namespaces)
            for name, value in namespace.items()
            if name in program.assigned_attributes or (sets_any and not is_module(owner))
        ]

    def restore(self) -> bool:
        """Whether anything had changed."""
        changed = False
        for owner, namespace, name, value in self.assignable:
            if namespace.get(name, MISSING) is not value:
                setattr(owner, name, value)
                changed = True
        sizes = list(map(len, self.namespaces))
        if sizes != self.sizes:
            for place, size in enumerate(sizes):
                if size != self.sizes[place]:
                    self.drop_additions(place)
            changed = True
        if self.tables != self.table_copies:
            for table, copy in zip(self.tables, self.table_copies):
                table.clear()
                (table.extend if isinstance(table, list) else table.update)(copy)
            changed = True
        return changed

    def drop_additions(self, place: int) -> None:
        for name in self.namespaces[place].keys() - self.copies[place].keys():
            delattr(self.owners[place], name)


def reachable(roots: list[object], attributes: Iterable[str]) -> Iterator[object]:
    pending = roots.copy()
    seen = {}
    while pending:
        item = pending.pop()
        if id(item) in seen:
            continue
        seen[id(item)] = item
        yield item
        namespace = getattr(item, "__dict__", {})
        if is_module(item):
            # `type` leads from a function's result to a class that the program never names.
            pending += (member for member in namespace.values() if isinstance(member, type))
            continue
        pending.append(type(item))
        pending += item.__mro__ if isinstance(item, type) else ()
        pending += (namespace[name] for name in attributes if name in namespace)
        if hasattr(item, "__func__"):
            pending.append(item.__func__)


def is_module(item: object) -> bool:
    return isinstance(item, ModuleType)


def has_attributes(item: object) -> bool:
    if isinstance(item, type):
        return item.__flags__ & (HEAP_TYPE | IMMUTABLE_TYPE) == HEAP_TYPE
    return isinstance(getattr(item, "__dict__", None), dict)
