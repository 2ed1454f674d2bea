"""Running one SELECT over the records of a task's sources, in a database that holds nothing else."""

import re
import sqlite3
import time
from collections.abc import Iterable, Sequence
from contextlib import closing
from dataclasses import dataclass

import sqlglot
from sqlglot import exp

from writegate_tools import limits
from writegate_tools.errors import ProofError
from writegate_tools.evidence import Field, Source, Table
from writegate_tools.evidence.query_tables import NUMBER_SUFFIX, Cell, columns_of, load_table, tables_of, unit_of
from writegate_tools.evidence.tables import distinct_values
from writegate_tools.text.words import table as word_table

Tables = dict[str, tuple[Source, Table]]
ORDERINGS = (exp.GT, exp.GTE, exp.LT, exp.LTE, exp.Between)
ARITHMETIC = (exp.Add, exp.Sub, exp.Mul, exp.Div)
YES, NO = ("true", "t", "yes"), ("false", "f", "no")
_FUNCTIONS = word_table("""
    count sum total avg min max abs round length lower upper trim ltrim rtrim substr substring instr like glob coalesce
    ifnull nullif iif date time datetime julianday strftime unixepoch group_concat replace
""")


@dataclass(frozen=True, eq=False)
class Answer:
    select: exp.Select
    tables: Tables
    rows: list[tuple[Cell, ...]]
    columns: list[str]
    database: bytes
    deadline: float
    """Shared with the follow-up questions that checking the query asks."""

    def ask(self, select: exp.Select) -> list[tuple[Cell, ...]]:
        return _fetch(self.database, select, self.tables, self.deadline)[0]

    def count(self, conditions: Iterable[exp.Expr], within: exp.Select | None = None) -> int:
        """How many of the rows that the query, or one of its subqueries, reads meet these conditions."""
        probe = (within or self.select).copy()
        for clause in ("where", "group", "having", "order", "limit", "distinct"):
            probe.set(clause, None)
        probe = probe.select("count(*)", append=False).where(*(self.spelled_out(c, False) for c in conditions))
        for cte in self.select.ctes if not probe.ctes else ():
            probe = probe.with_(cte.alias, cte.this)
        return int(self.ask(probe)[0][0] or 0)

    def spelled_out(self, expression: exp.Expr, deep: bool = True) -> exp.Expr:
        """An alias is the author's word, so it gives way to the expression that it stands for."""
        aliases = self.select.find_all(exp.Alias) if deep else self.select.expressions
        meanings = {a.alias.lower(): a.this for a in aliases if isinstance(a, exp.Alias) and not self.has(a.alias)}

        def meaning(node: exp.Expr) -> exp.Expr:
            found: exp.Expr = meanings.get(node.name.lower(), node) if isinstance(node, exp.Column) else node
            return found if found is node else found.copy()

        expression = expression.unalias()
        for _ in range(min(len(meanings), 3)):
            expression = expression.transform(meaning)
        return expression

    @property
    def is_cut_short(self) -> bool:
        limit = self.select.args.get("limit")
        return limit is not None and limit.expression.name == str(len(self.rows))

    def has(self, column: str) -> bool:
        return any(column.lower() in columns_of(table) for _, table in self.tables.values())

    def fields(self, column: str) -> list[Field]:
        """The different values of a column, or of the one that it is the twin of."""
        return _fields(self.tables, column) or _fields(self.tables, column.removesuffix(NUMBER_SUFFIX))


def run_query(sql: str, sources: Sequence[Source]) -> Answer:
    parsed = _parsed(sql)
    tables = _tables_read(parsed, sources)
    select = parsed.transform(_with_comparisons).transform(lambda node: _as_meant(node, tables))
    assert isinstance(select, exp.Select)
    with closing(sqlite3.connect(":memory:")) as db:
        for name, (_, table) in tables.items():
            load_table(db, name, table)
        database = db.serialize()
    rows, columns = _fetch(database, select, tables, time.monotonic() + limits.QUERY_SECONDS)
    if len(rows) > limits.QUERY_ROWS:
        raise ProofError(f"the query returns more than the limit of {limits.QUERY_ROWS} rows; count or filter them")
    return Answer(select, tables, rows, columns, database, time.monotonic() + limits.QUERY_SECONDS)


def _parsed(sql: str) -> exp.Select:
    try:
        statements = [s for s in sqlglot.parse(sql, "sqlite") if s and not isinstance(s, exp.Semicolon)]
    except (sqlglot.errors.SqlglotError, RecursionError) as error:
        raise ProofError(f"the query is not valid SQL: {str(error).splitlines()[0]}") from error
    if len(statements) != 1 or not isinstance(statements[0], exp.Select) or statements[0].args.get("into"):
        raise ProofError("a query must be one read-only SELECT")
    return statements[0]


