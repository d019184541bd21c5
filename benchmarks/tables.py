"""Tables from plain rules against hand-written C++: prints the figures of docs/tables.md.

usage: python3 benchmarks/tables.py

Needs a C++ compiler (CXX, or g++) and AVX2. Exits 1 if any values disagree or a target is missed.
"""

import array
import ast
import math
import os
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path

from measure import GRUNDY, ROOT, Run, build, run


@dataclass(frozen=True)
class Race:
    """A table of Grundy values, and how many times as fast as a baseline it should be on all cores."""

    game: str
    to: int
    baseline: str
    ratio: int


RACES = [
    Race("twin-two", 1023, "plain", 30),
    Race("chocolate", 1023, "plain", 30),
    Race("wythoff", 1023, "plain", 30),
    Race("twin-two", 2047, "plain", 150),
    Race("chocolate", 2047, "plain", 150),
    Race("wythoff", 16383, "tuned-wythoff", 4),
    Race("subtract-square", 2_000_000, "plain", 10),
    Race("wythoff-3-heap", 80, "plain", 1),
]

SIEVED = ["wythoff", "maharaja"]
SIEVED_TO, SIEVE_SECONDS, SIEVE_MEGABYTES = 10**7, 10, 1024

# A method; a game and what to show; two boxes, the second with ten times the positions; the growth its cost allows.
SCALINGS = [
    ("running sets", "wythoff", "grundy", 1500, 4745, 10**1.5),
    ("nested sets", "moore-3-2", "grundy", 70, 152, 10 ** (4 / 3)),
    ("sliding window", "at-most-half", "grundy", 10**6, 10**7, 10.0),
    ("single options", "subtract-134", "grundy", 10**7, 10**8, 10.0),
    ("fixed offsets", "subtract-square", "grundy", 200_000, 2_000_000, 10**1.5),
    ("divisors", "aliquot", "grundy", 200_000, 2_000_000, 10 * math.log(2_000_000) / math.log(200_000)),
    ("batches", "non-divisor", "grundy", 2000, 20_000, 100.0),
    ("sieve", "wythoff", "cold", 10**6, 3_162_277, 10**0.5 * math.log(3_162_277) / math.log(10**6)),
]


def checked(command: Sequence[str | Path]) -> Run:
    """Runs a command that must succeed."""
    result = run(command)
    if result.code != 0:
        sys.exit(f"{' '.join(map(str, command))} failed: {result.stderr}")
    return result


def fastest(command: Sequence[str | Path], output: Path | None = None) -> Run:
    """The fastest of up to fifteen runs, as many as start within two seconds. Each writes a new file."""
    runs: list[Run] = []
    while len(runs) < 15 and sum(result.seconds for result in runs) < 2:
        if output:
            output.unlink(missing_ok=True)
        runs.append(checked(command))
    return min(runs, key=lambda result: result.seconds)


def table(game: str, to: int, output: Path, *options: str) -> Run:
    """Times the table of a game of the corpus."""
    rules = next((ROOT / "games").glob(f"*/{game}.game"))
    return fastest([GRUNDY, "table", rules, "--to", str(to), "--format", "npy", "-o", output, *options], output)


def chunks(path: Path) -> Iterator["array.array[int]"]:
    """The numbers of an npy file, a megabyte at a time, so that this process stays small."""
    with path.open("rb") as file:
        header = ast.literal_eval(file.read(int.from_bytes(file.read(10)[8:], "little")).decode())
        code = {"<u1": "B", "<u2": "H", "<u4": "I", "<u8": "Q"}[header["descr"]]
        while data := file.read(1 << 20):
            yield array.array(code, data)


def total(path: Path) -> int:
    """The sum of the values of the positions, which is what the baselines print."""
    result = 0
    for numbers in chunks(path):
        absent, data = 256**numbers.itemsize - 1, numbers.tobytes()
        result += sum(numbers) - (absent * numbers.count(absent) if b"\xff" * numbers.itemsize in data else 0)
    return result


def same(first: Path, second: Path) -> bool:
    """Whether two files hold the same numbers."""
    return all(a.tobytes() == b.tobytes() for a, b in zip(chunks(first), chunks(second), strict=True))


