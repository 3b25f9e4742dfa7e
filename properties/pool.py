"""Running tasks side by side.

Each gets a fresh interpreter. Z3 needs processes, and `multiprocessing` would run a caller's own
script again, or fork its threads.
"""

import os
import pickle
import subprocess
import sys
from collections.abc import Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor, as_completed
from threading import Lock

from properties.conclusions import Conclusions, Task

# The parent alone answers Ctrl-C, and then stops its workers.
_WORKER = (
    "import signal; signal.signal(signal.SIGINT, signal.SIG_IGN);"
    "from properties.worker import serve; serve()"
)


def concluded(tasks: Sequence[Task], jobs: int | None) -> Iterator[tuple[int, Conclusions]]:
    """Each task's position and conclusions, as they come.

    Even a lone proof gets a worker, unless `jobs` is 1, so that Ctrl-C need not wait for Z3.
    """
    if jobs == 1 or (len(tasks) == 1 and not tasks[0].proves):
        from properties.worker import conclude

        yield from enumerate(map(conclude, tasks))
    elif tasks:
        from engines.native.threads import available_cores

        workers = _Workers()
        with ThreadPoolExecutor(jobs or available_cores()) as threads:
            try:
                running = {threads.submit(workers.run, t): n for n, t in enumerate(tasks)}
                yield from ((running[each], each.result()) for each in as_completed(running))
            finally:
                workers.stop()


class _Workers:
    def __init__(self) -> None:
        self._lock, self._is_stopped = Lock(), False
        self._processes: list[subprocess.Popen[bytes]] = []

    def run(self, task: Task) -> Conclusions:
        here = os.path.dirname(os.path.dirname(os.path.abspath(__file__)))
        path = os.pathsep.join(filter(None, [here, os.environ.get("PYTHONPATH")]))
        with self._lock:
            if self._is_stopped:
                return {}
            # `-P` keeps the user's own folders, such as an `engines/`, off the import path.
            process = subprocess.Popen(
                [sys.executable, "-P", "-c", _WORKER],
                stdin=subprocess.PIPE,
                stdout=subprocess.PIPE,
                stderr=subprocess.PIPE,
                env=os.environ | {"PYTHONPATH": path},
            )
            self._processes.append(process)
        output, complaint = process.communicate(pickle.dumps(task))
        if process.returncode:
            words = complaint.decode(errors="replace")
            raise RuntimeError(f"a worker stopped with status {process.returncode}\n{words}")
        answer: Conclusions | Exception = pickle.loads(output)
        if isinstance(answer, Exception):
            raise answer
        return answer

    def stop(self) -> None:
        with self._lock:
            self._is_stopped = True
            for process in self._processes:
                process.kill()
