"""Reports, used as a reader would use them."""

import shlex
from itertools import pairwise
from pathlib import Path

import pytest
from grundy import load
from pages import Opener, assert_fits, begin, grundy, is_legal, legal_moves, read, show, shown, winning_moves
from playwright.sync_api import expect

TWIN = "games/founding/twin-two.game"
FIBONACCI = "games/founding/fibonacci-nim.game"
STRIP = "games/founding/chocolate-strip.game"
UNSOLVED = "games/published/maharaja.game"


@pytest.mark.parametrize(
    ("game", "cell"),
    [(TWIN, "4,6"), (FIBONACCI, "12,9"), ("games/founding/chocolate.game", "3,8"), (STRIP, "4,3,7"), (UNSOLVED, "6,9")],
)
def test_the_map_and_a_whole_game_agree_with_the_library(open_report: Opener, game: str, cell: str) -> None:
    page = open_report(game, "--time-limit", "2" if game == UNSOLVED else "30")
    expect(page.locator("#theorem .badge").first).to_have_text("unknown" if game == UNSOLVED else "proved")

    page.click(f'#map [data-position="{cell}"]')
    start = read(f"({cell})")
    assert set(shown(page, "#winning .chip")) == winning_moves(game, start) != set()
    assert set(shown(page, "#detail .chip")) == legal_moves(game, start)

    losing = shown(page, "#losing .chip")[0]
    page.get_by_text("Play from here").click()
    page.fill("#target", show(losing))
    page.press("#target", "Enter")
    while page.is_visible("#controls"):
        page.locator("#choices button").first.click()
    expect(page.locator("#status")).to_contain_text("The computer wins.")
    line = [start, *shown(page, "#history li")]
    for turn, (before, after) in enumerate(pairwise(line)):
        assert after in (winning_moves if turn % 2 else legal_moves)(game, before)
    assert legal_moves(game, line[-1]) == set()


def test_hints_win_and_mistakes_lose_nothing(open_report: Opener) -> None:
    page = open_report(FIBONACCI)
    assert begin(page, "20") == ((20, 19),)
    for typed, reason in [("20", "needs k in 1..19 here, not 20"), ("25", "only 20"), ("x", "not a whole number")]:
        page.fill("[name=take-n]", typed)
        page.keyboard.press("Enter")
        expect(page.locator("#status")).to_contain_text(reason)
    page.fill("[name=take-n]", "3")
    page.keyboard.press("Enter")
    assert shown(page, "#history li")[0] == ((17, 6),)
    page.click("#undo")
    expect(page.locator("#position")).to_have_text("(20, 19)")
    while page.is_visible("#controls"):
        page.click("#hint")
        page.get_by_text("Make this move").click()
    expect(page.locator("#status")).to_contain_text("You win.")


@pytest.mark.parametrize(
    ("game", "position"),
    [
        (FIBONACCI, "10^100"),
        (TWIN, "10^50+2, 10^60"),
        (STRIP, "10^30, 10^20+1, 10^25"),
        ("games/published/kayles.game", "10^40"),
    ],
)
def test_play_at_any_size(open_report: Opener, game: str, position: str) -> None:
    page = open_report(game)
    start = begin(page, position)
    begin(page, position, second=True)
    page.click("#hint")
    stall = shown(page, "#status")[0] if "reaching" in page.inner_text("#status") else read(page.inner_text("#status"))
    page.fill("#target", show(start))
    page.keyboard.press("Enter")
    expect(page.locator("#status")).to_contain_text("No rule leads")
    page.fill("#target", show(stall))
    page.keyboard.press("Enter")
    line = [start, *shown(page, "#history li")]
    assert len(line) == 4
    assert all(is_legal(game, before, after) for before, after in pairwise(line))
    assert all(" is P" in grundy("solve", game, show(reply)) for reply in line[1::2])


