"""What the benchmarks share: the release build, and the cost of a whole process."""

import os
import subprocess
import tempfile
import time
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
GRUNDY = ROOT / "target" / "release" / "grundy"


@dataclass(frozen=True)
class Run:
    """One finished process."""

    seconds: float
    megabytes: float
    code: int
    stdout: str
    stderr: str


def build() -> None:
    """Brings the release build up to date."""
    subprocess.run(["cargo", "build", "--release", "--quiet", "-p", "grundy-cli"], cwd=ROOT, check=True)


def run(command: Sequence[str | Path], given: str = "") -> Run:
    """Runs a command on an input, and measures its wall time and peak resident memory.

    A child starts as a copy of this interpreter, so no peak below that of the interpreter (about 15 MB) can be seen.
    """
    with tempfile.TemporaryFile() as source, tempfile.TemporaryFile() as out, tempfile.TemporaryFile() as err:
        source.write(given.encode())
        source.seek(0)
        started = time.perf_counter()
        process = subprocess.Popen(command, stdin=source, stdout=out, stderr=err, cwd=ROOT)
        _, status, usage = os.wait4(process.pid, 0)
        seconds = time.perf_counter() - started
        process.returncode = os.waitstatus_to_exitcode(status)
        out.seek(0)
        err.seek(0)
        stdout, stderr = (stream.read().decode(errors="replace") for stream in (out, err))
    return Run(seconds, usage.ru_maxrss / 1024, process.returncode, stdout, stderr)


def best_of(count: int, command: Sequence[str | Path]) -> Run:
    """The fastest of several runs."""
    return min((run(command) for _ in range(count)), key=lambda result: result.seconds)
