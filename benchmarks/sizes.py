"""Long sums, batches, large positions and large counts: prints the figures of docs/solving.md.

usage: python3 benchmarks/sizes.py

Exits 1 if a command gives a wrong answer or misses its target.
"""

import functools
import operator
import random
import re
import shlex
import sys
import tempfile
from pathlib import Path

from measure import GRUNDY, ROOT, Run, build, run

# What is asked; the rules; the position; words that the answer must have; the seconds allowed.
POSITIONS = [
    (
        "Euclid's game at (2^31 - 1, 1), by search",
        "position a, b symmetric; end if a == 0 or b == 0; move (a - k*b, b) for k in 1..a // b",
        "2147483647,1",
        "reaching (0, 1)",
        1,
    ),
    (
        "moves to between the fourth and the square root, from 777,777,777,777",
        "position x; move (y) for y in 0..isqrt(x) if y < x and y**4 >= x",
        "777777777777",
        "value is 2.",
        2,
    ),
    (
        "divide by an odd divisor or take 1, from 10^18",
        "position n where n >= 1; move (n // d) for d in divisors(n) if d > 1 and d % 2 == 1; move (n - 1)",
        "10^18",
        "is N",
        1,
    ),
    (
        "take a divisor other than 1 and the heap, from 10^7",
        "position n where n >= 1; move (n - d) for d in divisors(n) if 1 < d < n",
        "10^7",
        "is N",
        20,
    ),
]

misses: list[str] = []


def row(question: str, arguments: list[str], words: str, seconds: float, given: str = "", megabytes: int = 4096) -> Run:
    """Prints the best of three runs, or of one if it is long, and notes a miss."""
    results = [run([GRUNDY, *arguments], given)]
    results += [run([GRUNDY, *arguments], given) for _ in range(2 if results[0].seconds < 3 else 0)]
    best = min(results, key=lambda result: result.seconds)
    print(f"| {question} | {1000 * best.seconds:,.0f} ms | {best.megabytes:.0f} MB |", flush=True)
    if best.code != 0 or words not in best.stdout or best.seconds > seconds or best.megabytes > megabytes:
        misses.append(f"{question}: exit {best.code}, wanted {words!r} within {seconds:.3f} s and {megabytes} MB")
    return best


def nim(count: int, seconds: float) -> Run:
    """Random heaps of up to 10^9."""
    heaps = random.Random(count).choices(range(1, 10**9), k=count)
    words, given = f"value is {functools.reduce(operator.xor, heaps)};", " ".join(map(str, heaps))
    return row(f"Nim, {count:,} heaps of up to 10^9", ["solve", "nim", "-"], words, seconds, given, 200)


def main() -> None:
    """Runs everything."""
    build()
    print("| question | time | peak memory |\n| --- | --: | --: |")
    largest = row("Grundy's game at 20,000", ["solve", "grundy", "20000"], "value is 113.", 1)
    heaps = "\n".join(map(str, range(19_001, 20_001)))
    row("a batch of its 1,000 heaps up to 20,000", ["solve", "grundy", "-"], "(20000) is N", 2 * largest.seconds, heaps)
    rng = random.Random(1)
    pairs = "".join(f"{rng.randrange(5000)},{rng.randrange(5000)}\n" for _ in range(999)) + "1000,618"
    row("a batch of 1,000 Wythoff positions below 5,000", ["solve", "wythoff", "-"], "(1000, 618) is P", 1, pairs)
    with tempfile.TemporaryDirectory() as folder:
        file = Path(folder) / "own.game"
        for question, rules, position, words, seconds in POSITIONS:
            file.write_text(rules.replace("; ", "\n"), encoding="utf-8")
            row(question, ["solve", str(file), position], words, seconds)
    for path in sorted((ROOT / "games" / "problems").glob("*.game")):
        if asked := re.search(r"# Asked: grundy (.*)\n# Answer: (.*)", path.read_text(encoding="utf-8")):
            row(f"`problems/{path.name}`", shlex.split(asked[1]), f"count: {asked[2]} ", 60)
    # These come last, since their input swells this process, whose size every later child would show.
    nim(200_000, min(2, 12 * nim(20_000, 2).seconds))
    if misses:
        sys.exit("missed:\n" + "\n".join(misses))


if __name__ == "__main__":
    main()
