"""Where two readings part, told as a story with both continuations."""

from engines.readings.differences import Difference
from reports.output.tables import paragraph
from reports.stories.plays import numbered, story
from reports.stories.words import Words, capitalised
from rulespec.plurals import counted
from variants.readings.divergence import Divergence

_STEPS_BEFORE, _STEPS_AFTER = 1, 2
_INDENT = "   "


def divergence_text(divergence: Divergence, names: tuple[str, str]) -> str:
    """`names` are those of the two readings."""
    words = [Words(game) for game in divergence.games]
    shared = divergence.plays[0][: divergence.shared]
    lines = [_INDENT + line for line in story(words[0], shared, last=_STEPS_BEFORE, cite=False)]
    lines.append(paragraph(f"Here they part. {_difference(divergence, names)}", indent=_INDENT))
    for own, name, play in zip(words, names, divergence.plays, strict=True):
        steps = [step for step in play[divergence.shared :] if step.kind != "start"][:_STEPS_AFTER]
        told = story(
            own, steps, last=_STEPS_AFTER, first_number=len(numbered(shared)) + 1, cite=False
        )
        lines += [_INDENT + line for line in (f"Under {name}:", *told)] if told else []
    return "\n".join(lines)


def _difference(divergence: Divergence, names: tuple[str, str]) -> str:
    found = divergence.difference
    if found.kind == "moves":
        return _moves(divergence, found, names)
    if found.kind == "loss":
        lost, other = names if found.sides[0] == "true" else names[::-1]
        return f"Everybody loses under {lost}, but not under {other}."
    subject = {
        "odds": "Chance gives",
        "told": f"What is shown of `{found.subject}` is",
        "view": f"`{found.subject}` is",
        "ranking": f"{found.subject} is ranked by",
        "side": f"{found.subject}'s side is",
        "winner": "The outright winner is",
        "fault": "There is",
    }[found.kind]
    ours, theirs = (side if "," not in side else f"({side})" for side in found.sides)
    return f"{subject} {ours} under {names[0]}, and {theirs} under {names[1]}."


def _moves(divergence: Divergence, found: Difference, names: tuple[str, str]) -> str:
    (ours, theirs), words = found.counts, [Words(game) for game in divergence.games]
    sentences = [
        f"{capitalised(words[0].seat(found.actor))} has {counted(ours, 'legal move')} under "
        f"{names[0]}, and {theirs or 'none'} under {names[1]}."
    ]
    for own, name, play, move in zip(words, names, divergence.plays, found.only, strict=True):
        if move and ours and theirs:
            before = play[divergence.shared].before
            sentences.append(f"Only {name} allows: {own.move(before, move)}.")
    return " ".join(sentences)
