"""Recurrences, guesses, conjectures and derived plots."""

import grundy

DIVISOR = "position n where n >= 1\nmove (n - d) for d in divisors(n) if d < n"


def test_a_recurrence_is_a_formula():
    game = grundy.load("at-most-half")
    assert game.prove(grundy=True).formula == "G == if n % 2 == 0 then n // 2 else G(n // 2)"
    assert game.solve(10**30).grundy == 10**30 // 2


def test_a_guess_and_a_conjecture_are_labelled():
    game = grundy.Game(DIVISOR)
    proof = game.prove(grundy=True)
    assert (proof.verdict, proof.guess) == ("tested", "G == valuation(n, 2)")
    density = next(own for own in proof.conjectures if own.kind == "density")
    assert density.tested_to > density.fitted_to and round(density.figures["factor"], 2) == 0.5
    found = game.solve(2**80, 3, assume_guess=True)
    assert (found.basis, found.grundy) == ("guess", 80)


def test_lengths_and_windows():
    game = grundy.load("wythoff")
    assert game.longest_plays(3)[2, 3] == 5
    assert ">120<" in game.plot(130, start=100).svg
    assert "b - a" in game.plot(100, of="b - a").svg
