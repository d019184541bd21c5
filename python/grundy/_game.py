"""A game in the rule language, with a method for each command."""

from __future__ import annotations

import json
import math
import os
import warnings
from collections.abc import Iterable, Mapping
from html import escape
from typing import TYPE_CHECKING, Any, Literal, Self, SupportsIndex, TypeAlias, Unpack

from . import _arguments as arguments
from . import _native
from ._answers import Check, Count, Listing, Move, Period, Proof, Quotient, Solution, Verification
from ._arguments import Limits, Param, Position, bound, budget, natural, optional_bound, texts
from ._errors import InputError
from ._pictures import Paper, Plot, Report

if TYPE_CHECKING:
    import numpy as np
    from numpy.typing import NDArray

Show: TypeAlias = Literal["grundy", "outcome", "remoteness", "cold"]
Method: TypeAlias = Literal["search", "theorem"]
Bounds: TypeAlias = SupportsIndex | Iterable[SupportsIndex]
Numeration: TypeAlias = str | int | None
Names: TypeAlias = str | Iterable[str]
Settings: TypeAlias = list[tuple[str, str]]
Question: TypeAlias = tuple[str, list[str], list[int], int | None]
Corner: TypeAlias = list[int]
Solutions: TypeAlias = list[Solution]


def _settings(params: Mapping[str, Param] | None, values: Mapping[str, Param]) -> Settings:
    return [(name, arguments.param(name, value)) for name, value in dict(**params or {}, **values).items()]


def _corner(to: tuple[Bounds, ...]) -> Corner:
    return [bound("a bound", each) for some in to for each in arguments.items(some)]


def _question(where: str, variables: Names, to: Bounds, heaps: int | None = None) -> Question:
    names = [name.strip() for some in texts("`variables`", variables) for name in some.split(",")]
    return where, names, [natural("a bound", each) for each in arguments.items(to)], optional_bound("`heaps`", heaps)


