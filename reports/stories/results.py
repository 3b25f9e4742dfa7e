"""How a game came out, in words."""

from collections.abc import Sequence

from engines.standings import Standings
from engines.steps import Step, Told
from reports.stories.scores import lowest_wins, spoken_sign
from reports.stories.words import Words
from rulespec import ir


def result_lines(words: Words, step: Step) -> list[str]:
    """Who has won, if this step ends the game."""
    rows = [e.values for e in step.events if isinstance(e, Told) and e.channel == "ranking"]
    if not rows:
        return []
    standings = Standings(words.game, rows)
    told = (tell(words, standings) for tell in (_verdict, _sides, _scores))
    return [words.sentences(*told)]


def side_name(words: Words, side: int) -> str:
    assert words.game.sides
    family = words.game.sides.of.family
    name = words.value(family, side)
    return words.tr("{player}'s side", player=name) if family == words.game.seats else name


def _verdict(words: Words, standings: Standings) -> str:
    tr, winners = words.tr, [words.seat(seat) for seat in standings.winners]
    if not winners:
        return tr("The game ends, and everybody loses.")
    if words.game.is_cooperative and len(winners) > 1:
        return tr("The game ends, and everybody wins.")
    if len(winners) == 1:
        return tr("The game ends, and {player} wins.", player=winners[0])
    if max(standings.wins) == 1:
        return tr("The game ends, and {players} win together.", players=words.joined(winners))
    return tr("The game ends, and {players} share the win.", players=words.joined(winners))


def _sides(words: Words, standings: Standings) -> str:
    def roster(side: int) -> str:
        seats = [words.seat(seat) for seat, own in enumerate(standings.sides) if own == side]
        name = side_name(words, side)
        return words.tr("{thing} ({which})", thing=name, which=words.listed(seats))

    named = sorted(set(standings.sides) - {ir.NONE})
    if not named or words.game.is_cooperative:
        return ""
    return words.tr("Sides: {sides}.", sides=words.listed(map(roster, named)))


def _scores(words: Words, standings: Standings) -> str:
    tr, game, key = words.tr, words.game, words.game.ranking[0]
    # A key that can only be -1, 0 or 1 says no more than who won.
    if key.family != ir.NUMBER or -1 <= key.value.low <= key.value.high <= 1:
        return ""
    spoken = [spoken_sign(game) * score for score in standings.scores]
    if game.is_cooperative and len(set(spoken)) == 1:
        return tr("Score: {score}.", score=spoken[0])
    scores = words.listed(
        tr("{score} for {player}", player=words.seat(seat), score=score)
        for seat, score in enumerate(spoken)
    )
    if lowest_wins(game):
        return tr("Scores (lowest wins): {scores}.", scores=scores)
    return tr("Scores: {scores}.", scores=scores)


def standing_text(words: Words, row: Sequence[int]) -> str:
    """One seat's keys and side, who has won outright, and whether everybody loses."""
    game, own = words.game, Standings(words.game, [tuple(row)])
    keys = enumerate(zip(game.ranking, row, strict=False))
    parts = [words.value(key.family, spoken_sign(game, n) * value) for n, (key, value) in keys]
    parts += [side_name(words, side) for side in own.sides if side != ir.NONE]
    if own.named_winner != ir.NONE:
        parts.append(words.tr("{player} wins outright", player=words.seat(own.named_winner)))
    return words.listed(parts + [words.tr("everybody loses")] * own.all_lose)
