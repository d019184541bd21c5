"""The report's game and advice, where a reader could be misled or held up."""

from pathlib import Path

from pages import Opener, begin, grundy, show, shown
from playwright.sync_api import expect


def own(tmp_path: Path, rules: str) -> str:
    (tmp_path / "own.game").write_text(rules)
    return str(tmp_path / "own.game")


def test_several_large_heaps_are_played(open_report: Opener) -> None:
    page = open_report("0.77")
    expect(page.locator("header")).to_contain_text("known as Kayles")
    begin(page, " ".join(f"10^100+{more}" for more in range(1, 8)), second=True)
    assert " is P" in grundy("solve", "0.77", show(shown(page, "#position")[0]))
    page.click("#hint")
    page.get_by_text("Make this move").click()
    expect(page.locator("#history li")).to_have_count(3)


def test_a_game_without_small_positions_opens(open_report: Opener, tmp_path: Path) -> None:
    page = open_report(own(tmp_path, "position n where n >= 200\nmove (n - k) for k in 1..3"))
    expect(page.locator("#status")).to_have_text("Your move.")
    assert shown(page, "#position")[0][0][0] > 200
    expect(open_report("games/problems/shrink-and-copy.game").locator("#status")).to_have_text("Your move.")


def test_what_is_typed_is_not_misread(open_report: Opener) -> None:
    page = open_report("wythoff")
    assert begin(page, "(1,500)") == ((1, 500),)
    assert begin(page, "2,500") == ((1, 500),)
    expect(page.locator("#status")).to_contain_text("write 2500 or 2, 500")
    page.fill("#target", "0, 3")
    page.keyboard.press("Enter")
    expect(page.locator("#status code")).to_contain_text(["move one:", "move both:"])


def test_an_illegal_move_is_told_the_guard_that_it_fails(open_report: Opener, tmp_path: Path) -> None:
    page = open_report(own(tmp_path, "position n\nmove (n - k) for k in 1..5 if k != 3"))
    page.fill("[name=take-n]", "3")
    page.keyboard.press("Enter")
    expect(page.locator("#status")).to_contain_text("fails the if of move (n - k) for k in 1..5 if k != 3")


def test_a_double_click_is_one_move_and_a_reload_loses_none(open_report: Opener) -> None:
    page = open_report("subtract-134")
    begin(page, "200")
    page.locator("#choices button").first.dblclick()
    expect(page.locator("#history li")).to_have_count(2)
    position = page.inner_text("#position")
    page.reload()
    expect(page.locator("#position")).to_have_text(position)
    page.click("#undo")
    expect(page.locator("#position")).to_have_text("(200)")


def test_the_keyboard_keeps_its_place_and_answers_are_in_view(open_report: Opener) -> None:
    page = open_report("subtract-134")
    page.set_viewport_size({"width": 360, "height": 500})
    begin(page, "200")
    page.locator("#choices button").first.focus()
    for count in range(2, 26, 2):
        page.keyboard.press("Enter")
        expect(page.locator("#history li")).to_have_count(count)
    assert page.locator("#history").evaluate("box => box.scrollTop + box.clientHeight + 1 >= box.scrollHeight")
    assert page.locator("#history").evaluate("box => box.scrollTop") > 0
    page.click("#hint")
    expect(page.locator("#status")).to_be_in_viewport()
    page.click('#map [data-position="1"]')
    expect(page.locator("#detail strong")).to_be_in_viewport()


def test_the_first_slice_has_positions(open_report: Opener) -> None:
    assert open_report("silver-dollar").locator("#map [data-position]").count() > 10


def test_advice_is_only_what_would_help(open_report: Opener, tmp_path: Path) -> None:
    finite = open_report(own(tmp_path, "position n where n <= 50\nmove (n - k) for k in 1..3"))
    assert "10^100" not in finite.inner_text("#play")
    hopeless = open_report("aliquot")
    assert "--time-limit" not in hopeless.inner_text("#recheck") and "`" not in hopeless.inner_text("#theorem")
    page = open_report("wythoff")
    assert begin(page, page.inner_text("#play p code"))[0][0] == 10**100
    expect(page.locator("#claims .refuted")).to_contain_text("The least counterexample")
