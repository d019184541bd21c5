"""Asking the program and a page the same questions."""

import json
import os
import re
import subprocess
from pathlib import Path
from typing import Protocol

from playwright.sync_api import Page

ROOT = Path(__file__).resolve().parents[2]
PROGRAM = ROOT / os.environ.get("CARGO_TARGET_DIR", "target") / "debug" / "grundy"

Sum = tuple[tuple[int, ...], ...]


class Opener(Protocol):
    """Takes the arguments of `grundy report`."""

    def __call__(self, *arguments: str) -> Page: ...


def grundy(*arguments: str, stdin: str = "") -> str:
    """The standard output of a command that must succeed."""
    command = [str(PROGRAM), *arguments]
    done = subprocess.run(
        command, cwd=ROOT, input=stdin, capture_output=True, encoding="utf-8", timeout=120, check=False
    )
    assert done.returncode == 0, done.stderr
    return done.stdout


def read(text: str) -> Sum:
    """The tuples in a text, sorted."""
    return tuple(sorted(tuple(map(int, part.split(","))) for part in re.findall(r"\((\d[\d, ]*)\)", text)))


def show(position: Sum) -> str:
    return "+".join(f"({','.join(map(str, part))})" for part in position)


def winning_moves(game: str, position: Sum) -> set[Sum]:
    answer = json.loads(grundy("solve", game, show(position), "--json"))
    return {tuple(sorted(tuple(map(int, part)) for part in move["to"])) for move in answer["winning_moves"]}


def legal_moves(game: str, position: Sum) -> set[Sum]:
    lines = grundy("play", game, show(position), stdin="moves\n").splitlines()
    assert not any("more" in line for line in lines), "the list is cut short"
    return {read(line.split("reaching")[1]) for line in lines if "reaching" in line}


def is_legal(game: str, before: Sum, after: Sum) -> bool:
    return bool(json.loads(grundy("play", game, show(before), "--json", stdin=f"to {show(after) or '()'}\n"))["moves"])


def shown(page: Page, selector: str) -> list[Sum]:
    """The position that each element ends with."""
    return [read(text.split("reaching")[-1]) for text in page.locator(selector).all_text_contents()]


def begin(page: Page, position: str, *, second: bool = False) -> Sum:
    page.fill("#opening", position)
    page.set_checked("#second", second)
    page.press("#opening", "Enter")
    return shown(page, "#position")[0]


def assert_fits(page: Page) -> None:
    """Fails unless, once the page has answered its width, no formula is clipped and nothing overflows."""
    page.evaluate("new Promise((done) => requestAnimationFrame(() => requestAnimationFrame(done)))")
    clipped = "all => all.filter(box => box.scrollWidth > box.clientWidth + 1).map(box => box.textContent)"
    assert page.locator("html, .formula, .rules, .card").evaluate_all(clipped) == []
