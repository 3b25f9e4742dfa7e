"""A progress bar on standard error, for work that turns out to be long."""

import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager

_QUIET_SECONDS = 1.0


@contextmanager
def progress_bar(label: str) -> Iterator[Callable[[int, int], None] | None]:
    """None unless a person is watching. The bar is wiped when the work ends."""
    if not sys.stderr.isatty():
        yield None
        return
    from tqdm import tqdm

    # The monitor is a thread, and a process with threads cannot safely fork its workers.
    tqdm.monitor_interval = 0
    shape = "{desc} {percentage:3.0f}%|{bar}| {n:,}/{total:,} [{elapsed}<{remaining}]"
    with tqdm(
        desc=label, total=1, delay=_QUIET_SECONDS, leave=False, miniters=0, bar_format=shape
    ) as bar:

        def show(done: int, total: int) -> None:
            bar.total = max(total, done, 1)
            bar.update(done - bar.n)

        yield show
