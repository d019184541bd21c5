"""A program written against release 0.1.0, and the files in `tests/released` that it wrote. Change neither."""

import json
import math
import pickle
import shutil

import grundy
import pytest
from common import ROOT, WYTHOFF, command, journalled, timeless
from grundy import Check, Count, Finding, Group, Limits, Listing, Move, Period, Plot, Proof, Report, Solution, Sweep


@pytest.fixture
def stored(tmp_path):
    return shutil.copytree(ROOT / "tests/released", tmp_path / "released")


@pytest.mark.parametrize(
    ("name", "statement"),
    [
        ("wythoff", "P iff min(a, b) == floor(abs(a - b) * phi)"),
        ("kayles", "G(n + 12) == G(n)"),
        ("chocolate", "it is false that G == y xor z; it is false that N"),
    ],
)
def test_its_certificates_verify(stored, name, statement):
    found = grundy.verify(stored / f"{name}.cert")
    assert isinstance(found, grundy.Verification) and found.verdict == "proved" and statement in found.statement


def test_its_checkpoint_resumes(stored):
    game, checkpoint = grundy.load("0.6"), stored / "officers.checkpoint"
    with pytest.raises(grundy.InputError, match="belongs to another game"):
        grundy.load("0.16").period(to=2000, checkpoint=checkpoint)
    found = game.period(to=2000, checkpoint=checkpoint)
    assert (found.computed_to, found.statistics["largest"], found.statistics["last_cold"]) == (2000, 64, 408)


@pytest.mark.parametrize(
    ("name", "arguments"),
    [
        ("value", ["take.game", "--value", 1, "--set", "k=1,3"]),
        ("grundy", ["take.game", "--grundy"]),
        ("misere", ["take.game", "--misere"]),
        ("check", ["0.77", "take.game", "--claim", "P iff n == 0", "--claim", "k > 0"]),
        ("period", ["0.77", "--run", "period", "--to", 500]),
    ],
)
def test_its_journals_resume_and_new_ones_have_their_fields(stored, name, arguments):
    old, new = stored / f"{name}.jsonl", stored / "new.jsonl"
    before, rows = old.read_text(), sorted(journalled(old), key=lambda row: row["job"])
    resumed = command("sweep", *arguments, "--journal", old, "--json", cwd=stored)
    assert json.loads(resumed.stdout)["rows"] == rows and old.read_text() == before

    fresh = json.loads(command("sweep", *arguments, "--journal", new, "--json", cwd=stored).stdout)["rows"]
    assert new.read_text().splitlines()[0] == before.splitlines()[0]
    for ours, theirs in zip(timeless(fresh), timeless(rows), strict=True):
        assert [field for field in ours if field in theirs] == list(theirs) and ours["verdict"] == theirs["verdict"]


def test_games_and_solutions():
    game = grundy.Game(WYTHOFF, name="mine")
    assert (game.name, list(game.coordinates), game.misere, game.rules) == ("mine", ["a", "b"], False, WYTHOFF)
    assert "wythoff" in grundy.builtins() and grundy.__version__
    assert pickle.loads(pickle.dumps(game)).solve("3,5").outcome == "P"

    limits = Limits(time_limit=math.inf, memory_limit="1G", threads=1)
    solution = game.solve((1, 2), plus=[(grundy.load("nim"), 3)], method="search", limit=9, **limits)
    assert isinstance(solution, Solution) and (solution.outcome, solution.grundy, solution.basis) == ("N", 3, "search")
    assert (solution.position, solution.more_moves) == (((1, 2), (3,)), False)
    assert [own.outcome for own in game.solve_many([(1, 2), (2, 2)])] == ["P", "N"]
    move = game.best_move(0, 4)
    assert isinstance(move, Move) and (move.to, move.values, move.part) == (((0, 0),), {"k": 4}, 0)


def test_proofs_claims_and_periods():
    game = grundy.load("chocolate", k=2)
    proof = game.prove(grundy=True, numeration="base 2", certificate=True, export="dot", time_limit=math.inf)
    assert isinstance(proof, Proof) and (proof.verdict, proof.formula) == ("proved", "G == y xor z")
    assert proof.states and proof.latex and proof.ranking and proof.exported and not proof.partial
    assert grundy.verify(proof.certificate, game).verdict == "proved"

    check = game.check("N", only="even", to=50, certificate=True, time_limit=math.inf)
    assert isinstance(check, Check) and (check.verdict, len(check), check["even"].verdict) == ("refuted", 2, "proved")
    assert isinstance(check[1], Finding) and check[1].counterexample == {"y": 0, "z": 0}

    period = grundy.load("0.77").period(to=1000)
    assert isinstance(period, Period) and (period.preperiod, period.period, period.saltus) == (71, 12, 0)


def test_tables_queries_and_pictures():
    game = grundy.load("wythoff")
    assert game.table(1, 2).tolist() == [[0, 1, 2], [1, 2, 0]] and game.explain(9)
    assert game.table(2, show="cold").tolist() == [[0, 0], [1, 2], [2, 1]]
    listing = game.list("P and a <= b", to=20, skip=1, limit=2)
    assert isinstance(listing, Listing) and (listing, listing.columns) == ([(1, 2), (3, 5)], ("a", "b"))
    count = game.count("P(x, 5)", variables="x", to=9, sum="x", mod=7)
    assert isinstance(count, Count) and (count.count, count.sum) == (1, 3)
    plot, report = game.plot(9, show="outcome", axes=["b", "a"]), grundy.load("nim").report(grundy=True)
    assert isinstance(plot, Plot) and plot.png.startswith(b"\x89PNG") and "<svg" in plot.svg
    assert isinstance(report, Report) and "<html" in report.html


def test_sweeps_searches_and_exceptions():
    sweep = grundy.sweep("subtract:subsets of 1..2", run="period", threads=1)
    assert isinstance(sweep, Sweep) and [row["period"] for row in sweep] == [2, 4, 3]
    assert sweep.groups[0] == Group("proved", "period 2", (0,), ("subtract:1",))

    search = grundy.Search(range)
    assert (search.outcome(3), search.grundy(3), search.remoteness(3), search.winning_moves(3)) == ("N", 3, 1, [0])

    with pytest.raises(grundy.EndlessPlayError) as endless:
        grundy.Game("position n\nmove (n)").solve(1)
    assert isinstance(endless.value, ValueError) and str(endless.value).startswith(endless.value.message)
    with pytest.raises(grundy.LimitError) as limit:
        grundy.load("wythoff").table(10**5, memory_limit=1 << 20)
    assert isinstance(limit.value, grundy.Error) and limit.value.limit == "memory"
