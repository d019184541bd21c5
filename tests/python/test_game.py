"""`Game` and its answers, against the command line and against plain Python."""

import functools
import itertools
import json
import math
import pickle
from pathlib import Path
from xml.etree import ElementTree

import grundy
import numpy as np
import pytest
from common import ROOT, WYTHOFF, command

wythoff = grundy.Game(WYTHOFF, name="wythoff")


def test_the_first_example():
    game = grundy.Game(WYTHOFF)
    assert game.prove().verdict == "proved"
    assert game.solve(3, 5).outcome == "P"
    assert game.table(9)[2, 2] == 1


def test_load_takes_names_codes_and_files(tmp_path, monkeypatch):
    assert grundy.load("chocolate", k=3).params == {"k": "3"}
    assert grundy.load("subtract-134", S={2, 5}).period().period == grundy.load("subtract:2,5").period().period == 7
    assert grundy.load(ROOT / "games/published/wythoff.game").coordinates == ("a", "b")
    assert grundy.load("nim", misere=True).solve(1).outcome == "P"
    assert grundy.Game("param name = 1\nposition n\nmove (n - name)", params={"name": 2}).solve(1).outcome == "P"
    assert all(grundy.load(name).coordinates for name in grundy.builtins())
    monkeypatch.chdir(tmp_path)
    Path("nim").write_text(WYTHOFF)
    assert (grundy.load(Path("nim")).rules, len(grundy.load("nim").coordinates)) == (WYTHOFF, 1)


@pytest.mark.parametrize(
    ("arguments", "ask"),
    [
        ("prove wythoff", lambda: grundy.load("wythoff").prove()),
        ("prove chocolate --grundy --set k=2", lambda: grundy.load("chocolate", k=2).prove(grundy=True)),
        ("solve wythoff 4,6 --plus nim 3", lambda: wythoff.solve(4, 6, plus=[(grundy.load("nim"), 3)])),
        ("solve fibonacci-nim 10^30 --limit 1", lambda: grundy.load("fibonacci-nim").solve(10**30, limit=1)),
        ("period 0.77", lambda: grundy.load("0.77").period()),
        ("count wythoff --where P --to 99 --sum a --mod 7", lambda: wythoff.count("P", to=99, sum="a", mod=7)),
        ("count 0.77 --heaps 3 --to 9 --unordered", lambda: grundy.load("0.77").count(heaps=3, to=9, unordered=True)),
    ],
)
def test_answers_print_as_the_command_does_and_pickle(arguments, ask):
    answer = ask()
    # Only the command spends time on a strategy that nobody asked for.
    assert f"{answer}\n" == command(*arguments.split()).stdout.split("The strategy applies")[0]
    assert pickle.loads(pickle.dumps(answer)) == answer


def test_positions_have_many_spellings():
    spellings = [(4, 6), ((4, 6),), ([4, 6],), ("4,6",), (np.array([4, 6]),), (np.uint8(4), np.int64(6))]
    assert {wythoff.solve(*spelling).position for spelling in spellings} == {((4, 6),)}
    total = wythoff.solve((1, 2), (4, 6))
    assert total.position == ((1, 2), (4, 6))
    assert {wythoff.solve(move.to).outcome for move in total.winning_moves} == {"P"}
    assert [answer.outcome for answer in wythoff.solve_many([(1, 2), "2,2", [3, 5]])] == ["P", "N", "P"]


def test_integers_of_any_size_go_in_and_out():
    # Beyond the 4,300 digits that Python will convert to or from text.
    huge = 10**5000 + 1
    (move,) = grundy.load("nim").solve(huge, 3).winning_moves
    assert sorted(move.to) == [(3,), (3,)]
    assert huge - 3 in move.values.values()
    assert grundy.load("nim").solve((huge,), (0,)).grundy == huge

    n = 10**40
    a = (n + math.isqrt(5 * n * n)) // 2
    assert wythoff.list("P and a <= b", skip=n, limit=1) == [(a, a + n)]
    assert wythoff.count("P and a <= b", to=a + n).count == n + 1
    assert grundy.load("nim").check(f"n < {n}")[0].counterexample == {"n": n}


