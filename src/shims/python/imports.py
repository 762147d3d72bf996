"""Does the slow part of a program's imports once."""

from __future__ import annotations

import os
import sys

from libraries import PRELOADED_PACKAGES
from protocol import StepDown
from sources import Program, package_of

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable
    from importlib.machinery import ModuleSpec, SourceFileLoader
    from importlib.util import spec_from_file_location
    from types import CodeType
else:
    from _frozen_importlib_external import SourceFileLoader, spec_from_file_location

__all__ = ["OwnModules", "SourceFileLoader", "preload"]


def preload(program: Program) -> None:
    """Imports the libraries that are known to do nothing more when imported early."""
    search_path = sys.path.copy()
    sys.path[:] = [folder for folder in search_path if folder != program.folder]
    at_start = set(sys.modules)
    opening = [module for module in program.opening_imports if module in program.imports]
    for module in opening:
        try_import(module)
    used = {
        f"{module}.{attribute}"
        for alias, module in program.aliases
        for name, attribute in program.dotted
        if name == alias
    }
    for module in program.imports:
        # A later import may never run. It must not supply a submodule that the program forgot.
        unseen = used - sys.modules.keys()
        if module not in unseen:
            try_import(module)
        for supplied in unseen & sys.modules.keys():
            if supplied.rpartition(".")[0] != module:
                raise StepDown(f"it uses {supplied} without importing it first")
    sys.path[:] = search_path

    loaded = {package_of(module) for module in sys.modules.keys() - at_start}
    for file in os.listdir(program.folder):
        name = os.path.splitext(file)[0]
        if name in loaded and name not in sys.builtin_module_names:
            raise StepDown(f"its {file} hides a library module")


def try_import(module: str) -> None:
    if package_of(module) in PRELOADED_PACKAGES:
        try:
            __import__(module)
        except ImportError:
            return  # It will fail again in the run, where the program may expect that.


class OwnModules:
    """Imports the modules beside the program from code that is already compiled."""

    def __init__(self, program: Program, code_for: Callable[[str], CodeType]) -> None:
        class Loader(SourceFileLoader):
            def get_code(self, fullname: str) -> CodeType:
                return code_for(self.path)

        self.program = program
        self.loader = Loader

    def install(self) -> None:
        if self.program.own_modules:
            sys.meta_path.insert(0, self)

    def find_spec(self, name: str, path: object, target: object = None) -> ModuleSpec | None:
        file = self.program.own_modules.get(name)
        if not file or sys.path[0] != self.program.folder:
            return None
        return spec_from_file_location(name, file, loader=self.loader(name, file))
