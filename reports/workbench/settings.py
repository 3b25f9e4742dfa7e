"""The form in which the players and the rules are chosen."""

from collections.abc import Iterator
from pathlib import Path

from engines.agents.base import Agent
from engines.agents.best import BestAgent
from engines.agents.registry import AGENTS
from engines.simulation.hotseat import HUMAN, seat_players
from reports.output.documents import Json
from reports.stories.words import Words, capitalised
from reports.workbench.folder import Folder
from reports.workbench.messages import Message, field, items, texts
from reports.workbench.session import Session
from rulespec import Configuration, ir
from rulespec.configuration import Choice
from rulespec.diagnostics import Span, error


def _objection(agent: Agent, game: ir.Game) -> str | None:
    """Whether `best` can play is known only once it has tried to solve the game."""
    return None if isinstance(agent, BestAgent) else agent.objection(game)


def seated(game: ir.Game, given: str | None) -> list[str]:
    """The name of each seat's player, as the form has it. One that cannot play is refused now."""
    names = []
    for agent in seat_players(game, given):
        if agent and (cause := _objection(agent, game)):
            raise error(
                "flag", Span(f"--agents {agent}"), cause, "choose another, such as `trained`"
            )
        is_plain = agent and agent == type(agent)()
        names.append(
            agent.name if agent and is_plain else str(agent or HUMAN).removeprefix("random+")
        )
    return names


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
    able = (name for name, agent in kinds.items() if not _objection(agent, game))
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


def _in_force(game: ir.Game) -> dict[str, str]:
    options = {each.name: each.type.family.label(each.value) for each in game.options}
    return options | {each.name: each.readings[each.chosen].name for each in game.ambiguities}


def configuration_of(message: Message, folder: Folder, now: Configuration) -> Configuration:
    """The page sends only the readings and options that were changed.

    An earlier choice stays, unless the variants now make one of their own.
    """
    spec, players = folder.spec, field(message, "players", int)
    variants = [folder.variant(each, "--with") for each in items(message, "variants", str)]
    counts = spec.player_counts(Configuration(variants=variants))
    players = min(max(players, counts[0]), counts[-1])
    plain = _in_force(spec.game())
    usual = _in_force(spec.game(Configuration(players=players, variants=variants)))

    def chosen(key: str, earlier: tuple[Choice, ...]) -> dict[str, str]:
        kept = {n.name: n.value for n in earlier if plain.get(n.name) in (None, usual.get(n.name))}
        every = (kept | texts(message, key)).items()
        return {name: value for name, value in every if usual.get(name, value) != value}

    readings, options = chosen("readings", now.readings), chosen("options", now.options)
    return Configuration(players=players, variants=variants, readings=readings, options=options)
