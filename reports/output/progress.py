"""A progress bar on standard error, for work that turns out to be long."""

import os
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
    # Some terminals give their size as 0, and then tqdm would draw nothing.
    columns, rows = os.get_terminal_size(sys.stderr.fileno())
    with tqdm(
        desc=label,
        total=1,
        delay=_QUIET_SECONDS,
        leave=False,
        miniters=0,
        bar_format=shape,
        ncols=(columns or 80) - 1,
        nrows=rows or 24,
    ) as bar:

        def show(done: int, total: int) -> None:
            bar.total = max(total, done, 1)
            bar.update(done - bar.n)

        yield show
