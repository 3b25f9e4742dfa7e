"""Where two readings part, told as a story with both continuations."""

from reports.languages.translator import Translator
from reports.output.tables import paragraph
from reports.stories.plays import numbered, story
from reports.stories.words import Words, capitalised
from variants.readings.divergence import Divergence

_STEPS_BEFORE, _STEPS_AFTER = 1, 2
_INDENT = "   "


def divergence_text(
    divergence: Divergence, names: tuple[str, str], tr: Translator | None = None
) -> str:
    """`names` are those of the two readings."""
    tr = tr or Translator()
    words = [Words(game, tr) for game in divergence.games]
    shared = divergence.plays[0][: divergence.shared]
    lines = [_INDENT + line for line in story(words[0], shared, last=_STEPS_BEFORE, cite=False)]
    parting = words[0].sentences(tr("Here they part."), difference_text(divergence, names, tr))
    lines.append(paragraph(parting, indent=_INDENT))
    for own, name, play in zip(words, names, divergence.plays, strict=True):
        steps = [step for step in play[divergence.shared :] if step.kind != "start"][:_STEPS_AFTER]
        told = story(
            own, steps, last=_STEPS_AFTER, first_number=len(numbered(shared)) + 1, cite=False
        )
        title = tr("Under {name}:", name=name)
        lines += [_INDENT + line for line in (title, *told)] if told else []
    return "\n".join(lines)


def difference_text(divergence: Divergence, names: tuple[str, str], tr: Translator) -> str:
    found = divergence.difference
    if found.kind == "moves":
        return _moves([Words(game, tr) for game in divergence.games], divergence, names)
    if found.kind == "loss":
        lost, other = names if found.sides[0] == "true" else names[::-1]
        return tr("Everybody loses under {one}, but not under {other}.", one=lost, other=other)
    subject = {
        "odds": tr("Chance gives"),
        "told": tr("What is shown of `{name}` is", name=found.subject),
        "view": tr("`{name}` is", name=found.subject),
        "ranking": tr("{name} is ranked by", name=found.subject),
        "side": tr("{name}'s side is", name=found.subject),
        "winner": tr("The outright winner is"),
        "fault": tr("There is"),
    }[found.kind]
    ours, theirs = (side if "," not in side else f"({side})" for side in found.sides)
    sides = {"ours": ours, "one": names[0], "theirs": theirs, "other": names[1]}
    return tr("{subject} {ours} under {one}, and {theirs} under {other}.", subject=subject, **sides)


def _moves(words: list[Words], divergence: Divergence, names: tuple[str, str]) -> str:
    tr, found = words[0].tr, divergence.difference
    ours, theirs = found.counts
    sentences = [
        tr.plural(
            "{player} has {count} legal move under {one}, and {theirs} under {other}.",
            "{player} has {count} legal moves under {one}, and {theirs} under {other}.",
            ours,
            player=capitalised(words[0].seat(found.actor)),
            one=names[0],
            theirs=theirs or tr("none"),
            other=names[1],
        )
    ]
    for own, name, play, move in zip(words, names, divergence.plays, found.only, strict=True):
        if move and ours and theirs:
            text = own.move(play[divergence.shared].before, move)
            sentences.append(tr("Only {name} allows: {move}.", name=name, move=text))
    return words[0].sentences(*sentences)
