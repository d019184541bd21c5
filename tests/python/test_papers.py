"""Strategies, papers and figures for print."""

import pickle

import grundy
import pytest

TAKE = grundy.Game("position n\nmove take: (n - k) for k in 1..3")


def test_a_strategy_comes_only_when_asked():
    assert TAKE.prove().strategy is None
    proof = pickle.loads(pickle.dumps(TAKE.prove(strategy=True)))
    assert proof.strategy == (grundy.Case(when="true", to="(n - n % 4)", rule="take", values={"k": "n % 4"}),)


def test_the_openings_are_a_claim():
    game = grundy.Game("position n, q\nstart m = (m, m - 1)\nmove (n - k, k) for k in 1..min(q, n)")
    assert game.check(game.prove().openings).verdict == "proved"


def test_lean_files():
    assert "def claim_outcomes" in TAKE.prove(export="lean").exported["cold"]
    assert TAKE.check("P(3)").exported is None
    assert "¬P 3" in TAKE.check("P(3)", export="lean").exported
    with pytest.raises(grundy.InputError, match="one of lean"):
        TAKE.check("P(3)", export="dot")


@pytest.mark.parametrize(
    ("markdown", "files"), [(False, ["a.1.cert", "a.1.tex"]), (True, ["a.1.cert", "a.1.md", "a.1.svg"])]
)
def test_a_paper_is_saved_with_what_it_refers_to(tmp_path, markdown, files):
    article = TAKE.paper("a.1", markdown=markdown).save(tmp_path)
    assert sorted(path.name for path in tmp_path.iterdir()) == files
    assert "a.1.cert" in article.read_text(encoding="utf-8")
    assert grundy.verify(tmp_path / "a.1.cert", TAKE).verdict == "proved"


def test_figures_for_print(tmp_path):
    assert "game" in TAKE.plot(9).tikz
    plot = TAKE.plot(9, title=False)
    assert "game" not in plot.tikz
    plot.save(tmp_path / "a.pdf")
    assert (tmp_path / "a.pdf").read_bytes().startswith(b"%PDF")
