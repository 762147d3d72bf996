"""Decides whether a program can see the hashes and addresses that differ between processes."""

from __future__ import annotations

import _ast as ast

from libraries import IS_CPYTHON, words
from sources import Program, walk

ORDERLESS_FUNCTIONS = words("len max min sorted")
ORDERLESS_METHODS = words("add clear discard isdisjoint issubset issuperset remove update")


def can_see_hashes(program: Program) -> bool:
    if program.mentions("hash", "__hash__") or "id" in program.undefined_names:
        return True
    # PyPy keeps a set in the order of insertion.
    return IS_CPYTHON and any(can_see_set_order(tree, program) for tree in program.trees)


def can_see_set_order(tree: ast.Module, program: Program) -> bool:
    """True unless each set is only filled, searched, counted or sorted."""
    nodes = list(walk(tree))
    orderless = {part for node in nodes for part in orderless_parts(node)}
    exposed = program.attributes | {
        node.id
        for node in nodes
        if isinstance(node, ast.Name) and isinstance(node.ctx, ast.Load) and node not in orderless
    }
    for node in nodes:
        if isinstance(node, ast.Assign) and all(
            isinstance(target, ast.Name) and target.id not in exposed for target in node.targets
        ):
            orderless.add(node.value)
    orderless |= {node.func for node in orderless if isinstance(node, ast.Call)}
    return any(makes_set(node) and node not in orderless for node in nodes)


def orderless_parts(node: ast.AST) -> list[ast.AST]:
    """The operands whose order of iteration cannot change the result."""
    if isinstance(node, ast.Compare):
        return [node.left, *node.comparators]
    if isinstance(node, (ast.If, ast.While)):
        return [node.test]
    if isinstance(node, ast.Attribute) and node.attr in ORDERLESS_METHODS:
        return [node.value]
    if isinstance(node, ast.Call) and getattr(node.func, "id", "") in ORDERLESS_FUNCTIONS:
        # With a key, the order breaks ties. `max(a, b)` gives back one of the sets themselves.
        return [*node.args] if len(node.args) == 1 and not node.keywords else []
    return []


def makes_set(node: ast.AST) -> bool:
    if isinstance(node, ast.BinOp):
        # As in `a.keys() & b.keys()`.
        called = (getattr(side, "func", None) for side in (node.left, node.right))
        return any(getattr(function, "attr", "") in ("items", "keys") for function in called)
    if isinstance(node, ast.Name):
        return node.id in ("frozenset", "set")
    return isinstance(node, (ast.Set, ast.SetComp))
