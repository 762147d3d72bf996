"""Finds and compiles a program's own files, and notes the names that they use."""

from __future__ import annotations

import _ast as ast  # The `ast` module takes as long to import as a hundred runs.
import os
import sys
from types import CodeType

from protocol import StepDown

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterator
    from importlib.machinery import ModuleSpec


class Program:
    """What the entry file and the modules beside it say, all taken together."""

    def __init__(self, entry: str) -> None:
        self.folder = os.path.dirname(os.path.realpath(entry))
        self.code: dict[str, CodeType] = {}  # By path.
        self.trees: list[ast.Module] = []
        self.own_modules: dict[str, str] = {}  # The path of each; "" for a bare folder.
        self.imports: list[str] = []  # Of other modules, wherever the statement stands.
        self.installed_imports: list[str] = []  # Those of them that can be found.
        self.aliases: set[tuple[str, str]] = {("__builtins__", "builtins")}  # Name, module.
        self.taken: set[tuple[str, str]] = set()  # Module, member: `from module import member`.
        self.dotted: set[tuple[str, str]] = set()  # Name, attribute: `name.attribute`.
        self.passed_on: set[str] = set()  # Names that are used other than before a dot.
        self.free_names: set[str] = set()  # Those that may be builtins, or come from an `import *`.
        self.undefined_names: set[str] = set()  # Those of them that their file does not define.
        self.attributes: set[str] = set()
        self.assigned_attributes: set[str] = set()
        self.has_generator_cleanup = False
        tree = self.read(entry)
        self.entry = self.code[entry]
        self.opening_imports = list(opening_imports(tree))

    def read(self, path: str) -> ast.Module:
        try:
            with open(path, "rb") as file:
                text = file.read()
            self.code[path] = compile(text, path, "exec", dont_inherit=True)
            tree = compile(text, path, "exec", ast.PyCF_ONLY_AST, dont_inherit=True)
        except (OSError, SyntaxError, ValueError, RecursionError):
            raise StepDown(f"{os.path.basename(path)} could not be compiled") from None
        assert isinstance(tree, ast.Module)
        self.trees.append(tree)
        self.survey(tree, self.code[path])
        return tree

    def survey(self, tree: ast.Module, code: CodeType) -> None:
        names = set()
        before_dot: set[ast.AST] = set()
        for node in walk(tree):
            if isinstance(node, ast.Name) and node not in before_dot:
                self.passed_on.add(node.id)
                names.add(node.id)
            elif isinstance(node, ast.Attribute):
                self.attributes.add(node.attr)
                if not isinstance(node.ctx, ast.Load):
                    self.assigned_attributes.add(node.attr)
                if isinstance(node.value, ast.Name):
                    self.dotted.add((node.value.id, node.attr))
                    before_dot.add(node.value)
                    names.add(node.value.id)
            elif isinstance(node, (ast.Import, ast.ImportFrom)):
                self.note_import(node)
            elif isinstance(node, ast.Call) and (module := imported_by_call(node)):
                self.follow(module)
                self.note_unnamed(module)
                before_dot.add(node.func)
            elif isinstance(node, ast.Constant) and is_special(node.value):
                # It may be on its way to `getattr`.
                self.attributes.add(str(node.value))
            elif isinstance(node, ast.FunctionDef) and node.name == "__del__":
                self.attributes.add(node.name)
            elif isinstance(node, ast.With) or getattr(node, "finalbody", None):
                yields = (isinstance(part, (ast.Yield, ast.YieldFrom)) for part in walk(node))
                self.has_generator_cleanup |= any(yields)
        not_local = {name for part in nested_code(code) for name in part.co_names}
        self.free_names |= names & not_local
        self.undefined_names |= (names & not_local) - set(defined_names(tree))

    def note_import(self, node: ast.Import | ast.ImportFrom) -> None:
        for alias in node.names:
            if isinstance(node, ast.Import):
                self.follow(alias.name)
                module = alias.name if alias.asname else package_of(alias.name)
                self.aliases.add((alias.asname or module, module))
                continue
            if node.module and not node.level:
                self.follow(node.module)
                self.taken.add((node.module, alias.name))
            if node.level or package_of(node.module or "") in self.own_modules:
                self.attributes.add(alias.name)

    def note_unnamed(self, module: str) -> None:
        """For a module that goes where it cannot be followed."""
        self.aliases.add((module, module))
        self.passed_on.add(module)

    def follow(self, module: str) -> None:
        package = package_of(module)
        if package in self.own_modules or module in self.imports:
            return
        spec = None if package in sys.modules else find_spec(package)
        places = list(spec.submodule_search_locations or [spec.origin or ""]) if spec else []
        own = [place for place in places if os.path.dirname(place) == self.folder]
        if own:
            self.read_module(package, own[0])
            return
        self.imports.append(module)
        if spec or package in sys.modules:
            self.installed_imports.append(module)

    def read_module(self, name: str, path: str) -> None:
        if not os.path.isdir(path):
            self.own_modules[name] = path
            self.read(path)
            return
        self.own_modules[name] = ""
        for child in sorted(os.listdir(path)):
            stem, extension = os.path.splitext(child)
            place = os.path.join(path, child)
            if extension == ".py" or os.path.isdir(place):
                self.read_module(name if stem == "__init__" else f"{name}.{stem}", place)

    def mentions(self, *names: str) -> bool:
        members = {member for _, member in self.taken}
        return not (self.free_names | self.attributes | members).isdisjoint(names)


def find_spec(package: str) -> ModuleSpec | None:
    specs = (finder.find_spec(package, None) for finder in sys.meta_path)
    return next(filter(None, specs), None)


def package_of(module: str) -> str:
    return module.partition(".")[0]


def is_special(name: object) -> bool:
    return isinstance(name, str) and name[:2] == name[-2:] == "__" and name[2:3].islower()


def walk(tree: ast.AST) -> Iterator[ast.AST]:
    """Parents come before their children, and statements in order."""
    pending: list[object] = [tree]
    while pending:
        node = pending.pop()
        if isinstance(node, list):
            pending += reversed(node)
        elif isinstance(node, ast.AST):
            yield node
            pending += [getattr(node, field, None) for field in reversed(node._fields)]


def nested_code(code: CodeType) -> Iterator[CodeType]:
    yield code
    for constant in code.co_consts:
        if isinstance(constant, CodeType):
            yield from nested_code(constant)


def imported_by_call(call: ast.Call) -> str | None:
    """The module in `__import__("module")`."""
    is_import = isinstance(call.func, ast.Name) and call.func.id == "__import__"
    if is_import and len(call.args) == 1 and not call.keywords:
        name = call.args[0].value if isinstance(call.args[0], ast.Constant) else None
        if isinstance(name, str) and name.isidentifier():
            return name
    return None


def defined_names(tree: ast.Module) -> Iterator[str]:
    """Top-level names that hide any builtin of the same name."""
    for statement in tree.body:
        if isinstance(statement, (ast.FunctionDef, ast.ClassDef)):
            yield statement.name
        elif isinstance(statement, ast.Assign):
            read = {node.id for node in walk(statement.value) if isinstance(node, ast.Name)}
            yield from {name.id for name in statement.targets if isinstance(name, ast.Name)} - read


def opening_imports(tree: ast.Module) -> Iterator[str]:
    """What is imported before the program does anything else."""
    for statement in tree.body:
        if isinstance(statement, ast.Import):
            yield from (alias.name for alias in statement.names)
        elif isinstance(statement, ast.ImportFrom):
            yield statement.module or ""
        elif not (isinstance(statement, ast.Expr) and isinstance(statement.value, ast.Constant)):
            return
