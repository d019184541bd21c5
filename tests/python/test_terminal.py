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


def test_play_recalls_an_earlier_line():
    screen, terminal = pty.openpty()
    words, environment = [*COMMAND, "play", "nim", "9", "9"], os.environ | {"TERM": "xterm"}
    ends = {"stdin": terminal, "stdout": terminal, "stderr": terminal}
    with subprocess.Popen(words, cwd=ROOT, env=environment, start_new_session=True, **ends) as process:
        os.close(terminal)
        # The second line is the up arrow, with its last digit replaced.
        for prompt, keys in [(b"(9)> ", b"2 from 9\r"), (b"(7)> ", b"\x1b[A\x7f7\r"), (b"(5)> ", b"quit\r")]:
            shown = b""
            while prompt not in shown:
                shown += os.read(screen, 4096)
                assert b"error" not in shown
            os.write(screen, keys)
        assert process.wait() == 0
    os.close(screen)
