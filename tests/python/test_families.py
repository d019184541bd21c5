import pickle

import grundy
import pytest

RULES = "param k = 3\nposition n\nmove (n - j) for j in 1..k"


def test_a_family_is_proved_and_refuted():
    family = grundy.Game(RULES).family("k", given="k >= 1")
    assert family.coordinates == ("k", "n")
    assert family.prove(grundy=True).formula == "G == n % (k + 1)"
    assert pickle.loads(pickle.dumps(family)) == family != grundy.Game(RULES)
    assert family.solve(10**9, 10**30).winning_moves[0].values == {"j": 10**30 % (10**9 + 1)}


def test_the_words_of_a_family_are_still_params():
    game = grundy.Game("param all = 1\nparam given = 5\nposition n\nmove (n - all - given)", all=2, given=1)
    assert game.params == {"all": "2", "given": "1"}


def test_a_family_of_no_games_is_refused():
    with pytest.raises(grundy.InputError, match="no value of k"):
        grundy.Game(RULES).family("k", given="2k == 7")