class Game:
    """An impartial game, from the text of its rules. Keywords override its params, as in `Game(rules, k=3)`.

    `params` does the same for a param whose name is taken. A game never changes, and threads may share it.
    """

    __module__ = "grundy"

    def __init__(
        self,
        rules: str,
        /,
        *,
        name: str = "game",
        misere: bool = False,
        params: Mapping[str, Param] | None = None,
        **values: Param,
    ) -> None:
        self._adopt(_native.Game(name, rules, _settings(params, values), misere))

    def _adopt(self, native: _native.Game) -> Self:
        self._numerated: dict[str, _native.Game] = {}
        self._native = native
        self._about: dict[str, Any] = json.loads(native.describe())
        return self

    @property
    def name(self) -> str:
        """The name that answers use."""
        return str(self._about["name"])

    @property
    def rules(self) -> str:
        """The rules, in the rule language; those of a code or a PDDL file are converted."""
        return str(self._about["rules"])

    @property
    def coordinates(self) -> tuple[str, ...]:
        """The names of the coordinates."""
        return tuple(self._about["coordinates"])

    @property
    def list_name(self) -> str | None:
        """The name of the list that follows the coordinates, in a game on any number of heaps."""
        name = self._about.get("list")
        return None if name is None else str(name)

    @property
    def misere(self) -> bool:
        """Whether the player who cannot move wins."""
        return bool(self._about["misere"])

    @property
    def params(self) -> dict[str, str]:
        """The params in force, as the rule language writes them."""
        return dict(self._about["params"])

    @property
    def claims(self) -> dict[str, str]:
        """The claims in the rules, by label."""
        return dict(self._about["claims"])

    def family(self, *params: str, given: str | None = None) -> Game:
        """The game for all natural values of these params that meet `given`, as in `family("k", given="k % 2 == 1")`.

        Its first coordinates are the params, so `prove` and `check` speak of every game of the family.
        """
        return Game.__new__(Game)._adopt(self._native.family([*params], given))

    def with_length(self, heaps: int) -> Game:
        """The ordinary game in which the list has this many heaps; those of a multiset may be empty."""
        return Game.__new__(Game)._adopt(self._native.with_length(bound("`heaps`", heaps)))

    def solve(
        self,
        *position: Position,
        plus: Iterable[tuple[Game, Position]] = (),
        method: Method | None = None,
        assume_guess: bool = False,
        limit: int | None = None,
        numeration: Numeration = None,
        **limits: Unpack[Limits],
    ) -> Solution:
        """Who wins `solve(3, 5)`, `solve("10^100")` or the sum `solve((1, 2), (3, 5))`, and up to `limit` ways to.

        `plus` adds parts from other games. Without `method`, small positions are searched and large ones proved.
        `limit` is 100 unless the sum has over 10,000 parts. The game keeps its tables and theorems for the next call.
        With `assume_guess`, a guess that is not proved may answer; the `basis` then says so.
        """
        return self.solve_many(
            [position],
            plus=plus,
            method=method,
            assume_guess=assume_guess,
            limit=limit,
            numeration=numeration,
            **limits,
        )[0]

    def solve_many(
        self,
        positions: Iterable[Position],
        *,
        plus: Iterable[tuple[Game, Position]] = (),
        method: Method | None = None,
        assume_guess: bool = False,
        limit: int | None = None,
        numeration: Numeration = None,
        **limits: Unpack[Limits],
    ) -> Solutions:
        """`solve` for each position. The time limit is for each."""
        if not arguments.is_collection(positions):
            raise TypeError(f"`positions` must be a collection of positions, not {type(positions).__name__}")
        own = [_read(self._native, position) for position in arguments.items(positions)]
        others = [(_native_of(game), _read(_native_of(game), position)) for game, position in plus]
        found = _native.solve(
            self._in(numeration),
            own,
            others,
            (method, assume_guess),
            optional_bound("`limit`", limit),
            budget(limits, 60),
        )
        return [Solution._read(answer) for answer in json.loads(found)]

    def best_move(self, *position: Position, numeration: Numeration = None, **limits: Unpack[Limits]) -> Move | None:
        """The move of `grundy play`: one that wins, or else one that stalls. None if the game is over."""
        found = json.loads(self._in(numeration).reply(_read(self._native, position), budget(limits, 60)))
        return None if found is None else Move._read(found)

    def prove(
        self,
        *,
        grundy: bool = False,
        value: int | None = None,
        strategy: bool = False,
        certificate: bool = False,
        export: str | None = None,
        export_name: str = "cold",
        numeration: Numeration = None,
        **limits: Unpack[Limits],
    ) -> Proof:
        """Finds the P-positions, or the whole Grundy function, or the positions of one `value`, and proves it.

        `strategy` also asks for a winning move from every won position, as a few cases.
        `export` names a format of `grundy prove --export`; the files come back by their stems, from `export_name`.
        """
        goal = grundy, optional_bound("`value`", value), strategy
        exported = None if export is None else (export, export_name)
        answer = json.loads(self._in(numeration).prove(goal, certificate, exported, budget(limits, 30)))
        for warning in answer.pop("warnings", ()):
            warnings.warn(warning, stacklevel=2)
        return Proof._read(answer)

    def check(
        self,
        *claims: str,
        only: Names = (),
        to: int | None = None,
        certificate: bool = False,
        export: str | None = None,
        numeration: Numeration = None,
        **limits: Unpack[Limits],
    ) -> Check:
        """Decides the formulas given, the rules' claims with the labels `only`, or else all the rules' claims.

        `to` bounds the test of a claim that cannot be decided. The time limit is for each claim.
        With `export="lean"`, the answer's `exported` is a Lean file of the proofs and refutations.
        """
        labels, formulas = texts("`only`", only), texts("a claim", claims)
        found = self._in(numeration).check(
            labels, formulas, optional_bound("`to`", to), (certificate, export), budget(limits, 20)
        )
        return Check._read(json.loads(found))

    def period(
        self,
        *,
        to: int | None = None,
        checkpoint: str | os.PathLike[str] | None = None,
        certificate: bool = False,
        numeration: Numeration = None,
        **limits: Unpack[Limits],
    ) -> Period:
        """The least period of a one-heap game. With `to` or `checkpoint` there is no time limit by default."""
        allowed = budget(limits, 30 if to is None and checkpoint is None else math.inf)
        found = self._in(numeration).period(optional_bound("`to`", to), checkpoint, certificate, allowed)
        return Period._read(json.loads(found))

    def quotient(self, *, to: int | None = None, certificate: bool = False, **limits: Unpack[Limits]) -> Quotient:
        """The misère quotient of a one-heap game, or the partial one of the heaps up to `to`."""
        found = self._native.quotient(optional_bound("`to`", to), certificate, budget(limits, 60))
        return Quotient._read(json.loads(found))

    def genera(self, *to: Bounds, **limits: Unpack[Limits]) -> dict[tuple[int, ...], str]:
        """The genus of each position in a box, as in `0^120`."""
        return {tuple(own): genus for own, genus in self._native.genera(_corner(to), budget(limits, 3600))}

    def table(
        self, *to: Bounds, show: Show | None = None, heaps: int | None = None, **limits: Unpack[Limits]
    ) -> NDArray[np.unsignedinteger]:
        """The values of all positions up to `to`, inclusive: one bound for all coordinates, or one for each.

        The largest number of the array's type marks a tuple that is no position. As outcomes, P is 0 and N is 1;
        a draw is 2, and a position that is left undecided 3.
        With `show="cold"` the array has a row for each P-position instead.
        A game with a list needs its number of `heaps`, and has a row for each position, which ends with the value.
        """
        # Imported late, or it would be most of the time of a short `grundy` command.
        import numpy as np

        if heaps is not None:
            numbers, width = self._native.table_of_lists(
                bound("`heaps`", heaps), _corner(to), show, budget(limits, 3600)
            )
            return np.array(numbers, dtype=np.uint64).reshape(-1, width)
        return np.asarray(self._native.table(_corner(to), show, budget(limits, 3600)))

    def longest_plays(self, *to: Bounds, **limits: Unpack[Limits]) -> dict[tuple[int, ...], int]:
        """The most moves that play can last from each position up to `to`."""
        return {tuple(own): length for own, length in self._native.longest_plays(_corner(to), budget(limits, 3600))}

    def explain(self, *to: Bounds, show: Show | None = None, **limits: Unpack[Limits]) -> str:
        """Which method `table` would use for each rule."""
        return self._native.explain(_corner(to), show, budget(limits, 3600))

    def list(
        self,
        where: str = "true",
        *,
        variables: Names = (),
        to: Bounds = (),
        heaps: int | None = None,
        skip: int = 0,
        limit: int | None = None,
        numeration: Numeration = None,
        **limits: Unpack[Limits],
    ) -> Listing:
        """The positions that satisfy a formula, or the values of its `variables`, after the first `skip` of them.

        Of infinitely many, 100 are given unless `limit` says otherwise. A game with a list needs its number of `heaps`.
        """
        question, most = _question(where, variables, to, heaps), optional_bound("`limit`", limit)
        about, rows = self._in(numeration).listing(question, natural("`skip`", skip), most, budget(limits, 60))
        return Listing._read(json.loads(about), rows)

    def count(
        self,
        where: str = "true",
        *,
        variables: Names = (),
        to: Bounds = (),
        sum: str | None = None,
        by: str | None = None,
        mod: int | None = None,
        heaps: int | None = None,
        unordered: bool = False,
        won: bool = False,
        assume_guess: bool = False,
        numeration: Numeration = None,
        **limits: Unpack[Limits],
    ) -> Count:
        """Counts what `list` would give, in all and `by` the value of an expression, and adds up `sum` over it.

        With `heaps`, it counts the lost sums of so many of those positions instead, or the `won` ones.
        In a game with a list, `heaps` is its length, and all the solutions count if the question asks who wins.
        """
        question = _question(where, variables, to)
        if heaps is None and (unordered or won):
            raise InputError(f"`{'unordered' if unordered else 'won'}` needs `heaps`")
        if heaps is not None and by is not None and self.list_name is None:
            raise InputError("`by` does not apply with `heaps`")
        if heaps is not None and (sum is not None or question[1]) and self.list_name is None:
            raise InputError("`sum` and `variables` do not apply with `heaps`")
        modulus = None if mod is None else natural("`mod`", mod)
        sums = None if heaps is None else (bound("`heaps`", heaps), unordered, won)
        return Count._read(
            json.loads(self._in(numeration).count(question, (sum, by, assume_guess), modulus, sums, budget(limits, 60)))
        )

    def plot(
        self,
        *to: Bounds,
        start: Bounds = (),
        show: Show | Literal["longest"] | None = None,
        of: str | None = None,
        at: Mapping[str, int] | None = None,
        axes: Names = (),
        title: bool = True,
        **limits: Unpack[Limits],
    ) -> Plot:
        """A picture of `table`. `at` holds coordinates at one value, and `axes` names those that run across and up.

        `start` is the least corner of a window. `of` is an expression to draw for each P-position.
        """
        held = [(name, bound(f"`{name}`", value)) for name, value in dict(at or {}).items()]
        layout = texts("`axes`", axes), title, [] if start == () else _corner((start,)), of
        pictures = self._native.plot(_corner(to), show, held, layout, budget(limits, 3600))
        return Plot(self._about["title"], *pictures)

    def paper(
        self,
        name: str = "paper",
        *,
        grundy: bool = False,
        markdown: bool = False,
        numeration: Numeration = None,
        **limits: Unpack[Limits],
    ) -> Paper:
        """A short article with the rules, the theorem, a strategy and a proof. Its files are called `name`."""
        found = json.loads(self._in(numeration).paper(grundy, markdown, name, budget(limits, 90)))
        return Paper(name=name, markdown=markdown, **found)

    def report(self, *, grundy: bool = False, numeration: Numeration = None, **limits: Unpack[Limits]) -> Report:
        """One page with the rules, the theorem, a map and an opponent."""
        return Report(self._about["title"], self._in(numeration).report(grundy, budget(limits, 30)))

    def _in(self, numeration: Numeration) -> _native.Game:
        # Each is kept, since it remembers what earlier questions have found.
        if numeration is not None and str(numeration) not in self._numerated:
            self._numerated[str(numeration)] = self._native.with_numeration(str(numeration))
        return self._native if numeration is None else self._numerated[str(numeration)]

    def __repr__(self) -> str:
        return f"<grundy.Game {self._about['title']}>"

    def _repr_html_(self) -> str:
        return f"<b>{escape(self._about['title'])}</b><pre>{escape(self.rules.rstrip())}</pre>"

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Game) and self._about == other._about

    def __hash__(self) -> int:
        return hash(self.rules)

    def __getstate__(self) -> dict[str, Any]:
        return self._about

    def __setstate__(self, about: dict[str, Any]) -> None:
        # The rules travel with the pickle, so it outlives their file.
        settings = [*about["settings"]["set"].items()], about["settings"]["misere"]
        if about["is_code"]:
            self._adopt(_native.Game.open(about["origin"], *settings))
        else:
            self._adopt(_native.Game(about["origin"], about["rules"], *settings))
        if about.get("family"):
            self._adopt(self._native.family(*about["family"]))


