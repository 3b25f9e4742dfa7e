"""Two plays that show a leak, as a finding: judged, worded and shortened."""

from collections.abc import Iterator, Sequence
from itertools import islice

from engines import causes
from engines.facts import Shown
from engines.steps import Breach, Step
from properties.checker import Checker
from properties.hunts.scripts import follow, script_of, stretches
from properties.leaks.differences import difference, diverging_branch
from properties.leaks.observations import Observer
from properties.verdicts import Finding
from rulespec import ir

Pairs = Sequence[tuple[Step, Step]]

_STEPS_TO_SHRINK = 2500


def finding_of(checker: Checker, observer: Observer, pairs: Pairs, seat: int) -> Finding:
    """If a `known` expects the state that either play leaks from, that play comes first."""
    game, (one, other) = checker.game, zip(*pairs, strict=True)
    unworded = Breach(ir.NO_LEAK, game.phases[0].span, causes.IsFalse())
    if not checker.excuse(Finding(one, unworded)) and checker.excuse(Finding(other, unworded)):
        one, other = other, one
    channel, span = difference(observer, one[-1], other[-1], seat)
    site = diverging_branch(game, one[-1], other[-1])
    branch = (site.name, site.span.line) if site and site.span.line != span.line else None
    cause = causes.Leak(Shown.one(game.seats, seat), channel, branch)
    return Finding(one, Breach(ir.NO_LEAK, span, cause), other, seat)


def replayed(checker: Checker, pairs: Pairs, seat: int) -> Finding | None:
    """The leak, if the engine that runs every check meets it too."""
    observer = Observer(checker.engine)
    one, other = (follow(checker.engine, script_of(play)) for play in zip(*pairs, strict=True))
    again = observer.first_leak(islice(zip(one, other, strict=False), len(pairs)), seat)
    return finding_of(checker, observer, again, seat) if again else None


def shortened(checker: Checker, observer: Observer, pairs: Pairs, seat: int) -> Pairs:
    """Leaves the same stretches out of both plays, long ones first, while they still leak."""
    spent = 0

    def is_excused(leak: Pairs) -> bool:
        return bool(checker.excuse(finding_of(checker, observer, leak, seat)))

    def played(start: int, length: int) -> Iterator[tuple[Step, Step]]:
        nonlocal spent
        one, other = (
            follow(observer.engine, script_of(play)[start + length :], play[: start + 1])
            for play in zip(*pairs, strict=True)
        )
        for pair in islice(zip(one, other, strict=False), start + 1, len(pairs) - 1):
            spent += 1
            yield pair

    def size() -> int:
        return len(pairs) - 1

    was_excused = is_excused(pairs)
    for start, length in stretches(size, len(pairs) // 2, lambda: checker.has_time):
        if spent >= _STEPS_TO_SHRINK:
            break
        if rest := observer.first_leak(played(start, length), seat):
            shorter = [*pairs[: start + 1], *rest]
            pairs = shorter if is_excused(shorter) == was_excused else pairs
    return pairs
