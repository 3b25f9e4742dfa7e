"""Steps and refused moves as the sentences of a FAQ's example."""

from collections.abc import Callable, Collection, Sequence

from engines.facts import Shown
from engines.steps import Step, Told, action_of, argument_values
from properties.refusals import Barred
from reports.stories.plays import step_summary
from reports.stories.words import Words, capitalised
from rulespec.diagnostics import Span

_MOST_CHANGES = 3
_MOST_LINES = 6
_MOST_REFUSALS = 3


def narrated(words: Words, step: Step) -> list[str]:
    """The step's narration, with its move where that does not tell it. May be empty."""
    lines = [words.sentence(line) for line in step_summary(words, step).narration]
    if step.actor is None:
        return lines
    player = capitalised(words.seat(step.actor))
    if step.move is None:
        return [words.tr("{player} cannot move.", player=player), *lines]
    said = [each.shown for each in step.narration]
    named = {words.shown(part) for each in said for part in each}
    arguments = _arguments(words, step)
    untold = [(shown, secret) for shown, secret in arguments if shown not in named]
    leads = bool(said) and said[0][:1] == (Shown(words.game.seats, "value", (step.actor,)),)
    if not (leads or (arguments and not untold)):
        move = words.move(step.before, step.move)
        return [words.tr("{player} chooses to {move}.", player=player, move=move), *lines]
    everyone = (1 << words.game.players) - 1
    told = (e for e in step.events if isinstance(e, Told) and e.channel != "ranking")
    revealed = {words.shown(e.shown[0]) for e in told if e.audience == everyone}
    if any(secret and shown not in revealed for shown, secret in untold):
        secrets = words.tr("; ").join(shown for shown, secret in arguments if secret)
        aside = words.tr("(In secret: {choice}.)", choice=secrets)
        lines[0] = words.sentences(lines[0], aside)
    return lines


def _arguments(words: Words, step: Step) -> list[tuple[str, bool]]:
    assert step.move
    values = argument_values(action_of(words.game, step.before, step.move), step.move)
    return [
        (words.shown(Shown(p.type.family, "counts" if p.handful else "value", each)), p.secret)
        for p, each in values
    ]


def changed(words: Words, step: Step) -> list[str]:
    return [words.sentence(line) for line in step_summary(words, step).details]


def step_text(words: Words, step: Step, own: Collection[Span]) -> str:
    """Of many lines, those that an `own` `say` gives are kept, and then the first of each other.

    Where the spec narrates nothing of a step, what changed stands in.
    """
    lines, narration = narrated(words, step), step_summary(words, step).narration
    if not narration:
        return words.sentences(*lines, *changed(words, step)[:_MOST_CHANGES])
    spans: list[Span | None] = [None] * (len(lines) - len(narration))
    spans += (each.span for each in step.narration)
    spans += [None] * (len(lines) - len(spans))
    return abridged(words, lines, lambda n: 2 if spans[n] in own else spans[n] not in spans[:n])


def abridged(words: Words, lines: Sequence[str], merit: Callable[[int], int]) -> str:
    """Of many lines: the first, the last, and those whose numbers have most `merit`."""

    def interest(n: int) -> tuple[bool, int]:
        return n in (0, len(lines) - 1), merit(n)

    most = len(lines) if len(lines) <= _MOST_LINES + 2 else _MOST_LINES
    chosen = sorted(sorted(range(len(lines)), key=interest, reverse=True)[:most])
    gaps = (n for n in chosen if n and n - 1 not in chosen)
    marked = {n: words.sentences(words.tr("…"), lines[n]) for n in gaps}
    return words.sentences(*(marked.get(n, lines[n]) for n in chosen))


def attempt_text(words: Words, barred: Barred) -> str:
    text = words.tr(
        "{player} may not {move}: {reason}",
        player=words.seat(barred.seat),
        move=words.move(barred.state, barred.move),
        reason=words.refusal(barred.refusal),
    )
    return words.sentence(text)


def worth_telling(refused: Sequence[Barred]) -> list[Barred]:
    """The first few for which the spec gives a reason, one for each reason."""
    by_reason = {each.refusal.reason: each for each in reversed(refused) if each.is_worded}
    return [each for each in refused if each in by_reason.values()][:_MOST_REFUSALS]