def _read(game: _native.Game, given: object) -> str | list[int]:
    position = arguments.position(given)
    if isinstance(position, str) and (doubt := game.other_reading(position)):
        warnings.warn(doubt, stacklevel=3)
    return position


def _native_of(game: Game) -> _native.Game:
    if not isinstance(game, Game):
        raise TypeError(f"expected a Game, not {type(game).__name__}; `grundy.load` makes one")
    return game._native


def load(
    game: str | os.PathLike[str],
    /,
    *,
    misere: bool = False,
    params: Mapping[str, Param] | None = None,
    **values: Param,
) -> Game:
    """A `.game` or `.pddl` file, a built-in game or a code: `load("chocolate", k=3)`, `load("0.77")`."""
    return Game.__new__(Game)._adopt(_native.Game.open(spec(game), _settings(params, values), misere))


def spec(game: str | os.PathLike[str]) -> str:
    """A game as the command line names it."""
    # `Path("./nim")` prints as `nim`, which would be the built-in game.
    text = os.fspath(game)
    is_bare = not isinstance(game, str) and os.path.basename(text) == text
    return os.path.join(os.curdir, text) if is_bare else text


def builtins() -> dict[str, str]:
    """The names of the built-in games, each with a line about it."""
    return dict(_native.builtins())


def verify(
    certificate: str | bytes | os.PathLike[str], game: Game | None = None, **limits: Unpack[Limits]
) -> Verification:
    """Rechecks a certificate, given as its text or its file. With `game`, it must be about those rules."""
    if not isinstance(certificate, str | bytes | os.PathLike):
        kind = type(certificate).__name__
        raise TypeError(f"expected a certificate or its file, not {kind}; `prove(certificate=True)` makes one")
    given = certificate.encode() if isinstance(certificate, str) and "\n" in certificate else certificate
    about = None if game is None else _native_of(game)
    return Verification._read(json.loads(_native.verify(given, about, budget(limits, 300))))
