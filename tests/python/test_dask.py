"""Sweeps on a real scheduler and two worker processes, all on the loopback interface."""

import os
import signal
from concurrent.futures import CancelledError, ThreadPoolExecutor

import grundy
import psutil
import pytest
from common import journalled, timeless, wait_for
from distributed import Client, LocalCluster
from grundy import _cluster


@pytest.fixture
def client():
    # Other settings would open a dashboard on every interface, or probe a public address.
    safe = {"host": "127.0.0.1", "processes": True, "dashboard_address": None}
    with LocalCluster(n_workers=2, threads_per_worker=1, **safe) as cluster, Client(cluster) as client:
        workers = [psutil.Process(pid) for pid in client.run(os.getpid).values()]
        sockets = [own for process in [psutil.Process(), *workers] for own in process.net_connections()]
        assert {own.laddr.ip for own in sockets if own.status == psutil.CONN_LISTEN} == {"127.0.0.1"}
        yield client


def test_a_killed_worker_costs_no_row(client, tmp_path, monkeypatch):
    monkeypatch.setattr(_cluster, "BATCH", 16)
    options, journal = {"run": "period", "to": 3000}, tmp_path / "journal.jsonl"
    games = ["0.??", "subtract:subsets of 1..7", grundy.Game("position n\nmove (n)")]
    victim, survivor = client.run(os.getpid).values()
    submit, killed_after = client.map, []

    def submit_and_kill(*arguments, **keywords):
        futures = submit(*arguments, **keywords)
        if not killed_after and len(journalled(journal)) >= 40:
            os.kill(victim, signal.SIGKILL)
            killed_after.append(len(journalled(journal)))
        return futures

    monkeypatch.setattr(client, "map", submit_and_kill)
    rows = grundy.sweep(games, client=client, journal=journal, **options)
    assert killed_after[0] < len(rows) == 192
    assert timeless(rows) == timeless(grundy.sweep(games, **options))
    assert sorted(row["job"] for row in journalled(journal)) == list(range(192))
    alive = client.run(os.getpid).values()
    assert survivor in alive and victim not in alive


def test_a_job_that_its_worker_cannot_run_is_a_row_and_is_tried_again(client, tmp_path, monkeypatch):
    def run_job(job):
        if '"0.71"' in job:
            os._exit(1)
        if '"0.72"' in job:
            raise ModuleNotFoundError("no grundy here")
        return grundy._native.run_job(job)

    def ask(game):
        return grundy.sweep(game, run="period", client=client, journal=tmp_path / f"{game}.jsonl")[0]

    client.cluster.scheduler.allowed_failures = 0
    with monkeypatch.context() as patch:
        patch.setattr(_cluster, "run_job", run_job)
        assert ask("0.71")["error"] == "each worker that ran the job died"
        assert "no grundy here" in ask("0.72")["error"]
    assert ask("0.71")["verdict"] == ask("0.72")["verdict"] == "proved"


def test_jobs_that_were_only_queued_behind_a_killer_get_their_rows(client, monkeypatch):
    def run_job(job):
        if '"0.70"' in job:
            os._exit(1)
        return grundy._native.run_job(job)

    client.cluster.scheduler.allowed_failures = 0
    monkeypatch.setattr(_cluster, "run_job", run_job)
    rows = grundy.sweep("0.7?", run="period", to=2000, client=client)
    assert len(rows) == 8 and [row["game"] for row in rows if row["verdict"] == "error"] == ["0.70"]


def test_a_worker_of_another_version_is_noticed(client):
    def downgrade():
        import grundy

        grundy._native.VERSION = "0.0.9"

    client.run(downgrade)
    (row,) = grundy.sweep("0.77", run="period", client=client)
    assert f"it has grundy 0.0.9, and the caller has {grundy.__version__}" in row["error"]


def test_a_cancelled_sweep_raises_and_keeps_its_rows(client, tmp_path):
    journal = tmp_path / "journal.jsonl"
    with ThreadPoolExecutor() as pool:
        running = pool.submit(grundy.sweep, ["0.77", "0.6"], run="period", client=client, journal=journal)
        wait_for(lambda: running.done() or journalled(journal))
        client.restart()
        with pytest.raises(CancelledError):
            running.result(timeout=300)
    assert [row["game"] for row in journalled(journal)] == ["0.77"]
