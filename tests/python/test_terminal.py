"""What the command shows on a terminal, and only there."""

import os
import pty
import subprocess

import pytest
from common import COMMAND, ROOT

# Each would run for a minute or more, and is stopped once it has shown something.
SLOW = [
    ["prove", "maharaja"],
    ["check", "maharaja", "--claim", "P implies a <= 3b + isqrt(b)", "--to", "10^6"],
    ["solve", "0.6", "10^15"],
    ["count", "maharaja", "--where", "P and a < 10**9 and b < 10**9"],
]


@pytest.mark.parametrize("arguments", SLOW, ids=lambda arguments: arguments[0])
def test_long_work_shows_progress(arguments):
    screen, terminal = pty.openpty()
    words = [*COMMAND, *arguments, "--time-limit", "120", "--threads", "1"]
    environment = os.environ | {"TERM": "xterm"}
    with subprocess.Popen(words, cwd=ROOT, env=environment, stdout=subprocess.PIPE, stderr=terminal) as process:
        os.close(terminal)
        shown = b""
        while b"of at most 120 s" not in shown and b"left" not in shown:
            shown += os.read(screen, 4096)
        process.terminate()
        assert process.communicate()[0] == b"" and process.returncode == 130
    os.close(screen)
