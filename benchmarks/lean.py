"""Exports each theorem that `prove` finds in games/, and has Lean check it: prints the figures of docs/lean.md.

usage: python3 benchmarks/lean.py [--jobs N] [PART OF A PATH ...]

`lean` must be on the PATH. Exits 1 if Lean rejects a file, or accepts less than 80% of the theorems.
"""

import argparse
import re
import statistics
import sys
import tempfile
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from pathlib import Path

from measure import GRUNDY, ROOT, Run, build, run

SECONDS, MEGABYTES = 240, 8000
AXIOMS = {"propext", "Classical.choice", "Quot.sound"}
TIMED_OUT = 124


@dataclass(frozen=True)
class Row:
    """One theorem."""

    name: str
    result: str
    lean: Run | None = None


def verdict(lean: Run) -> str:
    """`accepted`, `rejected`, or the limit that was passed."""
    lists = re.findall(r"depends on axioms: \[([^\]]*)\]", lean.stdout)
    if lean.code == 0 and lists and all(set(re.findall(r"[\w.]+", own)) <= AXIOMS for own in lists):
        return "accepted"
    if lean.code == TIMED_OUT:
        return "out of time"
    return "out of memory" if "memory" in lean.stdout + lean.stderr else "rejected"


def attempt(game: Path) -> Row | None:
    """`None` if `prove` finds no theorem."""
    name = str(game.relative_to(ROOT / "games").with_suffix(""))
    with tempfile.TemporaryDirectory() as folder:
        file = Path(folder) / "theorem.lean"
        exported = run([GRUNDY, "prove", game, "--time-limit", "10", "--export", "lean", "-o", file])
        if not exported.stdout.startswith("proved"):
            return None
        if exported.code != 0:
            return Row(name, exported.stderr.strip().splitlines()[0].removeprefix("error: "))
        lean = run(["timeout", str(SECONDS), "lean", f"--memory={MEGABYTES}", file])
        return Row(name, verdict(lean), lean)


def main() -> int:
    """Prints a row for each theorem, and the totals."""
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--jobs", type=int, default=1)
    parser.add_argument("only", nargs="*")
    options = parser.parse_args()
    build()
    games = [
        game for game in sorted(ROOT.glob("games/*/*.game")) if any(own in str(game) for own in options.only or [""])
    ]
    print("| game | result | seconds | MB |\n| --- | --- | --: | --: |")
    rows: list[Row] = []
    with ThreadPoolExecutor(options.jobs) as pool:
        for row in filter(None, pool.map(attempt, games)):
            cost = f"{row.lean.seconds:.0f} | {row.lean.megabytes:.0f}" if row.lean else "- | -"
            print(f"| {row.name} | {row.result} | {cost} |", flush=True)
            rows.append(row)
    accepted = [row.lean for row in rows if row.lean and row.result == "accepted"]
    print(f"\nLean accepts {len(accepted)} of {len(rows)} theorems.")
    if accepted:
        times = [own.seconds for own in accepted]
        peak = max(own.megabytes for own in accepted)
        print(f"Median {statistics.median(times):.0f} s, longest {max(times):.0f} s, most memory {peak:.0f} MB.")
    return int(len(accepted) < 0.8 * len(rows) or any(row.result == "rejected" for row in rows))


if __name__ == "__main__":
    sys.exit(main())
