"""Measures `check --all` and `prove --all` on games/families/, and prints the table of docs/families.md."""

import re
import tempfile
from pathlib import Path

from measure import GRUNDY, ROOT, build, run


def row(game: Path, certificate: Path) -> str:
    text = game.read_text()
    params = ",".join(re.findall(r"^param (\w+)", text, re.MULTILINE))
    family: list[str | Path] = [
        game,
        "--all",
        params,
        "--given",
        text.splitlines()[0].split("Given: ")[1],
        "--time-limit",
        "400",
    ]
    checked = run([GRUNDY, "check", *family, "--certificate", certificate])
    verified = run([GRUNDY, "verify", certificate, "--game", game])
    goal = ["--grundy"] if re.search(r"^claim .*: G ==", text, re.MULTILINE) else []
    proved = run([GRUNDY, "prove", *family, *goal])
    if checked.code > 1 or verified.code != 0 or proved.code != 0:
        raise SystemExit(f"{game.stem}: {checked.stdout}{verified.stdout}{proved.stdout}")
    times = f"{checked.seconds:.2f} s | {verified.seconds:.2f} s | {proved.seconds:.2f} s{' (values)' if goal else ''}"
    return f"| {game.stem} | {certificate.stat().st_size / 1000:.0f} KB | {times} |"


def main() -> None:
    build()
    print("| family | certificate | `check` | `verify` | `prove` |")
    print("| --- | --: | --: | --: | --: |")
    with tempfile.TemporaryDirectory() as folder:
        for game in sorted((ROOT / "games" / "families").glob("*.game")):
            print(row(game, Path(folder) / "family.cert"), flush=True)


if __name__ == "__main__":
    main()