def test_an_unsolved_game_refuses_what_it_cannot_search(open_report: Opener) -> None:
    page = open_report(UNSOLVED, "--time-limit", "2")
    before = shown(page, "#position")[0]
    assert begin(page, "10^9, 10^9") == before
    expect(page.locator("#status")).to_contain_text("too large")
    expect(page.locator("#automaton")).to_have_count(0)


def test_keyboard_and_phone(open_report: Opener) -> None:
    page = open_report(TWIN)
    expect(page.locator("#claims .refuted").first).to_contain_text("The least counterexample is a = 4, b = 4")
    page.set_viewport_size({"width": 360, "height": 700})
    expect(page.locator("#map tr").first.locator("td")).to_have_count(24)
    assert page.evaluate("document.documentElement.scrollWidth") == 360
    page.locator('#map [tabindex="0"]').focus()
    page.keyboard.press("Enter")
    x, y = shown(page, "#detail strong")[0][0]
    page.keyboard.press("ArrowRight")
    page.keyboard.press("ArrowUp")
    assert shown(page, "#detail strong") == [((x + 1, y + 1),)]


@pytest.mark.parametrize("arguments", [["chocolate", "--grundy"], [STRIP], ["0.77"], ["wythoff"], [TWIN]], ids=str)
def test_a_report_fits_a_phone(open_report: Opener, arguments: list[str]) -> None:
    page = open_report(*arguments)
    page.set_viewport_size({"width": 360, "height": 700})
    assert page.locator("figure text").evaluate_all("all => all.every(own => own.getBoundingClientRect().height > 8)")
    assert page.locator("#commands").evaluate("box => box.scrollWidth <= box.clientWidth")
    assert_fits(page)


def test_a_definition_stands_where_it_is_used(open_report: Opener, tmp_path: Path) -> None:
    file = tmp_path / "defs.game"
    file.write_text("def less(n) = n - 1\ndef even(n) = n % 2 == 0\nposition n\nmove (less(n))\nclaim P iff even(n)")
    page = open_report(str(file))
    expect(page.locator("#rules .definition")).to_contain_text(["less"])
    expect(page.locator("#claims .definition")).to_contain_text(["even"])
    expect(page.locator(".definition")).to_have_count(2)


def test_the_commands_shown_recheck_the_proof(open_report: Opener, tmp_path: Path) -> None:
    page = open_report("chocolate", "--set", "k=2")
    with page.expect_download() as download:
        page.click("#recheck a")
    download.value.save_as(tmp_path / download.value.suggested_filename)
    prove, verify = (shlex.split(line)[1:] for line in page.inner_text("#commands").splitlines()[:2])
    assert verify[0] == "verify"
    for command in (prove, verify):
        words = [str(tmp_path / word) if word.endswith((".game", ".cert")) else word for word in command]
        assert "proved" in grundy(*words)


def test_what_a_user_wrote_stays_text(open_report: Opener, tmp_path: Path) -> None:
    comment = '</script><b id="bold">"&amp;</pre><!-- {opening}'
    source = f"# {comment}\nposition n\nmove (n - k) for k in 1.. # {comment}\n  2\nclaim P(0) # {comment}"
    file = tmp_path / "<b id=bold>'.game"
    file.write_text(source, encoding="utf-8")
    page = open_report(str(file))
    expect(page.locator("#bold")).to_have_count(0)
    assert page.title() == file.stem
    assert page.text_content("#source") == source
    assert page.text_content("header p") == comment
    expect(page.locator("#status")).to_have_text("Your move.")


def test_a_report_plays_inside_a_notebooks_frame(open_report: Opener) -> None:
    page = open_report("nim").context.new_page()
    page.set_content(load("wythoff").report()._repr_html_())
    frame = page.frame_locator("iframe")
    frame.locator("#opening").fill("3, 5")
    frame.locator("#opening").press("Enter")
    expect(frame.locator("#position")).to_have_text("(3, 5)")
