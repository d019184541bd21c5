"""The jobs of a sweep, on a Dask cluster. Only this process writes the journal, so workers need no shared files."""

from concurrent.futures import CancelledError
from itertools import islice
from typing import Any

from distributed import Client, KilledWorker, as_completed

from . import _native

# Jobs are handed to the scheduler in batches, with two in flight, since it slows down under a million tasks.
BATCH = 2048


def run_job(job: str) -> str:
    """What a worker runs."""
    return _native.run_job(job)


def run(sweep: _native.Sweep, client: Client) -> None:
    """Runs the pending jobs. If a worker dies, Dask gives its jobs to another."""
    if not isinstance(client, Client):
        raise TypeError(f"`client` must be a dask.distributed.Client, not {type(client).__name__}")
    # Dask blames a death on every job that was queued at the worker, so a suspect is believed only if it ran alone.
    suspects = _run(sweep, client, sweep.pending())
    for number in suspects:
        if _run(sweep, client, [number]):
            sweep.record_lost(number, "each worker that ran the job died")


def _run(sweep: _native.Sweep, client: Client, jobs: list[int]) -> list[int]:
    """Records the row of each job, except for those that Dask gives up on after deaths, which are returned."""
    waiting, version, suspects = iter(jobs), _native.VERSION, []
    numbers: dict[Any, int] = {}
    finished = as_completed(loop=client.loop, with_results=True, raise_errors=False)

    # A local function travels by value, so the check is made even where the package is too old to have it.
    def checked_job(job: str) -> str:
        if version != _native.VERSION:
            raise RuntimeError(f"it has grundy {_native.VERSION}, and the caller has {version}")
        return run_job(job)

    def submit() -> None:
        while len(numbers) <= BATCH and (batch := list(islice(waiting, BATCH))):
            futures = client.map(checked_job, [sweep.job(number) for number in batch], pure=False)
            numbers.update(zip(futures, batch, strict=True))
            finished.update(futures)

    try:
        submit()
        for future, result in finished:
            number = numbers.pop(future)
            if isinstance(result, str):
                sweep.record(result)
            elif isinstance(result, CancelledError):
                raise result
            elif isinstance(result[1], KilledWorker):
                suspects.append(number)
            else:
                sweep.record_lost(number, f"the worker failed: {type(result[1]).__name__}: {result[1]}")
            submit()
    finally:
        if numbers and client.status == "running":
            client.cancel(list(numbers))
    return suspects
