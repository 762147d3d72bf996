"""Decides whether a program may be resident, and finds the library objects that it can reach.

A program gets at a library only by naming its members, so its text bounds what it can change.
The ways around that, such as `exec`, `__dict__` and frames, are left to the fork rung.
"""

from __future__ import annotations

import builtins
import sys
from types import ModuleType

from libraries import IS_CPYTHON, RESIDENT_MODULES, SAFE_MEMBERS, words
from protocol import StepDown
from sources import Program, is_special, package_of

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterable, Iterator

UNSAFE_BUILTINS = words("__import__ __loader__ __spec__ breakpoint exec help license vars")
FRAME_ATTRIBUTES = words("ag_frame cr_frame gi_frame tb_frame")
GETTERS = words("attrgetter getattr methodcaller")
SETTERS = words("__delattr__ __setattr__ delattr setattr")

# Special methods live in their class's dictionary, where a change to one is seen.
SPECIAL_METHODS = SETTERS | words("""
    __call__ __copy__ __deepcopy__ __enter__ __exit__ __getattr__ __matmul__ __missing__ __next__
    __post_init__
""").union(
    name
    for kind in (dict, float, int, list, set)
    for name in dir(kind)
    if callable(getattr(kind, name))
) - words("__class__ __getattribute__ __getstate__ __reduce__ __reduce_ex__")
SPECIAL_STREAMS = words("__stderr__ __stdin__ __stdout__")
READABLE_SPECIALS = words("""
    __class__ __doc__ __file__ __main__ __name__ __package__ __pypy__ __qualname__ __slots__
    __version__ __wrapped__
""")


def vet(program: Program) -> list[object]:
    """The modules that the program imports, and the members of them that it may use."""
    if program.mentions("__del__"):
        raise StepDown("it defines __del__")
    vet_attributes(program)
    if unsafe := program.undefined_names & UNSAFE_BUILTINS:
        raise StepDown(f"it uses {min(unsafe)}")
    if program.has_generator_cleanup and not IS_CPYTHON:
        raise StepDown("a generator of it may clean up after the run")

    reached: list[object] = [builtins]
    reached += (value for name, value in vars(builtins).items() if name in program.free_names)
    for name, members in used_members(program):
        if name in sys.modules:
            reached += vet_members(program, sys.modules[name], name, members, set())
    return reached


def unvetted_imports(program: Program) -> list[str]:
    """Modules that the program must turn out never to import, as under `if LOCAL:`."""
    others = [name for name in program.imports if name not in sys.modules]
    for name in program.opening_imports:
        if name in others and name not in RESIDENT_MODULES and name in program.installed_imports:
            raise StepDown(f"it imports {package_of(name)}")
    return others


def vet_attributes(program: Program) -> None:
    assignable = SPECIAL_METHODS | SPECIAL_STREAMS
    for name in sorted(program.attributes):
        is_read = name in READABLE_SPECIALS and name not in program.assigned_attributes
        if name in FRAME_ATTRIBUTES or (is_special(name) and not (is_read or name in assignable)):
            raise StepDown(f"it uses {name}")


def used_members(program: Program) -> Iterator[tuple[str, Iterable[str]]]:
    for alias, module in sorted(program.aliases):
        if alias in program.passed_on or alias in program.attributes:
            if module in sys.modules and program.mentions(*GETTERS, *SETTERS):
                raise StepDown(f"it may look up members of {module} by name")
            yield module, program.attributes
        elif alias != "__builtins__" or alias in program.free_names:
            yield module, [attribute for name, attribute in program.dotted if name == alias]
    for module, member in sorted(program.taken):
        if member != "*":
            yield module, [member]
        elif module in sys.modules:
            exported = getattr(sys.modules[module], "__all__", dir(sys.modules[module]))
            # Another file may take a member second-hand.
            names = program.free_names | (program.attributes if program.own_modules else set())
            yield module, [name for name in exported if name in names and name[0] != "_"]


def vet_members(
    program: Program, module: ModuleType, name: str, members: Iterable[str], seen: set[str]
) -> Iterator[object]:
    seen.add(name)
    yield module
    for member in sorted(members):
        if not hasattr(module, member):
            if f"{name}.{member}" in RESIDENT_MODULES:
                raise StepDown(f"it uses {name}.{member} without importing it first")
            continue
        if is_special(member) and member not in SPECIAL_STREAMS:
            continue  # Vetted as an attribute.
        value = getattr(module, member)
        if not is_safe(name, member, value):
            is_listed = name in RESIDENT_MODULES
            raise StepDown(f"it uses {name}.{member}" if is_listed else f"it imports {name}")
        if not isinstance(value, ModuleType):
            yield value
        elif value.__name__ not in seen:
            yield from vet_members(program, value, value.__name__, program.attributes, seen)


def is_safe(module: str, member: str, value: object) -> bool:
    if module in SAFE_MEMBERS:
        return member in SAFE_MEMBERS[module]
    if module == "builtins":
        return member not in UNSAFE_BUILTINS
    # Private functions such as `heapq._heapify_max` are popular; private data is a module's state.
    return module in RESIDENT_MODULES and (member[0] != "_" or callable(value))
