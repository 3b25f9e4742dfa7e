"""Stored replays of a shipped game whose rules have since been corrected.

Only what a user opens is migrated. A witness or a counterexample must fit the rules as they are.
"""

from contextlib import suppress

from engines.play import replays
from engines.play.replay_files import Replay
from rulespec import InputError, Spec, catalogue, load

# A file of variants, beside the spec, that brings back the rules that were released before.
_EARLIER = "earlier.rules"


def migrated(saved: Replay, spec: Spec | None = None) -> Replay:
    """The replay under its game's earlier rules if it fits only those, and otherwise as it is."""
    name, variants = spec.name if spec else str(saved.get("game")), saved.get("with") or []
    path = catalogue.shipped().get(name)
    if path and path.with_name(_EARLIER).is_file() and isinstance(variants, list):
        spec = spec or load(name)
        for each in (saved, saved | {"with": [*variants, str(path.with_name(_EARLIER))]}):
            with suppress(InputError):
                replays.replay(each, spec=spec)
                return each
    return saved
