"""Run many jobs on several cores.

Workers are forked where that is safe, since they then start at once. Elsewhere each is a Python of its own that runs
this module. (`multiprocessing` would run the caller's script again in each, and import from the current folder.)
"""

import os
import sys
from collections import deque
from collections.abc import Callable, Iterator, Sequence
from contextlib import ExitStack, contextmanager, suppress
from contextvars import ContextVar
from typing import TYPE_CHECKING, Any, Generic, TypeVar

if TYPE_CHECKING:
    from concurrent.futures import Future

Job = TypeVar("Job")
Result = TypeVar("Result")
Function = Callable[[Any], Any]
Submit = Callable[[Sequence[Any], Function | None], "Future[list[Any]]"]
"""Start a batch of jobs, for this function or else the one that the workers were started with."""

_JOBS_IN_A_BATCH = 8
_JOBS_FOR_A_FORK, _JOBS_FOR_A_PYTHON = 16, 64  # Fewer do not repay a worker's start.
_MOST_WORKERS = 4  # the parent, which stores what they return, keeps up with no more
_worker_function: list[Function] = []
_is_sparing = ContextVar("is_sparing", default=False)


@contextmanager
def sparing_memory() -> Iterator[None]:
    """Trade speed for memory within the block: no workers are started, and buffers are smaller."""
    token = _is_sparing.set(True)
    try:
        yield
    finally:
        _is_sparing.reset(token)


def is_sparing_memory() -> bool:
    return _is_sparing.get()


class SideJobs(Generic[Job, Result]):
    """Jobs that turn up while workers are busy with others. If no workers were started, they are left undone."""

    def __init__(self, function: Callable[[Job], Result], take: Callable[[Result], None]) -> None:
        self._function, self._take = function, take
        self._waiting: list[Job] = []
        self._running: deque[Future[list[Result]]] = deque()
        self._is_stopped = False

    def add(self, job: Job) -> None:
        if not self._is_stopped:
            self._waiting.append(job)

    def stop(self) -> None:
        """Do no more jobs, and drop the results of those that were started."""
        self._is_stopped = True

    def advance(self, submit: Submit, *, to_the_end: bool) -> None:
        """Start the jobs that wait, and hand over the results that are ready."""
        if self._waiting:
            self._running.append(submit(self._waiting, self._function))
            self._waiting = []
        while self._running and (to_the_end or self._running[0].done()):
            for result in self._running.popleft().result():
                if not self._is_stopped:
                    self._take(result)


@contextmanager
def in_parallel(
    function: Callable[[Job], Result], jobs: Sequence[Job], side_jobs: SideJobs[Any, Any] | None = None
) -> Iterator[Iterator[Result]]:
    """Yield each job's result, in order. Workers start on entry, so enter before starting any thread."""
    import threading

    can_fork = sys.platform == "linux" and threading.active_count() == 1
    repaid = len(jobs) // (_JOBS_FOR_A_FORK if can_fork else _JOBS_FOR_A_PYTHON)
    if (workers := min(os.cpu_count() or 1, _MOST_WORKERS, repaid)) < 2 or is_sparing_memory():
        yield map(function, jobs)
        return

    with (_forked if can_fork else _started)(function, workers) as submit:
        batches = deque(jobs[at : at + _JOBS_IN_A_BATCH] for at in range(0, len(jobs), _JOBS_IN_A_BATCH))
        # Only a few batches are under way at once, so that results never pile up in memory.
        running = deque(submit(batches.popleft(), None) for _ in range(min(len(batches), 4 * workers)))

        def results() -> Iterator[Result]:
            while running:
                done = running.popleft().result()
                if batches:
                    running.append(submit(batches.popleft(), None))
                yield from done
                if side_jobs:
                    side_jobs.advance(submit, to_the_end=not running)

        yield results()


@contextmanager
def _forked(function: Function, workers: int) -> Iterator[Submit]:
    import multiprocessing
    from concurrent.futures import ProcessPoolExecutor

    pool = ProcessPoolExecutor(workers, multiprocessing.get_context("fork"), _become_forked_worker, (function,))
    try:
        yield lambda batch, own: pool.submit(_run, batch, own)
    finally:
        pool.shutdown(cancel_futures=True)


@contextmanager
def _started(function: Function, workers: int) -> Iterator[Submit]:
    """Start Pythons that take pickles on their input, the function first. Threads here wait for their answers."""
    import pickle
    from concurrent.futures import ThreadPoolExecutor
    from queue import SimpleQueue
    from subprocess import PIPE, Popen

    idle: SimpleQueue[Any] = SimpleQueue()

    def run(batch: Sequence[Any], own: Function | None) -> list[Any]:
        worker = idle.get()
        try:
            pickle.dump((batch, own), worker.stdin)
            worker.stdin.flush()
            return list(pickle.load(worker.stdout))
        except (EOFError, OSError) as error:
            raise ChildProcessError("a worker was killed, as for lack of memory") from error
        finally:
            idle.put(worker)

    utf8 = ["-X", "utf8"] * sys.flags.utf8_mode
    with ExitStack() as stack:
        for _ in range(workers):
            worker: Any = Popen([sys.executable, *utf8, "-P", "-m", __name__], stdin=PIPE, stdout=PIPE)
            pickle.dump(function, stack.enter_context(worker).stdin)
            idle.put(worker)
        stack.callback((pool := ThreadPoolExecutor(workers)).shutdown, cancel_futures=True)
        yield lambda batch, own: pool.submit(run, batch, own)


def _serve() -> None:
    """Be a started worker, until the parent closes the pipes or dies."""
    import pickle

    with suppress(EOFError, BrokenPipeError):
        _become_worker(pickle.load(sys.stdin.buffer))
        while True:
            pickle.dump(_run(*pickle.load(sys.stdin.buffer)), sys.stdout.buffer)
            sys.stdout.buffer.flush()


def _run(batch: Sequence[object], function: Function | None) -> list[Any]:
    return list(map(function or _worker_function[0], batch))


def _become_worker(function: Function) -> None:
    import gc
    import signal

    _worker_function.append(function)
    gc.freeze()  # The collector then leaves inherited objects alone, so their memory is not copied.
    gc.set_threshold(200_000)  # Jobs make many small objects and few cycles, so collect rarely.
    signal.signal(signal.SIGINT, signal.SIG_IGN)


def _become_forked_worker(function: Function) -> None:
    import multiprocessing
    import threading

    def end_with_parent() -> None:
        if parent := multiprocessing.parent_process():
            parent.join()
            os._exit(1)

    _drop_inherited_locks()
    _become_worker(function)
    threading.Thread(target=end_with_parent, daemon=True).start()


def _drop_inherited_locks() -> None:
    """Close inherited lock files. Otherwise a lock that Tantivy held at the fork would last as long as the worker."""
    with suppress(OSError), open(os.devnull, "rb") as nothing:
        for descriptor in os.listdir("/proc/self/fd"):
            with suppress(OSError):
                if os.readlink(f"/proc/self/fd/{descriptor}").endswith(".lock"):
                    os.dup2(nothing.fileno(), int(descriptor))


if __name__ == "__main__":
    _serve()
