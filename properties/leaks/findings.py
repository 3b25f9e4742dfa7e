"""Two plays that show a leak, as a finding: judged, worded and shortened."""

from bisect import bisect
from collections.abc import Iterator, Sequence
from functools import partial
from itertools import islice

from engines import causes
from engines.facts import Shown
from engines.steps import Breach, Step
from properties.checker import Checker
from properties.hunts.scripts import follow, script_of, stretches
from properties.kernel.leaks.observations import Observer, Plays
from properties.leaks.differences import difference, diverging_branch
from properties.verdicts import Finding
from rulespec import ir

_STEPS_TO_SHRINK = 5000


def finding_of(checker: Checker, observer: Observer, plays: Plays, seat: int) -> Finding:
    """If a `known` expects the state that either play leaks from, that play comes first."""
    game, (one, other) = checker.game, map(tuple, plays)
    unworded = Breach(ir.NO_LEAK, game.phases[0].span, causes.IsFalse())
    if not checker.excuse(Finding(one, unworded)) and checker.excuse(Finding(other, unworded)):
        one, other = other, one
    channel, span = difference(observer, one[-1], other[-1], seat)
    site = diverging_branch(game, one[-1], other[-1])
    branch = (site.name, site.span.line) if site and site.span.line != span.line else None
    cause = causes.Leak(Shown.one(game.seats, seat), channel, branch)
    return Finding(one, Breach(ir.NO_LEAK, span, cause), other, seat)


def replayed(checker: Checker, plays: Plays, seat: int) -> Finding | None:
    """The leak, if the engine that runs every check meets it too."""
    observer = Observer(checker.engine)
    again = (islice(follow(checker.engine, script_of(play)), len(play)) for play in plays)
    leak = observer.first_leak(again, seat)
    return finding_of(checker, observer, leak, seat) if leak else None


def shortened(checker: Checker, observer: Observer, plays: Plays, seat: int) -> Plays:
    """Leaves steps out while the plays still leak.

    First go the same stretches of both, long ones first, and then silent steps of either.
    """
    spent = 0

    def is_excused(leak: Plays) -> bool:
        return bool(checker.excuse(finding_of(checker, observer, leak, seat)))

    def noticed(play: Sequence[Step]) -> list[int]:
        return [n for n, step in enumerate(play) if not observer.is_silent(step, seat)]

    def played(play: Sequence[Step], kept: int, resumed: int) -> Iterator[Step]:
        nonlocal spent
        steps = follow(observer.engine, script_of(play[resumed:]), play[:kept])
        for step in islice(steps, kept, len(play) - (resumed > kept)):
            spent += 1
            yield step

    def without(cuts: Sequence[tuple[int, int]]) -> Plays:
        """Each play loses the steps from the first number of its cut up to the second."""
        rests = (played(play, *cut) for play, cut in zip(plays, cuts, strict=True))
        if not (leak := observer.first_leak(rests, seat)):
            return plays
        one, other = ([*plays[n][: cuts[n][0]], *leak[n]] for n in range(2))
        return (one, other) if is_excused((one, other)) == was_excused else plays

    def size() -> int:
        return len(noticed(plays[0])) - 1

    def size_of(side: int) -> int:
        return len(plays[side]) - 1

    was_excused = is_excused(plays)
    for start, length in stretches(size, (size() + 1) // 2, lambda: checker.has_time):
        if spent >= _STEPS_TO_SHRINK:
            break
        plays = without([(at[start] + 1, at[start + length] + 1) for at in map(noticed, plays)])
    for side in range(2) if observer.game.has_unseen_actions else ():
        for start, length in stretches(partial(size_of, side), len(plays[side]) // 2):
            if spent >= _STEPS_TO_SHRINK or not checker.has_time:
                break
            ours, theirs = noticed(plays[side]), noticed(plays[1 - side])
            before = bisect(ours, start)
            if before < len(ours) and ours[before] > start + length:
                kept = theirs[before - 1] + 1
                cuts = [(start + 1, start + 1 + length), (kept, kept)]
                plays = without(cuts[::-1] if side else cuts)
    return plays
