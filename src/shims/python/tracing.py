"""Adds calls to a program's blocks and comparisons, and records what they see."""

from __future__ import annotations

import ast
import os
import struct
from types import CodeType

MARK = b"\0crosscheck\0seen"
PREFIX = "_crosscheck_"
LESS, EQUAL, GREATER, NEARLY_EQUAL, CONSTANT_LEFT = 1, 2, 4, 8, 16
LARGEST = (1 << 63) - 1
BRANCHING = (ast.If, ast.For, ast.While, ast.Try, ast.With)
UNORDERED = (ast.In, ast.NotIn, ast.Is, ast.IsNot)


class OutOfSteps(BaseException):
    pass


def site_of(node: ast.stmt | ast.expr) -> int:
    return node.lineno << 8 | min(node.col_offset, 255)


def hook(name: str, *arguments: ast.expr) -> ast.Call:
    return ast.Call(ast.Name(PREFIX + name, ast.Load()), list(arguments), [])


class Instrumenter(ast.NodeTransformer):
    def __init__(self) -> None:
        self.blocks: list[int] = []

    def compile(self, path: str) -> CodeType:
        with open(path, "rb") as file:
            tree = self.visit(ast.parse(file.read(), path))
        code: CodeType = compile(ast.fix_missing_locations(tree), path, "exec", dont_inherit=True)
        return code

    def block(self, node: ast.stmt | ast.expr) -> ast.Call:
        self.blocks.append(site_of(node))
        return hook("block", ast.Constant(site_of(node)))

    def with_blocks(self, statements: list[ast.stmt]) -> list[ast.stmt]:
        marked: list[ast.stmt] = []
        starts_block = True
        for statement in statements:
            is_docstring = isinstance(statement, ast.Expr) and isinstance(
                statement.value, ast.Constant
            )
            # Nothing but a docstring may come before an import from `__future__`.
            if not is_docstring and getattr(statement, "module", None) != "__future__":
                if starts_block:
                    marked.append(ast.Expr(self.block(statement)))
                starts_block = isinstance(statement, BRANCHING)
            marked.append(statement)
        return marked

    def generic_visit(self, node: ast.AST) -> ast.AST:
        super().generic_visit(node)
        for field in ("body", "orelse", "finalbody"):
            statements = getattr(node, field, None)
            if isinstance(statements, list):
                setattr(node, field, self.with_blocks(statements))
        if isinstance(node, ast.FunctionDef):
            leave: list[ast.stmt] = [ast.Expr(hook("leave"))]
            node.body = [ast.Expr(hook("enter")), ast.Try(node.body, [], [], leave)]
        elif isinstance(node, ast.comprehension):
            node.ifs.insert(0, self.block(node.target))
        elif isinstance(node, ast.Compare) and not isinstance(node.ops[0], UNORDERED):
            node.left = hook("first", node.left)
            for index, operand in enumerate(node.comparators):
                is_constant = ast.Constant(isinstance(operand, ast.Constant))
                site = ast.Constant(site_of(operand))
                node.comparators[index] = hook("next", site, operand, is_constant)
        return node


class Trace:
    def __init__(self, most_steps: int) -> None:
        self.most_steps = most_steps
        self.steps = self.depth = self.deepest = 0
        self.blocks: dict[int, int] = {}
        # For each site: the flags, the closest pair that was not equal, and the largest value.
        self.comparisons: dict[int, list[int]] = {}
        self.operand: object = None

    def hooks(self) -> dict[str, object]:
        names = ("block", "enter", "leave", "first", "next")
        return {PREFIX + name: getattr(self, name) for name in names}

    def block(self, site: int) -> bool:
        self.blocks[site] = self.blocks.get(site, 0) + 1
        self.steps += 1
        if self.steps > self.most_steps:
            raise OutOfSteps
        return True

    def enter(self) -> None:
        self.depth += 1
        if self.depth > self.deepest:
            self.deepest = self.depth

    def leave(self) -> None:
        self.depth -= 1

    def first(self, operand: object) -> object:
        self.operand = operand
        return operand

    def next(self, site: int, operand: object, is_constant: bool) -> object:
        left, right, self.operand = operand, self.operand, operand
        flags = CONSTANT_LEFT if is_constant else 0
        if type(left) is int and type(right) is int:
            self.compare(site, left, right, flags)
        elif type(left) is str and type(right) is str:
            if len(left) == len(right) == 1:
                self.compare(site, ord(left), ord(right), flags)
            else:
                shared = len(os.path.commonprefix((left[:64], right[:64])))
                self.compare(site, min(max(len(left), len(right)), 64), shared, 0)
        elif isinstance(left, (int, float)) and isinstance(right, (int, float)):
            self.compare_floats(site, left, right)
        return operand

    def compare_floats(self, site: int, left: float, right: float) -> None:
        if abs(left) < LARGEST and abs(right) < LARGEST:
            is_near = 0 < abs(left - right) < (abs(left) + abs(right)) * 1e-9
            # Rounding must not hide which of the two is the larger.
            order = (left > right) - (left < right) if int(left) == int(right) else 0
            self.compare(site, int(left) + order, int(right), NEARLY_EQUAL if is_near else 0)

    def compare(self, site: int, left: int, right: int, flags: int) -> None:
        seen = self.comparisons.get(site)
        if seen is None:
            seen = self.comparisons[site] = [0, 0, 0, 0]
        if left != right and (seen[1] == seen[2] or abs(left - right) < abs(seen[1] - seen[2])):
            seen[1], seen[2] = left, right
        seen[0] |= flags | (LESS if left < right else EQUAL if left == right else GREATER)
        seen[3] = max(seen[3], abs(right), 0 if flags & CONSTANT_LEFT else abs(left))

    def encode(self) -> bytes:
        numbers = [self.steps, self.deepest, int(self.steps > self.most_steps)]
        numbers += (len(self.blocks), len(self.comparisons))
        for block in self.blocks.items():
            numbers += block
        for site, seen in self.comparisons.items():
            numbers += (site, *(max(-LARGEST, min(number, LARGEST)) for number in seen))
        return MARK + struct.pack(f"<{len(numbers)}q", *numbers)