def _tables_read(select: exp.Select, sources: Sequence[Source]) -> Tables:
    named = {table.name.lower() for table in select.find_all(exp.Table)} - {cte.alias.lower() for cte in select.ctes}
    if not named:
        raise ProofError("the query reads no source, so it returns a constant")
    owners = [source for source in sources if any(re.match(rf"{source.key}(?:_|$)", name) for name in named)]
    available = {name: (source, table) for source in owners for name, table in tables_of(source).items()}
    if unknown := sorted(named - available.keys()):
        choices = ", ".join(available or [source.key for source in sources[:20]]) or "none"
        raise ProofError(f"the query reads `{unknown[0]}`, which is not a table of this claim's sources ({choices})")
    return {name: available[name] for name in sorted(named)}


def _fields(tables: Tables, column: str) -> list[Field]:
    return [field for _, t in tables.values() for field, _ in distinct_values(t).get(column.lower(), {}).values()]


def _with_comparisons(node: exp.Expr) -> exp.Expr:
    """`CASE status WHEN 'x'` as `CASE WHEN status = 'x'`, so that it is checked like any other filter."""
    if isinstance(node, exp.Case) and node.this:
        for branch in node.args["ifs"]:
            branch.set("this", exp.EQ(this=node.this.copy(), expression=branch.this))
        node.set("this", None)
    return node


def _as_meant(node: exp.Expr, tables: Tables) -> exp.Expr:
    """SQLite would answer these wrongly and in silence: `sum` of 512Mi, `= true` of text, `= ''` of a missing value."""
    if isinstance(node, exp.Column) and _is_measured(node):
        has_twin = any(node.name != "line" and unit_of(table, node.name.lower()) for _, table in tables.values())
        if has_twin and not any(field.moments for field in _fields(tables, node.name)[:5]):
            return exp.column(node.name + NUMBER_SUFFIX, node.table or None)
    if isinstance(node, exp.EQ | exp.NEQ | exp.Is) and isinstance(node.left, exp.Column):
        written, meant = node.right.sql().lower().strip("'"), None
        if written == "":
            meant = exp.Is(this=node.left.copy(), expression=exp.Null())
        elif written in ("true", "false", "1", "0"):
            spellings = YES if written in ("true", "1") else NO
            held = {field.value.lower() for field in _fields(tables, node.left.name)}
            family = next((at for at in range(len(YES)) if held & {YES[at], NO[at]}), None)
            if family is not None:
                return type(node)(**{**node.args, "expression": exp.Literal.string(spellings[family])})
        if meant:
            return exp.Not(this=meant) if isinstance(node, exp.NEQ) else meant
    return node


def _is_measured(column: exp.Column) -> bool:
    user = column.parent
    if isinstance(user, ORDERINGS):
        return not any(literal.is_string for literal in user.find_all(exp.Literal))
    return isinstance(user, (exp.Sum, exp.Avg, exp.Max, exp.Min, exp.Ordered, *ARITHMETIC))


def _authorize(action: int, _table: str | None, name: str | None, *_: str | None) -> int:
    allowed = action in (sqlite3.SQLITE_SELECT, sqlite3.SQLITE_READ) or (
        action == sqlite3.SQLITE_FUNCTION and name in _FUNCTIONS
    )
    return sqlite3.SQLITE_OK if allowed else sqlite3.SQLITE_DENY


def _fetch(
    database: bytes, select: exp.Select, tables: Tables, deadline: float
) -> tuple[list[tuple[Cell, ...]], list[str]]:
    # What runs is what was parsed and will be judged. Backticks, since SQLite takes an unknown "name" for a string.
    runnable = select.transform(
        lambda node: exp.var(f"`{node.name.replace('`', '')}`") if isinstance(node, exp.Identifier) else node
    )
    with closing(sqlite3.connect(":memory:")) as db:
        db.deserialize(database)
        db.set_authorizer(_authorize)
        db.set_progress_handler(lambda: time.monotonic() > deadline, 1000)
        db.setlimit(sqlite3.SQLITE_LIMIT_LENGTH, 2 * limits.SOURCE_BYTES)
        try:
            cursor = db.execute(runnable.sql("sqlite", comments=False))
            return cursor.fetchmany(limits.QUERY_ROWS + 1), [column[0].strip("`") for column in cursor.description]
        except sqlite3.Error as error:
            if time.monotonic() > deadline:
                raise ProofError(f"the query ran over the limit of {limits.QUERY_SECONDS:g} s") from error
            shapes = "; ".join(f"{name} has {', '.join(columns_of(table))}" for name, (_, table) in tables.items())
            raise ProofError(f"the query failed: {error} ({shapes})") from error
