"""Formulas and strategies beside a person's: prints the figures of docs/papers.md.

usage: python3 benchmarks/readable.py [formulas] [strategies]

Exits 1 if a target is missed.
"""

import csv
import json
import re
import sys
from collections.abc import Iterator
from pathlib import Path

from measure import GRUNDY, ROOT, build, run

TOKEN = re.compile(r"\d+|[^\W\d]\w*|\*\*|//|\.\.|[=!<>]=|[^\s(){},]")
# A claim that gives the P-positions or the values, perhaps of sorted heaps only; or else the outcomes of the openings.
OUTCOMES = re.compile(r"(\w+( <= [^\W\d]\w*)+ implies \()?P iff (?!.*\bP\()")
VALUES = re.compile(r"G == (?!\d+ iff)(?!.*\bG\()")
OPENINGS = re.compile(r"forall \w+: [^()]* implies \(P\([^()]*\) iff ")


def tokens(formula: str) -> int:
    """Its words, numbers and signs, without brackets and commas."""
    return len(TOKEN.findall(formula))


def statements(path: Path) -> list[str]:
    """Each on one line, without comments."""
    text = re.sub(r"#.*", "", path.read_text(encoding="utf-8"))
    return re.sub(r"\n[ \t]+", " ", text).splitlines()


def persons(path: Path) -> Iterator[tuple[str, list[str], str, int]]:
    """The file's true formulas: label, flags of `prove`, JSON field, and tokens. A `def` that one uses counts once."""
    lines = statements(path)
    defs = {found[1]: found[2] for line in lines if (found := re.match(r"def (\w+)[^=]*=(.*)", line))}
    for label, claim in (found.groups() for line in lines if (found := re.match(r"claim ([\w-]+): (.*)", line))):
        is_opening = OPENINGS.match(claim) and any(line.startswith("start") for line in lines)
        if not (OUTCOMES.match(claim) or VALUES.match(claim) or is_opening):
            continue
        if run([GRUNDY, "check", path, "--only", label, "--time-limit", "10"]).code == 0:
            used = sum(tokens(body) for name, body in defs.items() if name in TOKEN.findall(claim))
            flags = ["--grundy"] if VALUES.match(claim) else []
            yield label, flags, "openings" if is_opening else "formula", tokens(claim) + used


def formulas() -> bool:
    """A formula is short if it has at most 4/3 of the tokens of a person's, plus 2, and is found within 10 s."""
    print(
        "| game | claim | tokens of the claim | of `prove` | seconds | short |\n| --- | --- | --: | --: | --: | --- |"
    )
    short: dict[Path, bool] = {}
    for path in sorted((ROOT / "games").glob("*/*.game")):
        for label, flags, field, theirs in persons(path):
            result = run([GRUNDY, "prove", path, "--json", "--time-limit", "10", *flags])
            formula = json.loads(result.stdout).get(field)
            is_short = formula is not None and 3 * tokens(formula) <= 4 * theirs + 6 and result.seconds <= 10
            short[path] = short.get(path, True) and is_short
            own = f"{tokens(formula) if formula else '-'} | {result.seconds:.2f} | {'yes' if is_short else 'NO'}"
            print(f"| {path.parent.name}/{path.stem} | {label} | {theirs} | {own} |", flush=True)
    print(f"\n{sum(short.values())} of {len(short)} games have only short formulas.\n")
    is_readable = all(is_short for path, is_short in short.items() if path.parent.name == "readable")
    return is_readable and sum(short.values()) >= 0.93 * len(short)


def strategies() -> bool:
    """The games whose P-positions are linear, and a few others."""
    with (ROOT / "games" / "index.tsv").open(encoding="utf-8") as file:
        linear = [row[0] for row in csv.reader(file, delimiter="\t") if row[1] == "linear"]
    others = ["founding/fibonacci-nim.game", "published/wythoff.game", "published/nim-3.game"]
    print("| game | cases | tokens | seconds |\n| --- | --: | --: | --: |")
    found = set()
    for name in linear + others:
        result = run([GRUNDY, "prove", f"games/{name}", "--strategy", "--json"])
        cases = json.loads(result.stdout)["strategy"]
        found |= set() if cases is None else {name}
        size = "- | -" if cases is None else f"{len(cases)} | {sum(tokens(c['when'] + ' ' + c['to']) for c in cases)}"
        print(f"| {name.removesuffix('.game')} | {size} | {result.seconds:.2f} |", flush=True)
    print(f"\n{len(found & set(linear))} of {len(linear)} linear games have a strategy.")
    return found >= set(others) and len(found & set(linear)) >= 0.9 * len(linear)


if __name__ == "__main__":
    build()
    parts = {"formulas": formulas, "strategies": strategies}
    met = [parts[name]() for name in sys.argv[1:] or parts]
    sys.exit(not all(met))
