import grundy
import pytest

MISERE_NIM = "position heaps... symmetric\nplay misere\nmove a -> a - k for k in 1..a"


def test_a_list_is_one_position():
    game = grundy.Game(MISERE_NIM)
    assert game.list_name == "heaps"
    assert [game.solve(*heaps).outcome for heaps in [(1, 1, 1), (1, 1), (1, 2, 3), (10**30, 10**30)]] == list("PNPP")


def test_boutons_theorem_is_found():
    proof = grundy.Game(MISERE_NIM).prove()
    assert proof.verdict == "proved"
    assert "xor(heaps)" in proof.formula


def test_a_box_of_lists_needs_its_number_of_heaps():
    game = grundy.Game(MISERE_NIM)
    assert game.table(2, heaps=2).tolist() == [[0, 0, 1], [0, 1, 0], [0, 2, 2], [1, 1, 1], [1, 2, 3], [2, 2, 0]]
    assert game.count(to=2, heaps=2).count == 2
    assert game.with_length(2).table(2).tolist() == [[1, 0, 2], [0, 1, 3], [2, 3, 0]]
    with pytest.raises(grundy.InputError, match="any number of heaps"):
        game.table(2)
