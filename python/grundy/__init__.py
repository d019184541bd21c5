"""Impartial games, solved from their rules: tables, patterns, proofs for every position, and winning moves.

>>> import grundy
>>> grundy.load("wythoff").solve(3, 5).outcome
'P'
"""

from ._answers import (
    Case,
    Check,
    Conjecture,
    Count,
    Finding,
    Listing,
    Move,
    Period,
    Proof,
    Quotient,
    Solution,
    Verification,
)
from ._arguments import Limits
from ._errors import EndlessPlayError, Error, InputError, LimitError
from ._game import Game, builtins, load, verify
from ._native import VERSION as __version__
from ._pictures import Paper, Plot, Report
from ._search import Search
from ._sweep import Group, Sweep, sweep

__all__ = [
    "Case",
    "Check",
    "Conjecture",
    "Count",
    "EndlessPlayError",
    "Error",
    "Finding",
    "Game",
    "Group",
    "InputError",
    "LimitError",
    "Limits",
    "Listing",
    "Move",
    "Paper",
    "Period",
    "Plot",
    "Proof",
    "Quotient",
    "Report",
    "Search",
    "Solution",
    "Sweep",
    "Verification",
    "__version__",
    "builtins",
    "load",
    "sweep",
    "verify",
]
