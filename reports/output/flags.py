"""Notes on flags that were given, and that change nothing."""

from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from typing import Any

import click

# In the other commands, checks or surveys run on this machine's cores whatever plays the games.
_ONLY_PLAYING = ("simulate", "sweep", "tournament", "balance", "study")


def idle_flags(
    command: str, given: Sequence[click.Parameter], values: Mapping[str, Any]
) -> Iterator[str]:
    """`given` has a flag once for each time that it was written."""
    for flag, times in Counter(given).items():
        is_switch = isinstance(flag, click.Option) and flag.is_flag and not flag.secondary_opts
        if times > 1 and not (flag.multiple or is_switch):
            names = " or ".join([flag.opts[0], *flag.secondary_opts])
            yield f"{names} is given {times} times, and only the last counts."
    if command in _ONLY_PLAYING and values["jobs"]:
        if values["scheduler"]:
            yield "--jobs is not used, since the cluster's workers play the games."
        elif values.get("engine") == "reference" and values["jobs"] > 1:
            yield "--jobs is not used, since the reference engine plays on one core."
    if values.get("edition") == "players" and values.get("effort"):
        yield "--effort is not used, since the players' edition has no frequencies."
    if values.get("step") and values["as_json"]:
        yield "--step is not used, since --json prints the whole play."
