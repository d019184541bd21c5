"""One question, asked of a whole family of games."""

from __future__ import annotations

import json
import os
from collections import Counter
from collections.abc import Iterable, Mapping
from contextlib import closing
from dataclasses import dataclass
from html import escape
from typing import TYPE_CHECKING, Any, Literal, TypeAlias

from . import _arguments as arguments
from . import _native
from ._answers import Json, badge, named, typeset
from ._arguments import Limits, Param, budget, optional_bound, texts
from ._errors import InputError
from ._game import Game, Names, Numeration, spec

if TYPE_CHECKING:
    from distributed import Client

Games: TypeAlias = Game | str | os.PathLike[str]
Values: TypeAlias = Param | Iterable[Param]

GROUPS_SHOWN = 40
MEMBERS_SHOWN = 12


@dataclass(frozen=True)
class Group:
    """The games that got one answer. `jobs` are the places of their rows, and `members` tell them apart: `k=3`."""

    verdict: str
    answer: str
    jobs: tuple[int, ...]
    members: tuple[str, ...]


class Sweep(list[dict[str, Any]]):
    """A row for each job, as `pandas.DataFrame` takes them. It prints as a summary of its `groups`, largest first."""

    __module__ = "grundy"

    groups: tuple[Group, ...]
    text: str

    def __repr__(self) -> str:
        return self.text

    def _repr_html_(self) -> str:
        def line(group: Group) -> str:
            answer = typeset(group.answer) if self._is_formula(group) else escape(group.answer)
            hidden = len(group.members) - MEMBERS_SHOWN
            members = "; ".join(group.members[:MEMBERS_SHOWN]) + (f"; and {hidden} more" if hidden > 0 else "")
            cells = (badge(group.verdict), answer, escape(members))
            return "<tr>" + "".join(f'<td style="text-align:left">{cell}</td>' for cell in cells) + "</tr>"

        # Failures and refutations are what a sweep is run to find, so proved answers do not crowd them out.
        proved = [group for group in self.groups if group.verdict == "proved"]
        others = [group for group in self.groups if group.verdict != "proved"]
        shown = proved[:GROUPS_SHOWN] + others[:GROUPS_SHOWN]
        counts = Counter(group.verdict for group in self.groups for _ in group.jobs)
        total = ", ".join(f"{count} {verdict}" for verdict, count in counts.items())
        if len(shown) < len(self.groups):
            total += f"; {len(shown)} of the {len(self.groups)} answers are shown"
        return f"<table>{''.join(map(line, shown))}</table><p>{total}</p>"

    def _is_formula(self, group: Group) -> bool:
        # The list may have been sorted or cut since, so a job's number need not be its place.
        row = next((row for row in self if row["job"] == group.jobs[0]), {})
        claims = [own["claim"] for own in row.get("claims", ())]
        return group.answer in (row.get("formula"), row.get("guess"), *claims)


def sweep(
    games: Games | Iterable[Games],
    /,
    *,
    run: Literal["prove", "check", "period"] | None = None,
    grundy: bool = False,
    value: int | None = None,
    claims: Names = (),
    only: Names = (),
    to: int | None = None,
    numeration: Numeration = None,
    misere: bool = False,
    journal: str | os.PathLike[str] | None = None,
    client: Client | None = None,
    time_limit: float | None = None,
    memory_limit: int | str | None = None,
    threads: int | None = None,
    params: Mapping[str, Values] | None = None,
    **values: Values,
) -> Sweep:
    """Runs `prove`, `check` or `period` on every game with every choice of params: `sweep("chocolate", k=range(1, 9))`.

    A game is a `Game`, what `load` takes, a folder, or a family such as "0.??" or "subtract:subsets of 1..12". The
    limits are for each job, and a job that fails is a row. Rows are appended to `journal` as they arrive, and a rerun
    skips what it has. With a Dask `client` the jobs run on its workers, and otherwise on the local cores.
    """
    if client is not None and threads is not None:
        raise InputError("`threads` does not apply with a `client`, whose workers give each job one thread")
    limits = budget(Limits(time_limit=time_limit, memory_limit=memory_limit, threads=threads), 30)
    asked = {
        "run": run,
        "grundy": grundy,
        "value": optional_bound("`value`", value),
        "only": texts("`only`", only),
        "claims": texts("`claims`", claims),
        "to": optional_bound("`to`", to),
        "numeration": None if numeration is None else str(numeration),
    }
    members = arguments.items(games)
    fixed, is_misere = _common_settings(members)
    varied = fixed | {name: _listed(name, own) for name, own in dict(**params or {}, **values).items()}
    sources = [_source(game) for game in members]
    with closing(_native.Sweep(sources, [*varied.items()], misere or is_misere, asked, journal, limits)) as native:
        if client is None:
            native.run(limits)
        else:
            from . import _cluster

            _cluster.run(native, client)
        encoded, text = native.answer()
    answer = json.loads(encoded)
    result = Sweep(map(_row, answer["rows"]))
    result.text = text
    result.groups = tuple(
        Group(own["verdict"], own["answer"], tuple(own["jobs"]), tuple(own["members"])) for own in answer["groups"]
    )
    return result


def _source(game: object) -> tuple[str, str | None]:
    if isinstance(game, Game):
        return game._about["origin"], None if game._about["is_code"] else game.rules
    if isinstance(game, str | os.PathLike):
        return spec(game), None
    raise TypeError(f"a sweep takes games, names and paths, not {type(game).__name__}")


def _common_settings(games: list[object]) -> tuple[dict[str, str], bool]:
    """The params and the convention that the games were made with. A sweep has one setting for all its games."""
    plain: Json = {"set": {}, "misere": False}
    first, *rest = [game._about["settings"] if isinstance(game, Game) else plain for game in games] or [plain]
    if any(other != first for other in rest):
        raise InputError("the games were made with different params or `misere`; give those to the sweep instead")
    return first["set"], first["misere"]


def _listed(name: str, values: object) -> str:
    """The values of a param, as `--set` lists them. A Python set is one value, and any other collection is many."""
    if isinstance(values, set | frozenset):
        return arguments.param(name, values)
    listed = [arguments.param(name, value) for value in arguments.items(values)]
    if not listed:
        raise InputError(f"the param `{name}` has no values")
    return ",".join(listed)


def _row(row: Json) -> Json:
    """A row of the journal, with a column for each param, and integers that are not text."""
    del row["limits"]
    for claim in row.get("claims", ()):
        claim["counterexample"] = named(claim["counterexample"])
    front = {"job": row.pop("job"), "game": row.pop("game")}
    for name, value in row.pop("params").items():
        is_number = isinstance(value, str) and value.isascii() and value.removeprefix("-").isdecimal()
        front[f"param_{name}" if name in FIELDS else name] = _native.integer(value) if is_number else value
    return front | row


# Every field that some row has, so that a param gets the same column in all of them.
FIELDS = frozenset(
    {"job", "game", "verdict", "answer", "seconds", "error", "reason", "claims"}
    | {"formula", "numeration", "states", "partial", "guess", "tested_to"}
    | {"preperiod", "period", "saltus", "computed_to", "largest"}
)