def test_a_table_is_the_mex_rule():
    @functools.cache
    def value(y, z):
        options = {value(v, z) for v in range(y)} | {value(min(y, w // 3), w) for w in range(z)}
        return next(least for least in itertools.count() if least not in options)

    table = grundy.load("chocolate", k=3).table(7, 40)
    assert table.tolist() == [[value(y, z) if y <= z // 3 else 255 for z in range(41)] for y in range(8)]


@pytest.mark.parametrize("show", ["grundy", "outcome", "remoteness", "cold"])
@pytest.mark.parametrize(
    ("game", "to"),
    [
        ("wythoff", (700,)),
        ("wythoff", (3, 400)),
        ("wythoff", (400, 0)),
        ("chocolate-strip", (9, 30, 21)),
        ("fibonacci-nim", (300, 20)),
        ("0.77", (1000,)),
        ("nim", (0,)),
    ],
)
def test_a_table_is_that_of_the_command(game, to, show, tmp_path):
    if (game, show) == ("0.77", "remoteness"):
        to = (20,)
    done = command("table", game, "--to", ",".join(map(str, to)), "--show", show, "-o", tmp_path / "table.npy")
    assert done.returncode == 0, done.stderr

    def marked(table):
        return np.where(table == np.iinfo(table.dtype).max, -1, table.astype(np.int64)).tolist()

    assert marked(grundy.load(game).table(*to, show=show)) == marked(np.load(tmp_path / "table.npy"))


def test_a_table_owns_its_memory():
    row = wythoff.table(300)[0]
    others = [grundy.load("twin-two").table(300) for _ in range(5)]
    row += 1
    assert row.tolist() == list(range(1, 302))
    assert all((other == others[0]).all() for other in others)
    assert "engine" in wythoff.explain(300)


def test_claims_and_certificates(tmp_path):
    found = wythoff.check("P(3, 5)", "P iff a == b", certificate=True)
    assert [claim.verdict for claim in found] == ["proved", "refuted"]
    assert (found.verdict, found["2"].counterexample) == ("refuted", {"a": 1, "b": 1})
    assert [claim.label for claim in grundy.load("chocolate", k=2).check(only="even")] == ["even"]

    proof, kayles = wythoff.prove(certificate=True, export="dot"), grundy.load("0.77")
    assert "digraph" in proof.exported["cold"]
    (tmp_path / "proof.cert").write_text(proof.certificate, encoding="utf-8")
    for certificate in (found.certificate, proof.certificate.encode(), tmp_path / "proof.cert"):
        assert grundy.verify(certificate, wythoff).verdict == "proved"
    assert grundy.verify(kayles.period(certificate=True).certificate, kayles).verdict == "proved"
    assert grundy.verify(proof.certificate, kayles).verdict == "rejected"


def test_lists_say_whether_they_are_whole():
    endless, whole = wythoff.list("P"), wythoff.list("P(m, 100)", variables="m")
    assert (len(endless), endless.infinite, endless.limit_reached) == (100, True, True)
    assert (whole, whole.columns, whole.infinite, whole.limit_reached) == ([(162,)], ("m",), False, False)
    assert pickle.loads(pickle.dumps(whole)).columns == ("m",)
    assert wythoff.count("P").count == math.inf


def test_best_moves_win_a_game():
    position, turns = ((20, 30),), 0
    while move := wythoff.best_move(position):
        position, turns = move.to, turns + 1
    assert (position, turns % 2) == (((0, 0),), 1)


def test_games_pickle_with_their_rules(tmp_path):
    file = tmp_path / "mine.game"
    file.write_text("param k = 1\nposition n\nmove (n - j) for j in 1..k")
    games = [grundy.load(file, k=4, misere=True), grundy.load("0.77"), wythoff]
    pickled = pickle.dumps(games)
    file.unlink()
    assert pickle.loads(pickled) == games
    assert pickle.loads(pickled)[0].solve(6).outcome == "P"
    assert len({*games, grundy.load("0.77"), grundy.load("0.77", misere=True)}) == 4


def test_notebooks_get_formulas_and_pictures(tmp_path):
    game = grundy.Game(WYTHOFF, name="<b>&")
    proof = game.prove()
    assert r"\lfloor" in proof._repr_latex_()
    for answer in (proof, game.check("a < b"), grundy.load("0.77").period()):
        page = ElementTree.fromstring(f"<p>{answer._repr_html_().replace('<wbr>', '')}</p>")
        assert page.find(".//math") is not None
    assert "&lt;b&gt;&amp;" in game._repr_html_()

    plot, report = pickle.loads(pickle.dumps((wythoff.plot(30), wythoff.report())))
    assert plot._repr_png_().startswith(b"\x89PNG")
    plot.save(tmp_path / "plot.svg")
    assert ElementTree.parse(tmp_path / "plot.svg").getroot().tag.endswith("svg")
    report.save(tmp_path / "report.html")
    assert ElementTree.fromstring(report._repr_html_()).get("srcdoc").split() == report.html.split()
    assert (tmp_path / "report.html").read_text(encoding="utf-8") == report.html


def test_the_command_has_the_exit_codes_of_the_program():
    assert json.loads(command("prove", "fibonacci-nim", "--json").stdout)["verdict"] == "proved"
    assert command("--version").stdout.split() == ["grundy", grundy.__version__]
    assert command("check", "nim", "--claim", "P").returncode == 1
    assert command("solve", "nim", "x").returncode == 2


def test_every_call_that_proves_takes_a_numeration():
    game = grundy.Game("position n\nend if n == 0\nmove (n // d) for d in 2..6")
    assert game.solve(10**30, method="theorem", numeration=12).outcome == "P"
    assert "base 7" in grundy.load("nim").check("P iff n == 0", numeration="base 7")[0].reason
    assert grundy.sweep("nim", numeration=3)[0]["numeration"] == "base 3"
    assert game.prove(numeration=12).checked


def test_doubts_are_warnings():
    with pytest.warns(UserWarning, match="write `1200`"):
        assert grundy.load("nim").solve("1\u00a0200").position == ((1,), (200,))
    with pytest.warns(UserWarning, match="Walnut 8"):
        grundy.Game("position n where n <= 10**12\nmove (n - k) for k in 1..n").prove(export="walnut")


def test_counts_of_won_sums_and_by_value():
    assert grundy.load("wythoff").count(to=2, heaps=2, won=True).count == 54
    assert grundy.load("subtract:1,2").count(to=9, by="G").by == {0: 4, 1: 3, 2: 3}
    assert grundy.load("nim").count(by="min(n, 1)").by == {0: 1, 1: math.inf}
    with pytest.raises(grundy.InputError, match="`won` needs `heaps`"):
        grundy.load("nim").count(to=2, won=True)


def test_a_loop_of_questions_shares_its_work():
    game = grundy.load("wythoff")
    assert grundy.load("wythoff").solve(2500, 2400).basis == "theorem"
    searched = game.solve(2500, 2400, method="search")
    # What the search found is still at hand, so no theorem is needed.
    assert game.solve(2500, 2400) == searched
    assert game.solve(3, 4).grundy == 2
