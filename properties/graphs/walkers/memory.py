"""How much more memory this process can take."""

import os
import re
from contextlib import suppress
from math import inf
from pathlib import Path

_CGROUP = Path("/sys/fs/cgroup")
# The files that hold a container's limit and its use, in each version of control groups.
_CONTAINERS = (
    ("memory.max", "memory.stat", "anon"),
    ("memory/memory.limit_in_bytes", "memory/memory.stat", "total_rss"),
)


def memory_at_hand() -> float:
    """In bytes. Linux kills a process that takes more, where other systems refuse or swap."""
    limits = [inf]
    with suppress(AttributeError, OSError, ValueError):
        limits.append(os.sysconf("SC_PHYS_PAGES") * os.sysconf("SC_PAGE_SIZE"))
    with suppress(OSError, ValueError):
        limits.append(1024 * _figure(Path("/proc/meminfo"), "MemAvailable"))
    for limit, statistics, used in _CONTAINERS:
        with suppress(OSError, ValueError):
            limits.append(int((_CGROUP / limit).read_text()) - _figure(_CGROUP / statistics, used))
    return min(limits)


def _figure(file: Path, name: str) -> int:
    (found,) = re.findall(rf"^{name}:? +(\d+)", file.read_text(), re.MULTILINE)
    return int(found)
