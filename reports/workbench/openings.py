"""What there is to open: saved plays, witnesses, positions, cases and the FAQ's examples."""

from collections.abc import Callable, Iterator
from contextlib import suppress
from functools import partial
from pathlib import Path
from typing import NamedTuple

from engines.chance import Stream
from engines.play import replay_files
from engines.play.replay_files import Replay
from engines.reference import Reference
from properties.cases import run_case
from reports.languages.translator import Translator
from reports.stories.words import Words
from reports.workbench.folder import Folder
from reports.workbench.lines import Line, begun
from rulespec import Configuration, InputError, Spec, ir, load
from rulespec.spec import Heading

# Enough to meet most situations, while somebody waits.
_FAQ_GAMES = 300


class Offer(NamedTuple):
    text: str
    saved: Callable[[], Replay]


def offers(words: Words, folder: Folder, seed: int) -> dict[str, list[Offer]]:
    """By the title of each group."""
    tr, game, spec = words.tr, words.game, folder.spec
    rules = game.configuration

    def position(name: str) -> Replay:
        own = spec.game(rules)
        return begun(spec, own, seed, next(n for n in own.positions if n.name == name)).saved()

    positions = spec.game(rules).positions
    return {
        tr("Counterexamples and saved plays"): [*_files(folder)],
        tr("Witnesses"): [
            Offer(str(each.check), partial(replay_files.as_saved, Path(each.path)))
            for each in game.witnesses
        ],
        tr("Positions"): [
            Offer(words.text(each.text) or each.name, partial(position, each.name))
            for each in positions
        ],
        tr("Cases"): [
            Offer(words.text(each.text) or each.name, partial(_case, spec, each, rules, seed))
            for each in spec.cases(rules)
        ],
    }


def _files(folder: Folder) -> Iterator[Offer]:
    """Those of this game, wherever it lay when they were saved."""
    for name, path in folder.replays().items():
        with suppress(InputError):
            saved = replay_files.as_saved(path)
            game = str(saved.get("game")).replace("\\", "/").rpartition("/")[2]
            if game in (folder.spec.name, folder.spec.path.name):
                text = f"{saved['check']} · {name}" if saved.get("check") else name
                yield Offer(text, partial(replay_files.as_saved, path))


def _case(spec: Spec, heading: Heading, rules: Configuration, seed: int) -> Replay:
    """To the end of its script, or to where it fails. It is written for the default rules."""
    game, case = spec.case(heading, Configuration(variants=_needed(spec, heading, rules)))
    steps = run_case(Reference(game), case, sample=Stream(seed).chance).steps
    return (Line(spec, game, steps, case) if steps else begun(spec, game, seed, case)).saved()


def _needed(spec: Spec, heading: Heading, rules: Configuration) -> tuple[str, ...]:
    return () if heading in spec.cases() else rules.variants


def faq_offers(name: str, rules: Configuration, tr: Translator) -> list[Offer]:
    """This takes a while, so it works on a spec of its own. The cases are offered already."""
    from reports.faqs.answers import sections
    from variants.faqs.gathering import faq

    found = faq(spec := load(name), rules, games=_FAQ_GAMES, jobs=1)
    offered = []
    for answer in (each for _, own in sections(found, tr) for each in own):
        entry = answer.entry
        if (
            entry.steps
            and not isinstance(entry.subject, ir.Case)
            and entry.steps[0].kind == "start"
        ):
            offered.append(Offer(answer.question, Line(spec, entry.game, entry.steps).saved))
    return offered
