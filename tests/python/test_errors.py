"""Bad input, limits and Ctrl-C are ordinary exceptions."""

import itertools
import math
import pickle
import signal
import subprocess
import sys
import threading
from functools import partial

import grundy
import psutil
import pytest
from common import COMMAND, WYTHOFF, wait_for

game = grundy.Game(WYTHOFF)


@pytest.mark.parametrize(
    "call",
    [
        "grundy.Game(3)",
        "grundy.Game(WYTHOFF, misere='yes')",
        "grundy.load(None)",
        "grundy.load('chocolate', k=1.5)",
        "grundy.load('chocolate', k=True)",
        "grundy.load('subtract-134', S=[1, 'x'])",
        "grundy.verify(None)",
        "grundy.verify(b'', 'nim')",
        "game.solve(1e20, 3)",
        "game.solve(None)",
        "game.solve({3, 5})",
        "game.solve(b'35')",
        "game.solve((1, 2), 3, 5)",
        "game.solve(3, 5, plus=[('nim', 3)])",
        "game.solve_many('35')",
        "game.table('9')",
        "game.table(9, timelimit=1)",
        "game.prove(time_limit='1')",
        "game.check(3)",
        "grundy.sweep(3)",
        "grundy.sweep('chocolate', k=[0.5])",
        "grundy.sweep('nim', client='127.0.0.1')",
        "grundy.Search(3)",
    ],
)
def test_wrong_types(call):
    with pytest.raises(TypeError):
        eval(call)


@pytest.mark.parametrize(
    ("call", "cause"),
    [
        ("game.solve(-1, 2)", "negative"),
        ("game.solve((-1, 2), (1, 1))", "negative"),
        ("game.solve((1,), (2,))", "1 number was given"),
        ("game.solve(1, 2, 3)", "3 numbers were given"),
        ("game.solve()", "0 numbers were given"),
        ("game.solve(itertools.count())", "at most"),
        ("game.solve(1, 2, method='guess')", "one of search, theorem"),
        ("game.table(-1)", "negative"),
        ("game.table(2**64)", "below 2"),
        ("game.table(1, 2, 3)", "one bound"),
        ("game.table(9, show='all')", "one of grundy"),
        ("game.table(9, threads=0)", "from 1 to 1024"),
        ("game.table(9, time_limit=math.nan)", "positive"),
        ("game.table(9, memory_limit='plenty')", "500M"),
        ("game.prove(grundy=True, value=1)", "not both"),
        ("game.prove(export='word')", "one of"),
        ("game.check()", "no claims"),
        ("game.check()", "check.formula"),
        ("game.list('m')", "--> where:1:1"),
        ("game.count(unordered=True)", "needs `heaps`"),
        ("game.plot(9).save('plot.gif')", "must end in"),
        ("grundy.load('wytoff')", "wythoff"),
        ("grundy.load('chocolate', j=1)", "`j`"),
        ("grundy.Game('position n\\nmove (' + '(' * 10**5)", "nest"),
    ],
)
def test_bad_values(call, cause):
    with pytest.raises(grundy.InputError, match=cause):
        eval(call, {"game": game, "grundy": grundy, "itertools": itertools, "math": math})


def test_an_error_carries_its_diagnostic_through_a_pickle():
    with pytest.raises(ValueError) as raised:
        grundy.Game("position a\nmove (b)", name="mine")
    error = pickle.loads(pickle.dumps(raised.value))
    assert error.message == "nothing declares `b`"
    assert "mine:2:7" in str(error) and "2 | move (b)" in str(error) and "did you mean `a`" in str(error)


def test_endless_play_is_named():
    with pytest.raises(grundy.EndlessPlayError, match="→"):
        grundy.Game("position n where n <= 1\nmove (1 - n)").solve(1)


def test_limits_are_named():
    for limit, call in [
        ("memory", lambda: game.table(10**5, memory_limit="1M")),
        ("memory", lambda: game.table(2**61)),
        ("time", lambda: grundy.load("0.6").table(10**8, time_limit=0.05)),
    ]:
        with pytest.raises(grundy.LimitError) as raised:
            call()
        assert pickle.loads(pickle.dumps(raised.value)).limit == limit
    assert grundy.load("0.6").period(time_limit=0.05).verdict == "unknown"


def test_other_threads_run_during_a_call(tmp_path):
    # The call reads its rules from a pipe, so it cannot end unless the other thread gets to fill that.
    script = """if True:
        import grundy, os, threading
        def write():
            with open("pipe", "w") as pipe:
                pipe.write("position n\\nmove (n - 1)")
        os.mkfifo("pipe")
        threading.Thread(target=write).start()
        assert grundy.load("./pipe").coordinates == ("n",)
    """
    subprocess.run([sys.executable, "-c", script], cwd=tmp_path, timeout=120, check=True)


def test_threads_share_a_game():
    found = []
    threads = [threading.Thread(target=lambda: found.append(game.solve(10**20, 3).outcome)) for _ in range(4)]
    for thread in threads:
        thread.start()
    for thread in threads:
        thread.join()
    assert found == ["N"] * 4


def interrupted(words):
    """Sends Ctrl-C to a process that would never end, once it is at work."""
    # A background job ignores Ctrl-C, and a child would inherit that.
    heed = partial(signal.signal, signal.SIGINT, signal.SIG_DFL)
    with subprocess.Popen(words, stdout=subprocess.PIPE, stderr=subprocess.PIPE, text=True, preexec_fn=heed) as process:
        try:
            wait_for(lambda: process.poll() is not None or psutil.Process(process.pid).cpu_times().user > 0.7)
            process.send_signal(signal.SIGINT)
            return process.communicate(timeout=120)[0], process.returncode
        finally:
            process.kill()


@pytest.mark.parametrize(
    "call",
    [
        "grundy.load('0.6').period(time_limit=1e9)",
        "grundy.sweep(['0.6', '0.06'], run='period', time_limit=1e9)",
        "grundy.Search(lambda n: range(n)).grundy(10**5, time_limit=1e9)",
    ],
)
def test_ctrl_c_ends_a_call_and_not_the_interpreter(call):
    script = f"import grundy\ntry: {call}\nexcept KeyboardInterrupt: print(grundy.load('nim').solve(1).outcome)"
    assert interrupted([sys.executable, "-c", script]) == ("N\n", 0)


def test_ctrl_c_ends_the_command():
    assert interrupted([*COMMAND, "period", "0.6", "--time-limit", "1e9"])[1] == 130
