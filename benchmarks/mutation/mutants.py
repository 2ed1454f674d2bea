"""Small faults, planted in the running code. A mutant is applied in a forked process, and no file is changed."""

import ast
import copy
import gc
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from types import CodeType, FunctionType

_PAIRS = [
    (ast.Eq, ast.NotEq),
    (ast.Lt, ast.GtE),
    (ast.Gt, ast.LtE),
    (ast.Is, ast.IsNot),
    (ast.In, ast.NotIn),
    (ast.And, ast.Or),
    (ast.Add, ast.Sub),
    (ast.BitAnd, ast.BitOr),
]
_OPPOSITES = dict(_PAIRS) | {second: first for first, second in _PAIRS}
_BOUNDARIES = {ast.Lt: ast.LtE, ast.LtE: ast.Lt, ast.Gt: ast.GtE, ast.GtE: ast.Gt}
_NAMES = {"any": "all", "all": "any", "min": "max", "max": "min"}


@dataclass(frozen=True)
class Mutant:
    file: Path
    line: int
    position: int
    """Of the node, in the order of `ast.walk`."""
    change: str
    replacement: ast.expr

    def __str__(self) -> str:
        return f"{self.file.name}:{self.line}: {self.change}"

    def apply(self) -> None:
        tree = ast.parse(self.file.read_text(encoding="utf-8"))
        target, replacement = list(ast.walk(tree))[self.position], self.replacement

        class Replace(ast.NodeTransformer):
            def visit(self, node: ast.AST) -> ast.AST:
                return ast.copy_location(replacement, node) if node is target else self.generic_visit(node)

        module = compile(ast.fix_missing_locations(Replace().visit(tree)), str(self.file), "exec")
        codes = {(code.co_qualname, code.co_firstlineno): code for code in _codes_in(module)}
        for function in functions_of(self.file):
            old = function.__code__
            new = codes.get((old.co_qualname, old.co_firstlineno), old)
            function.__code__ = new if new.co_freevars == old.co_freevars else old


@cache
def functions_of(file: Path) -> list[FunctionType]:
    return [f for f in gc.get_objects() if type(f) is FunctionType and f.__code__.co_filename == str(file)]


def _codes_in(code: CodeType) -> Iterator[CodeType]:
    for constant in code.co_consts:
        if isinstance(constant, CodeType):
            yield constant
            yield from _codes_in(constant)


def mutants_of(file: Path) -> Iterator[Mutant]:
    tree = ast.parse(file.read_text(encoding="utf-8"))
    functions = [node for node in ast.walk(tree) if isinstance(node, ast.FunctionDef)]
    inside = {node for function in functions for statement in function.body for node in ast.walk(statement)}
    conditions = {node.test for node in inside if isinstance(node, ast.If | ast.IfExp)}
    for position, node in enumerate(ast.walk(tree)):
        if node in inside and isinstance(node, ast.expr):
            fixed = [ast.Constant(True), ast.Constant(False)] * (node in conditions)
            for replacement in (*fixed, *_variants(node)):
                change = f"`{ast.unparse(node)[:70]}` became `{ast.unparse(replacement)[:70]}`"
                yield Mutant(file, node.lineno, position, change, replacement)


def _variants(node: ast.expr) -> Iterator[ast.expr]:
    def changed(**fields: object) -> ast.expr:
        variant = copy.deepcopy(node)
        vars(variant).update(fields)
        return variant

    match node:
        case ast.Compare(ops=[first, *rest]):
            for table in (_OPPOSITES, _BOUNDARIES):
                yield from [changed(ops=[table[type(first)](), *rest])] if type(first) in table else []
        case ast.BoolOp(op=operator) | ast.BinOp(op=operator) if type(operator) in _OPPOSITES:
            yield changed(op=_OPPOSITES[type(operator)]())
        case ast.UnaryOp(op=ast.Not(), operand=operand):
            yield operand
        case ast.Constant(value=bool(value)):
            yield ast.Constant(not value)
        case ast.Constant(value=int(value)):
            yield ast.Constant(value + 1)
        case ast.Name(id=name) if name in _NAMES:
            yield changed(id=_NAMES[name])
