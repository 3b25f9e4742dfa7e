"""The form in which the players and the rules are chosen."""

from collections.abc import Iterator
from pathlib import Path

from engines.agents.base import Agent
from engines.agents.registry import AGENTS
from engines.simulation.hotseat import HUMAN
from reports.output.documents import Json
from reports.stories.words import Words, capitalised
from reports.workbench.folder import Folder
from reports.workbench.messages import Message, field, items, texts
from reports.workbench.session import Session
from rulespec import Configuration, ir
from rulespec.configuration import Choice


def _agents(words: Words, session: Session) -> Iterator[tuple[str, str]]:
    tr, game = words.tr, words.game
    names = {
        HUMAN: tr("A person"),
        "random": tr("Random player"),
        "search": tr("Searching player"),
        "trained": tr("Trained player"),
        "best": tr("Perfect player (small games only)"),
    }
    kinds: dict[str, Agent] = {name: kind() for name, kind in AGENTS.items()}
    able = (name for name, agent in kinds.items() if not agent.objection(game))
    strategies = {each.name: words.text(each.text) or each.name for each in game.strategies}
    for name in dict.fromkeys([HUMAN, *able, *strategies, *session.players]):
        own = tr("Strategy: {name}", name=strategies[name]) if name in strategies else name
        yield names.get(name, own), name


def agent_names(words: Words, session: Session) -> list[str]:
    """Who sits at each seat."""
    names = {name: text for text, name in _agents(words, session)}
    return [names[each] for each in session.players]


def settings(words: Words, folder: Folder, session: Session) -> Json:
    game, spec = words.game, folder.spec
    chosen = game.configuration.variants
    variants = {each.name: words.text(each.text) or each.name for each in spec.variants}
    variants |= {n: Path(n).name for n in (*folder.variant_files, *chosen) if n not in variants}
    usable = Configuration(variants=[each for each in chosen if each in variants])
    counts = spec.player_counts(usable if spec is session.line.spec else Configuration())
    return {
        "counts": [*counts],
        "players": game.players,
        "seats": [capitalised(words.seat(seat)) for seat in range(max(counts[-1], game.players))],
        "agents": [*_agents(words, session)],
        "seated": session.players,
        "variants": [(text, name, name in chosen) for name, text in variants.items()],
        "readings": [
            {
                "name": each.name,
                "text": words.text(each.question),
                "options": [(words.reading(each, n), n.name) for n in each.readings],
                "value": each.readings[each.chosen].name,
            }
            for each in game.ambiguities
        ],
        "options": [_option(words, each) for each in game.options],
    }


def _option(words: Words, option: ir.Option) -> Json:
    family, values = option.type.family, option.type.values
    return {
        "name": option.name,
        "text": capitalised(words.name("option", option.name)),
        "options": [(words.value(family, n), family.label(n)) for n in values if family.labels],
        "range": (option.type.low, option.type.high),
        "value": family.label(option.value),
    }


def configuration_of(message: Message, folder: Folder, now: Configuration) -> Configuration:
    """The page sends only the readings and options that were changed, so a variant's own stand."""
    variants = [folder.variant(each, "--with") for each in items(message, "variants", str)]
    players = field(message, "players", int)
    counts = folder.spec.player_counts(base := Configuration(variants=variants))
    game = folder.spec.game(base)
    declared = {each.name for each in game.options} | {each.name for each in game.ambiguities}

    def chosen(key: str, earlier: tuple[Choice, ...]) -> dict[str, str]:
        every = {each.name: each.value for each in earlier} | texts(message, key)
        return {name: value for name, value in every.items() if name in declared}

    return Configuration(
        players=min(max(players, counts[0]), counts[-1]),
        variants=variants,
        readings=chosen("readings", now.readings),
        options=chosen("options", now.options),
    )
