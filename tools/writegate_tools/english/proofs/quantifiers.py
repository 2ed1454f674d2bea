"""Whether an answer bears out a claim's "none", "all", "only" or ranking."""

from collections.abc import Sequence
from dataclasses import dataclass

from sqlglot import exp

from writegate_tools.english.matching.selection import Condition, conditions_in
from writegate_tools.english.proofs.describe_query import conditions_of, ranking_key
from writegate_tools.english.proofs.figures import Figure, gives
from writegate_tools.english.proofs.filters import Filter
from writegate_tools.english.proofs.question import Question
from writegate_tools.evidence.queries import NO, Answer
from writegate_tools.text.words import phrases

_HIGHEST = phrases("""
    most, highest, largest, biggest, longest, slowest, busiest, heaviest, fullest, hottest, deepest, peak, peaked
""")
_LOWEST = phrases("least, lowest, smallest, shortest, fewest, cheapest, fastest")
_OLDEST, _NEWEST = phrases("oldest, earliest"), phrases("newest, latest, youngest, most recent")
_EITHER_END = phrases("worst, best, top")
_NOT_A_RANKING = phrases("at least, at most, most of")


@dataclass(frozen=True, eq=False)
class Quantifier:
    answer: Answer
    question: Question
    filters: Sequence[Filter]
    """Those that stand for words of the claim."""
    figures: Sequence[Figure]
    unfiltered: Sequence[Condition]
    """What the claim names that the query returns instead of filtering on it."""

    @property
    def is_empty(self) -> bool:
        """No rows, or totals of nothing. Beside `count(*)`, it is the conditional count that matters."""
        if not self.answer.rows:
            return True
        conditional = [found for found in self.figures if found.about and found.expression.find(exp.AggFunc)]
        totals = len(self.answer.rows) == 1 and all(f.expression.find(exp.AggFunc, exp.Exists) for f in self.figures)
        return totals and all(map(self._is_nothing, conditional or self.figures))

    def _is_nothing(self, found: Figure) -> bool:
        """The lowest value or a rounded share can be zero over rows that are there, and so can any other column."""
        if found.cell or found.expression.find(exp.Min, exp.Div, exp.Sub, exp.Round):
            return found.cell is None
        counts = found.is_count or isinstance(found.expression, exp.Exists)
        return counts or found.cell is None or any(map(self.question.naming, found.columns))

    @property
    def is_ranking(self) -> bool:
        wording = _NOT_A_RANKING.sub("", self.question.terms.wording)
        return any(words.search(wording) for words in (_HIGHEST, _LOWEST, _OLDEST, _NEWEST, _EITHER_END))

    def unproven(self) -> str | None:
        """The word of the claim that the answer does not bear out."""
        question = self.question
        if question.is_quantified and self.answer.is_cut_short:
            return "every row, since LIMIT cuts it short"
        if question.denial is not None:
            return None if self._none_holds(question.denial) else "an absence"
        if question.says_only:
            return None if self._only_holds() else '"only"'
        if question.says_all:
            return None if self._all_holds() else '"all"'
        return "that ranking" if self.is_ranking and not self._ranking_holds() else None

    def _place(self, found: Filter) -> int:
        return max(map(self.question.terms.position, found.terms))

    def rows_with(self, condition: Condition) -> set[int]:
        return {found.row for found in self.figures if found.about.intersection(condition.terms)}

    def _selects_everything(self, tests: Sequence[Filter]) -> bool:
        """Whether these filters keep every row that the others select."""
        select = tests[0].node.parent_select
        assert select
        conditions = conditions_of(select)
        subject = [condition for condition in conditions if not any(test.is_in(condition) for test in tests)]
        counted = [test.node for test in tests if not any(test.is_in(condition) for condition in conditions)]
        return 0 < self.answer.count(subject, select) == self.answer.count([*conditions, *counted], select)

    def _none_holds(self, denial: int) -> bool:
        question = self.question
        if opposed := [found for found in self.filters if found.opposed]:
            return len(opposed) == 1 and self._selects_everything(opposed)
        used = {column.name.lower().removesuffix("_num") for column in self.answer.select.find_all(exp.Column)}
        used |= {name for found in self.figures for name in found.columns}
        last = max(question.terms.all, key=question.terms.position, default=None)
        measures = {c for _, table in self.answer.tables.values() for c in table.columns if last in question.naming(c)}
        if measures and not measures & used and not any(last in found.terms for found in self.filters):
            return False
        if self.is_empty:
            return True
        if all(found.expression.find(exp.AggFunc) for found in self.figures):
            return self._stays_within_bound()
        denied = [
            found
            for found in self.figures
            if any(question.terms.position(term) > denial for name in found.columns for term in question.naming(name))
        ]
        for expression in {found.expression for found in denied}:
            if all(str(f.cell or "no").lower() in NO for f in denied if f.expression == expression):
                return True
        if self.unfiltered:
            return not set.intersection(*map(self.rows_with, self.unfiltered))
        stated = max(denial, question.verb)
        return (
            not measures
            and bool(self.filters or denied or self.answer.select.find(exp.Group, exp.Distinct))
            and all(self._place(found) < stated for found in self.filters)
        )

    def _stays_within_bound(self) -> bool:
        """Nothing is over 10 if the highest is not."""
        return any(
            isinstance(found.expression, exp.Max if bound.bound == "over" else exp.Min)
            and any(map(self.question.naming, found.columns))
            and not gives(found, term, self.question)
            for term, bound in self.question.terms.quantities()
            if bound.bound in ("over", "under")
            for found in self.figures
        )

    def _all_holds(self) -> bool:
        question, every_row = self.question, set(range(len(self.answer.rows)))
        last = max(map(self._place, self.filters), default=0)
        said_of_them = [f for f in self.filters if self._place(f) >= min(question.verb or last, last)]
        if opposed := [found for found in self.filters if found.opposed]:
            return self.is_empty and all(found in said_of_them for found in opposed)
        if self.is_empty or not self._tests_what_is_said():
            return False
        if self.unfiltered:
            before = [self.rows_with(c) for c in self.unfiltered if question.terms.position(c.terms[0]) < question.verb]
            subject = every_row.intersection(*before)
            return bool(subject) and all(subject <= self.rows_with(condition) for condition in self.unfiltered)
        return not said_of_them or last < question.verb or self._selects_everything(said_of_them)

    def _tests_what_is_said(self) -> bool:
        """Counting the things that "all" speaks of says nothing about what they all are."""
        question = self.question
        last = max(question.terms.all, key=question.terms.position, default=None)
        tested = [term for found in self.filters for term in found.terms]
        for _, table in self.answer.tables.values():
            conditions = conditions_in(table, question.terms, question.counts)
            if any(last in c.terms and len(c.rows) == len(table.records) for c in conditions):
                return True
        tested += [term for condition in self.unfiltered for term in condition.terms]
        measures = [found for found in self.figures if not found.is_count]
        for term, _ in question.terms.quantities():
            if measures and any(
                all(gives(found, term, question) for found in measures if found.expression is first.expression)
                for first in measures
                if not first.row
            ):
                return True
        return any(question.terms.position(term) >= question.verb if question.verb else term is last for term in tested)

    def _only_holds(self) -> bool:
        if any(found.opposed for found in self.filters):
            return self.is_empty
        if self.is_empty:
            return False
        # A filter on the very thing that is said to be alone hides any other.
        if self.unfiltered:
            rows = sorted(map(self.rows_with, self.unfiltered), key=len)
            said = bool(self.filters or rows[1:])
            return said and bool(rows[0]) and rows[0] == (rows[1] if rows[1:] else set(range(len(self.answer.rows))))
        alone = [
            found
            for found in self.filters
            if self.answer.count([found.node], found.node.parent_select) == 1 and found.terms[0].value
        ] or self.filters[:1]
        return len(self.filters) > 1 and self._selects_everything(alone[:1])

    def _ranking_holds(self) -> bool:
        answer = self.answer
        extreme = answer.select.find(exp.Max, exp.Min)
        key = ranking_key(answer) or (extreme and (answer.spelled_out(extreme.this), isinstance(extreme, exp.Max)))
        if not key:
            # A count or sum among "the four newest" is no ranking itself.
            return not self.unfiltered and any(
                order.parent is not answer.select for order in answer.select.find_all(exp.Order)
            )
        columns = [column.name.lower() for column in key[0].find_all(exp.Column)]
        if not self._is_right_end(columns, key[1]) or not self._is_right_measure(columns):
            return False
        own = [test for test in conditions_of(answer.select) if not test.find(exp.Select)]
        places = max(len(condition.terms) for condition in self.unfiltered) if self.unfiltered else 1
        leaders = set(range(places if answer.select.args.get("order") else len(answer.rows)))
        return answer.count(own) > 1 and all(
            0 in (rows := self.rows_with(condition)) and (len(condition.values) < 2 or leaders <= rows)
            for condition in self.unfiltered
        )

    def _is_right_end(self, columns: list[str], highest_first: bool) -> bool:
        wording = _NOT_A_RANKING.sub("", self.question.terms.wording)
        is_time = any(field.moments for column in columns for field in self.answer.fields(column)[:3])
        if (old := _OLDEST.search(wording)) or _NEWEST.search(wording):
            # The oldest has the earliest time, or the highest age.
            is_age = not is_time and any("age" in column or "days" in column for column in columns)
            return highest_first == (bool(old) == is_age)
        high, low = bool(_HIGHEST.search(wording)), bool(_LOWEST.search(wording))
        return high == low or highest_first == high

    def _is_right_measure(self, columns: list[str]) -> bool:
        """Not some other column than the one of numbers that the claim names."""
        named = {
            column
            for _, table in self.answer.tables.values()
            for column in table.columns[1:]
            if self.question.naming(column) and any(field.quantity for field in self.answer.fields(column)[:3])
        }
        return not named or any(column.removesuffix("_num") in named for column in columns)
