"""How often something comes up, as a player would say it."""

from collections.abc import Sequence

from reports.stories.words import Words
from variants.faqs.entries import Frequency


def share_text(words: Words, hits: int, games: int) -> str:
    tr, share = words.tr, hits / games
    if not hits:
        return tr.plural("none of {count} game", "none of {count} games", games)
    if share > 0.95:
        return tr("every game") if hits == games else tr("nearly every game")
    if share > 0.55:
        return tr("about {count} games in 10", count=min(round(10 * share), 9))
    return tr("about 1 game in {count}", count=f"{_rounded(1 / share):,}")


def _rounded(number: float) -> int:
    """Rare events are counted too roughly for a second figure to mean much."""
    unit = 1 if number < 12 else 5 if number < 50 else 10 ** (len(str(int(number))) - 1)
    return round(number / unit) * int(unit)


def table_text(words: Words, players: int, agents: Sequence[str]) -> str:
    """Who played, such as "3 players moving at random"."""
    tr = words.tr
    seats = tr.plural("{count} player", "{count} players", players)
    styles = list(dict.fromkeys(_style(words, each) for each in agents))
    return tr("{players} {style}", players=seats, style=tr(" or ").join(styles))


def _style(words: Words, agent: str) -> str:
    kind, _, name = agent.partition("+")
    match kind.partition(":")[0]:
        case "random":
            style = words.tr("moving at random")
        case "trained":
            style = words.tr("trained to win")
        case "best":
            style = words.tr("playing perfectly")
        case _:
            style = words.tr("thinking ahead")
    for strategy in words.game.strategies:
        if strategy.name == name:
            return words.tr("{thing} ({which})", thing=style, which=words.text(strategy.text))
    return style


def frequency_text(words: Words, frequency: Frequency, agents: Sequence[str]) -> str:
    """That of trained players comes first, and stands alone if the other reads the same."""
    share = share_text(words, frequency.hits, frequency.games)
    table = table_text(words, frequency.players, frequency.agents or agents)
    if not (trained := frequency.trained):
        return words.tr("{share}, with {table}", share=share, table=table)
    text = frequency_text(words, trained, agents)
    if share_text(words, trained.hits, trained.games) == share or not frequency.hits:
        return text
    return words.tr("{frequency} ({share}, with {table})", frequency=text, share=share, table=table)
