"""What the commands answer. The fields are those of their JSON, with integers of any size and tuples for lists."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, fields
from html import escape
from typing import Any, Literal, Self, TypeAlias

from . import _native

Verdict: TypeAlias = Literal["proved", "refuted", "tested", "unknown"]
Outcome: TypeAlias = Literal["P", "N", "D"]
Parts: TypeAlias = tuple[tuple[int, ...], ...]
Json: TypeAlias = dict[str, Any]

# Brackets grow only in a font made for mathematics.
MATH_FONTS = "'Latin Modern Math','Cambria Math','STIX Two Math','DejaVu Math TeX Gyre',math"
COLOURS = {"proved": "#00875f", "refuted": "#d03a30", "rejected": "#d03a30", "error": "#d03a30"}


def integer(value: int | str) -> int:
    """JSON has large integers as text, of which `int` reads only 4,300 digits."""
    return _native.integer(value) if isinstance(value, str) else value


def named(values: Json | None) -> dict[str, int] | None:
    """The values of variables."""
    return None if values is None else {name: integer(value) for name, value in values.items()}


def _optional(value: int | str | None) -> int | None:
    return None if value is None else integer(value)


def _parts(parts: list[list[int | str]]) -> Parts:
    return tuple(tuple(map(integer, part)) for part in parts)


def badge(verdict: str) -> str:
    """A verdict as HTML, in colours that show on light and dark pages."""
    return f'<b style="color:{COLOURS.get(verdict, "#b07c00")}">{escape(verdict)}</b>'


def typeset(formula: str) -> str:
    """A formula as HTML. Its styles are inline, since a style sheet would reach the whole notebook."""
    math = _native.mathml(formula).replace("<math ", f'<math style="font-family:{MATH_FONTS}" ')
    math = math.replace("<mtd>", '<mtd style="text-align:left;text-align:-webkit-left">')
    return f'<div style="margin:0.5em 1.5em;padding:2px 0;overflow-x:auto;overflow-y:hidden">{math}</div>'


@dataclass(frozen=True, repr=False, kw_only=True)
class Answer:
    """Prints as the command does, and is typeset in a notebook."""

    text: str

    @classmethod
    def _of(cls, answer: Json, **converted: Any) -> Self:
        answer = answer | converted
        return cls(**{field.name: answer[field.name] for field in fields(cls) if field.name in answer})

    def __repr__(self) -> str:
        return self.text

    def _formulas(self) -> Iterable[str | None]:
        return ()

    def _repr_html_(self) -> str:
        formulas = {formula for formula in self._formulas() if formula}

        def show(line: str) -> str:
            lead = ""
            if verdict := re.match(r"(proved|refuted|tested|unknown|rejected)\b", line):
                lead, line = badge(verdict[0]), line[verdict.end() :]
            formula = max((own for own in formulas if line.endswith(own)), key=len, default="")
            words = lead + escape(line.removesuffix(formula).rstrip())
            return f'<div style="white-space:pre-wrap">{words}</div>' + (formula and typeset(formula))

        return "".join(show(line) for line in self.text.splitlines() if line)


@dataclass(frozen=True, repr=False, kw_only=True)
class Move(Answer):
    """A move by `rule`, with the `values` of its variables, in the part numbered `part`. `to` is the whole result."""

    rule: str
    values: dict[str, int]
    part: int
    to: Parts

    @classmethod
    def _read(cls, answer: Json) -> Self:
        return cls._of(answer, values=named(answer["with"]), to=_parts(answer["to"]))


@dataclass(frozen=True, repr=False, kw_only=True)
class Solution(Answer):
    """Who wins a position, and how. `grundy` is None where it is not known."""

    position: Parts
    outcome: Outcome
    grundy: int | None
    basis: Literal["search", "theorem", "guess"]
    winning_moves: tuple[Move, ...]
    more_moves: bool
    exhaustive: bool = True
    drawing_moves: tuple[Move, ...] = ()
    length: int | None = None
    length_is_exact: bool | None = None
    guess: str | None = None

    @classmethod
    def _read(cls, answer: Json) -> Self:
        position, moves = _parts(answer["position"]), tuple(map(Move._read, answer["winning_moves"]))
        drawing, grundy = tuple(map(Move._read, answer.get("drawing_moves", ()))), _optional(answer["grundy"])
        return cls._of(answer, position=position, grundy=grundy, winning_moves=moves, drawing_moves=drawing)


@dataclass(frozen=True, kw_only=True)
class Case:
    """A case of a strategy, in the rule language: `when` it applies, move by `rule` with these `values` `to` there."""

    when: str
    to: str
    rule: str
    values: dict[str, str]


@dataclass(frozen=True, kw_only=True)
class Conjecture:
    """What the tables suggest, with the numbers in it. It is tested beyond its fit, and not proved."""

    kind: Literal["slope", "row", "density", "growth"]
    statement: str
    figures: dict[str, float]
    fitted_to: int
    tested_to: int


@dataclass(frozen=True, repr=False, kw_only=True)
class Proof(Answer):
    """The answer of `prove`. `formula`, `openings`, `strategy` and `partial` are proved; `guess` is only tested."""

    verdict: Verdict
    formula: str | None
    latex: str | None
    numeration: str | None
    states: int | None
    period: dict[str, int] | None
    ranking: tuple[str, ...]
    first: Parts
    partial: tuple[str, ...]
    guess: str | None
    tested_to: int | None
    reason: str | None
    checked: bool
    certificate: str | None
    exported: dict[str, str]
    openings: str | None = None
    draws: str | None = None
    strategy: tuple[Case, ...] | None = None
    conjectures: tuple[Conjecture, ...] = ()

    @classmethod
    def _read(cls, answer: Json) -> Self:
        ranking, partial = tuple(answer["ranking"]), tuple(answer["partial"])
        cases = [Case(values=case.pop("with"), **case) for case in answer["strategy"] or ()]
        strategy = None if answer["strategy"] is None else tuple(cases)
        answer["conjectures"] = tuple(Conjecture(**own) for own in answer["conjectures"])
        return cls._of(answer, ranking=ranking, partial=partial, first=_parts(answer["first"]), strategy=strategy)

    def _formulas(self) -> Iterable[str | None]:
        return (self.formula, self.guess, *self.partial)

    def _repr_latex_(self) -> str | None:
        return self.latex and f"$${self.latex}$$"


@dataclass(frozen=True, repr=False, kw_only=True)
class Finding(Answer):
    """The verdict on one claim."""

    label: str
    claim: str
    verdict: Verdict
    counterexample: dict[str, int] | None
    tested_to: int | None
    reason: str

    @classmethod
    def _read(cls, answer: Json) -> Self:
        return cls._of(answer, counterexample=named(answer["counterexample"]))

    def _formulas(self) -> Iterable[str | None]:
        return (self.claim,)


@dataclass(frozen=True, repr=False, kw_only=True)
class Check(Answer):
    """The answer of `check`: its findings, by place or by label."""

    claims: tuple[Finding, ...]
    certificate: str | None
    exported: str | None = None

    @classmethod
    def _read(cls, answer: Json) -> Self:
        claims = tuple(map(Finding._read, answer["claims"]))
        return cls._of(answer, claims=claims, text="\n".join(claim.text for claim in claims))

    @property
    def verdict(self) -> Verdict:
        """The first of refuted, unknown, tested and proved that some claim has."""
        return min((claim.verdict for claim in self.claims), key=("refuted", "unknown", "tested", "proved").index)

    def __getitem__(self, key: int | str) -> Finding:
        return {claim.label: claim for claim in self.claims}[key] if isinstance(key, str) else self.claims[key]

    def __iter__(self) -> Iterator[Finding]:
        return iter(self.claims)

    def __len__(self) -> int:
        return len(self.claims)

    def _formulas(self) -> Iterable[str | None]:
        return (claim.claim for claim in self.claims)


@dataclass(frozen=True, repr=False, kw_only=True)
class Period(Answer):
    """The answer of `period`. `repeating` has the values of one period, from the heap `preperiod` on."""

    verdict: Verdict
    preperiod: int | None
    period: int | None
    saltus: int | None
    formula: str | None
    repeating: tuple[int, ...]
    computed_to: int
    tested_to: int | None
    reason: str
    statistics: dict[str, Any]
    certificate: str | None

    @classmethod
    def _read(cls, answer: Json) -> Self:
        return cls._of(answer, repeating=tuple(answer["repeating"]))

    def _formulas(self) -> Iterable[str | None]:
        return (self.formula,)


@dataclass(frozen=True, repr=False, kw_only=True)
class Quotient(Answer):
    """The answer of `quotient`. Elements are products such as `ab^2`; `heaps` has that of each heap from 0."""

    verdict: Verdict
    order: int
    p_portion: int
    period: int | None
    preperiod: int | None
    computed_to: int
    generators: dict[str, int]
    relations: tuple[str, ...]
    p_elements: tuple[str, ...]
    heaps: tuple[str, ...]
    reason: str | None
    certificate: str | None

    @classmethod
    def _read(cls, answer: Json) -> Self:
        return cls._of(answer, **{name: tuple(answer[name]) for name in ("relations", "p_elements", "heaps")})


@dataclass(frozen=True, repr=False, kw_only=True)
class Count(Answer):
    """The answer of `count`. `count` is `math.inf` where that is proved. `by` has a count for each value."""

    count: int | float
    sum: int | None
    basis: Literal["theorem", "table", "guess"]
    by: dict[int, int | float] | None = None

    @classmethod
    def _read(cls, answer: Json) -> Self:
        def count(group: Json) -> int | float:
            return float("inf") if group["count"] == "infinite" else integer(group["count"])

        by = {integer(group["value"]): count(group) for group in answer["by"]} if "by" in answer else None
        return cls._of(answer, count=count(answer), sum=_optional(answer["sum"]), by=by)


@dataclass(frozen=True, repr=False, kw_only=True)
class Verification(Answer):
    """The answer of `verify`: the `statement` that is proved of the `rules`, or the `reason` for a rejection."""

    verdict: Literal["proved", "rejected"]
    statement: str | None
    rules: str | None
    reason: str | None

    @classmethod
    def _read(cls, answer: Json) -> Self:
        return cls._of(answer, rules=answer.get("rules"), reason=answer.get("reason"))


class Listing(list[tuple[int, ...]]):
    """The answer of `list`: tuples in increasing order. If `limit_reached`, there may be more."""

    columns: tuple[str, ...]
    basis: Literal["theorem", "table"]
    infinite: bool
    limit_reached: bool

    @classmethod
    def _read(cls, about: Json, rows: list[list[int]]) -> Self:
        listing = cls(map(tuple, rows))
        vars(listing).update(about, columns=tuple(about["columns"]))
        return listing
