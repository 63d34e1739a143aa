"""Answers for many files and pages, on all cores and in order."""

import gc
import multiprocessing
import os
import signal
import sys
import threading
from collections.abc import Callable, Iterator
from concurrent.futures import ProcessPoolExecutor
from concurrent.futures.process import BrokenProcessPool
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from functools import cache, lru_cache, partial
from itertools import chain
from pathlib import Path
from typing import NamedTuple

from inkdigit import answering
from inkdigit.answering import Prediction
from inkdigit.cli import workbooks
from inkdigit.cli.common import cores, live_networks
from inkdigit.errors import UserError
from inkdigit.export.contents import Contents
from inkdigit.inputs import folders, sources
from inkdigit.inputs.documents import Document
from inkdigit.inputs.drawing import Drawing
from inkdigit.page.results import Reading

_MOST_AT_A_TIME = 50  # digits; one takes less time than passing it to another process
_START_METHOD = "fork" if sys.platform == "linux" else "spawn"  # a fork imports nothing again


class Task(NamedTuple):
    path: Path
    page: int | None = None  # None for all of the file


@dataclass
class Result:
    """For one page, or for a file that could not be opened."""

    file: str
    page: int = 1
    pages: int = 1
    prediction: Prediction | None = None
    reading: Reading | None = None
    contents: Contents | None = None
    error: UserError | None = None


class Predicting(NamedTuple):
    """The options, which each process turns into its own networks."""

    model: str | None
    threshold: float


class ReadingPages(NamedTuple):
    format: str | None
    threshold: float | None
    with_contents: bool


@contextmanager
def predictions(files: list[Path], options: Predicting) -> Iterator[Iterator[Result]]:
    _predictor(options)  # a wrong option fails here, once
    at_a_time = min(len(files) // (8 * cores()) + 1, _MOST_AT_A_TIME)
    with _spread(partial(_predict, options), list(map(Task, files)), at_a_time) as results:
        yield results


@contextmanager
def readings(tasks: list[Task], options: ReadingPages) -> Iterator[Iterator[Result]]:
    _reader(options)
    with _spread(partial(_read, options), tasks, 1) as results:
        yield results


def by_page(files: list[Path]) -> list[Task]:
    """So that the cores can share one long document."""
    tasks = []
    for path in files:
        count = 1
        if path.suffix.lower() not in folders.ONE_PAGE_SUFFIXES:
            with suppress(UserError, OSError, MemoryError):  # met again when the file is read
                count = len(sources.pages_of(path)) if path.is_file() else 1
        tasks += [Task(path, page) for page in range(1, count + 1)] if count > 1 else [Task(path)]
    return tasks


@contextmanager
def _spread(
    work: Callable[[Task], list[Result]], tasks: list[Task], at_a_time: int
) -> Iterator[Iterator[Result]]:
    gc.freeze()  # spares forked children, and the exit, a walk through all that was imported
    processes = min(cores(), len(tasks))
    if processes < 2:
        yield chain.from_iterable(map(work, tasks))
        return
    method = multiprocessing.get_start_method(allow_none=True) or _START_METHOD
    pool = ProcessPoolExecutor(processes, multiprocessing.get_context(method), _follow_parent)
    try:
        yield chain.from_iterable(pool.map(work, tasks, chunksize=at_a_time))
    except BrokenProcessPool:
        message = "One of the reading processes was killed, perhaps for lack of memory."
        raise UserError("process_killed", message) from None
    finally:
        pool.shutdown(cancel_futures=True)


def _follow_parent() -> None:
    """Ctrl-C reaches the children too, but the parent decides. A killed one takes them along."""
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    signal.signal(signal.SIGTERM, signal.SIG_DFL)

    def end_with_parent() -> None:
        if parent := multiprocessing.parent_process():
            parent.join()
            os._exit(1)

    threading.Thread(target=end_with_parent, daemon=True).start()


@cache
def _predictor(options: Predicting) -> Callable[[Drawing], Prediction]:
    return answering.predictor(live_networks(), model=options.model, threshold=options.threshold)


@cache
def _reader(options: ReadingPages) -> answering.Reader:
    return answering.reader(live_networks(), format=options.format, threshold=options.threshold)


@lru_cache(maxsize=1)
def _opened(path: Path) -> Document[Drawing]:
    return sources.pages_of(path)


def _predict(options: Predicting, task: Task) -> list[Result]:
    result = Result(_name_of(task.path))
    with _noting_failure(result):
        result.prediction = _predictor(options)(sources.pages_of(task.path).only_page())
    return [result]


def _read(options: ReadingPages, task: Task) -> list[Result]:
    failed = Result(_name_of(task.path))
    with _noting_failure(failed):
        document = _opened(task.path)
        pages = [task.page] if task.page else range(1, len(document) + 1)
        return [_read_page(options, failed.file, document, page) for page in pages]
    return [failed]


def _read_page(options: ReadingPages, file: str, document: Document[Drawing], page: int) -> Result:
    result = Result(file, page, len(document))
    with _noting_failure(result):
        drawn = document.page(page)
        reading = _reader(options)(Document(len(document), lambda _: drawn), page)
        if options.with_contents:
            result.contents = workbooks.contents_of(reading, drawn, file)
        result.reading = reading
    return result


@contextmanager
def _noting_failure(result: Result) -> Iterator[None]:
    try:
        yield
    except UserError as error:
        result.error = error.with_traceback(None)
    except MemoryError:
        result.error = UserError("out_of_memory", "there is not enough memory to read it", 503)


def _name_of(path: Path) -> str:
    """A name that is not valid Unicode cannot be printed or put into JSON as it is."""
    return os.fsencode(path).decode(errors="backslashreplace")
