"""Theorems and answers for any number of heaps: prints the figures of docs/lists.md.

usage: python3 benchmarks/lists.py

Exits 1 if a command fails or misses its target.
"""

import random
import sys
import tempfile
from pathlib import Path

from measure import GRUNDY, ROOT, build, run

GAMES = ["nim", "nim-misere", "greedy", "moore", "one-from-any", "break-any", "staircase", "take-or-merge"]
misses: list[str] = []


def rules(name: str) -> Path:
    """A game of the corpus."""
    return ROOT / "games" / "lists" / f"{name}.game"


def timed(arguments: list[str | Path], words: str, seconds: float, given: str = "") -> str:
    """The time of a command whose answer must have the words."""
    result = run([GRUNDY, *arguments], given)
    if result.code > 1 or words not in result.stdout or result.seconds > seconds:
        misses.append(f"{arguments[:2]}: exit {result.code}, wanted {words!r} within {seconds} s")
    return f"{result.seconds:.2f} s"


def main() -> None:
    """Runs everything."""
    build()
    print("| game | `prove` | `check` | `verify` |\n| --- | --: | --: | --: |")
    with tempfile.TemporaryDirectory() as folder:
        for name in GAMES:
            certificate = Path(folder) / f"{name}.cert"
            times = [
                timed(["prove", rules(name)], "has verified the proof", 20),
                timed(["check", rules(name), "--certificate", certificate], "by folds", 10),
                timed(["verify", certificate], "accepted", 10),
            ]
            print(f"| `{name}` | {' | '.join(times)} |", flush=True)
    heaps = " ".join(map(str, random.Random(1).choices(range(10**9, 10**9 + 10**6), k=100_000)))
    long = timed(["solve", rules("nim-misere"), "-"], "is N", 2, heaps)
    searched = timed(["solve", rules("nim-misere"), "10 of 10", "--method", "search"], "is P", 2)
    print(f"\nMisère Nim takes {long} with 100,000 heaps near 10^9, and {searched} by search with ten heaps of 10.")
    if misses:
        sys.exit("missed:\n" + "\n".join(misses))


if __name__ == "__main__":
    main()