def is_wythoff(path: Path, to: int) -> bool:
    """Whether the points are Wythoff's pairs (floor(n phi), floor(n phi) + n) and their mirror images, in order."""
    count, before = 0, (-1, -1)
    for numbers in chunks(path):
        for point in zip(numbers[::2], numbers[1::2], strict=True):
            n = abs(point[0] - point[1])
            if point <= before or max(point) > to or min(point) != (n + math.isqrt(5 * n * n)) // 2:
                return False
            count, before = count + 1, point
    # The greater number of pair n is at most `to` just when n phi^2 < to + 1.
    return count == 1 + 2 * ((3 * (to + 1) - math.isqrt(5 * (to + 1) ** 2) - 1) // 2)


def writing(path: Path) -> float:
    """The least seconds, of three runs, in which as many bytes as the file has reach the disk beside it."""
    block, size, copy, times = bytes(range(256)) * 1024, path.stat().st_size, path.with_name("copy"), []
    for _ in range(3):
        started = time.perf_counter()
        with copy.open("wb") as file:
            file.writelines(block[: size - start] for start in range(0, size, len(block)))
            file.flush()
            os.fsync(file.fileno())
        times.append(time.perf_counter() - started)
        copy.unlink()
    return min(times)


def row(*cells: object) -> None:
    """Prints a row of a Markdown table."""
    print("| " + " | ".join(map(str, cells)) + " |", flush=True)


def head(*names: str) -> None:
    """Starts a Markdown table."""
    print()
    row(*names)
    row(*["---"] * len(names))


def cost(result: Run) -> str:
    """Time and peak memory."""
    return f"{result.seconds:.3g} s, {result.megabytes:.0f} MB"


def races(folder: Path) -> bool:
    """Runs both sides of each race. Returns whether all targets are met."""
    head("rules", "to", "baseline", "one thread", "ratio", "all cores", "ratio", "target", "writing alone")
    one_file, all_file, verdicts = folder / "one.npy", folder / "all.npy", []
    for race in RACES:
        arguments = [race.game] if race.baseline == "plain" else []
        baseline = fastest([folder / race.baseline, *arguments, str(race.to)])
        every, one = table(race.game, race.to, all_file), table(race.game, race.to, one_file, "--threads", "1")
        if total(all_file) != int(baseline.stdout) or not same(one_file, all_file):
            sys.exit(f"the values of {race.game} to {race.to} disagree")
        lean = race.baseline != "tuned-wythoff" or every.megabytes <= baseline.megabytes
        verdicts.append(baseline.seconds >= race.ratio * every.seconds and lean)
        sides = [cell for side in (one, every) for cell in (cost(side), f"{baseline.seconds / side.seconds:.1f}×")]
        target = f"{race.ratio}×" + ("" if verdicts[-1] else ", missed")
        row(
            race.game,
            f"{race.to:,}",
            f"`{race.baseline}` {cost(baseline)}",
            *sides,
            target,
            f"{writing(all_file):.3g} s",
        )
    return all(verdicts)


def sieves(folder: Path) -> bool:
    """Lists P-positions. Returns whether all targets are met."""
    head("`--show cold`", "to", "P-positions", "cost", "target")
    output, verdicts = folder / "cold.npy", []
    for game in SIEVED:
        result = table(game, SIEVED_TO, output, "--show", "cold")
        if game == "wythoff" and not is_wythoff(output, SIEVED_TO):
            sys.exit("the P-positions of wythoff are not Wythoff's pairs")
        verdicts.append(result.seconds < SIEVE_SECONDS and result.megabytes < SIEVE_MEGABYTES)
        target = f"{SIEVE_SECONDS} s, {SIEVE_MEGABYTES} MB" + ("" if verdicts[-1] else ", missed")
        row(game, f"{SIEVED_TO:,}", f"{sum(map(len, chunks(output))) // 2:,}", cost(result), target)
    return all(verdicts)


def scalings(folder: Path) -> None:
    """Shows how each method grows, on one thread."""
    head("method", "rules", "to", "cost", "to", "cost", "time grew", "its cost allows")
    for method, game, show, small, large, allowed in SCALINGS:
        a, b = (table(game, to, folder / "scale.npy", "--show", show, "--threads", "1") for to in (small, large))
        growth = (f"{b.seconds / a.seconds:.1f}×", f"{allowed:.1f}×")
        row(method, game, f"{small:,}", cost(a), f"{large:,}", cost(b), *growth)


def main() -> None:
    """Builds both sides, then measures."""
    build()
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        for baseline in ("plain", "tuned-wythoff"):
            source = ROOT / "benchmarks" / "baselines" / f"{baseline}.cpp"
            compiler = os.environ.get("CXX", "g++")
            subprocess.run([compiler, "-O3", "-march=native", "-o", folder / baseline, source], check=True)
        met = [races(folder), sieves(folder)]
        scalings(folder)
    sys.exit(0 if all(met) else 1)


if __name__ == "__main__":
    main()
