"""The worker's end of the `pool`: jobs come on standard input, and news goes to standard output."""

import gc
import os
import pickle
import traceback
from functools import partial
from math import inf
from queue import SimpleQueue
from threading import Thread
from time import process_time, sleep
from typing import BinaryIO

from rulespec import InputError

OUT_OF_WORK = 75
_OBJECTS_BETWEEN_COLLECTIONS = 100_000


def serve() -> None:
    # Formulas are many small objects that live long, which are not worth searching for garbage.
    gc.set_threshold(_OBJECTS_BETWEEN_COLLECTIONS)
    # Nothing else may write to the one, and on Windows a wait on the other would block imports.
    jobs, news = os.fdopen(os.dup(0), "rb"), os.fdopen(os.dup(1), "wb")
    os.dup2(os.open(os.devnull, os.O_RDONLY), 0)
    os.dup2(2, 1)
    requests: SimpleQueue[bytes] = SimpleQueue()
    Thread(target=_listen, args=[jobs, requests], daemon=True).start()

    limit = inf

    def enforce_limit() -> None:
        while process_time() < limit:
            sleep(0.2)
        os._exit(OUT_OF_WORK)

    Thread(target=enforce_limit, daemon=True).start()

    def send(kind: str, content: object) -> None:
        news.write(pickle.dumps((kind, content)))
        news.flush()

    while True:
        try:
            folder, environment, work, deadline, backstop = pickle.loads(requests.get())
            limit = process_time() + backstop
            os.chdir(folder)
            os.environ.clear()
            os.environ.update(environment)
            pickle.loads(work)(deadline, partial(send, "news"))
        except InputError as problem:
            send("problem", problem)
        except Exception:
            send("problem", RuntimeError(traceback.format_exc()))
        else:
            # On Windows, a folder cannot be removed while a process is in it.
            os.chdir(os.sep)
            send("done", None)


def _listen(jobs: BinaryIO, requests: SimpleQueue[bytes]) -> None:
    """The input ends when the parent does, however that comes about, and then so must the work."""
    try:
        while True:
            requests.put(pickle.load(jobs))
    finally:
        os._exit(0)
