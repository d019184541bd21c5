"""Draws, roles and misère quotients."""

import grundy
import pytest

HALVE = "position a, b symmetric where a >= 1 and b >= 1\nplay loopy\nmove (a // 2, b + a // 2) if a % 2 == 0"


def test_a_draw_is_an_outcome():
    game = grundy.Game(HALVE)
    drawn, won = game.solve(1, 2), game.solve(2, 6)
    assert (drawn.outcome, drawn.drawing_moves[0].to, drawn.length) == ("D", ((2, 1),), None)
    assert (won.outcome, won.length) == ("N", 1)
    assert game.table(2)[1, 2] == 2
    assert game.prove().draws.startswith("D iff")
    with pytest.raises(grundy.InputError, match="draws"):
        game.table(2, show="grundy")


def test_a_quotient_and_its_certificate():
    game = grundy.load("0.75")
    found = game.quotient(certificate=True)
    assert (found.order, found.p_portion, found.period, found.relations[0]) == (8, 2, 2, "a^2 = 1")
    assert grundy.verify(found.certificate, game).verdict == "proved"
    assert grundy.load("0.77").genera(5)[(5,)] == "4^146"
