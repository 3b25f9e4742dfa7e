"""How ties for the lead fall, and which are left."""

from collections import Counter
from collections.abc import Iterator

from engines.standings import Standings, side_number
from properties.facts.code import Writer, invariant, the
from properties.facts.kinds import Draft, Found, IdleKey, Line, TieBreak, Ties
from properties.facts.plays import FEWEST_GAMES, Plays, state_of
from rulespec import ir
from rulespec.syntax import nodes

# A key that fewer ties came to may only be unlucky.
_TIES_FOR_AN_IDLE_KEY = 30


def ties(plays: Plays, writer: Writer) -> Iterator[Draft]:
    game, games = plays.game, len(plays.finals)
    if game.players == 1 or game.is_cooperative or games < FEWEST_GAMES:
        return
    ranking = the(nodes.Ranking, plays.declarations)
    rivals = [_rivals_by_key(each) for each in plays.standings]
    level = Counter(key for each in rivals for key, count in enumerate(each) if count > 1)
    keys, last = ranking.keys if ranking else (), len(game.ranking) - 1
    breaks = tuple(
        TieBreak(*_spoken(key), level[n - 1], level[n - 1] - level[n])
        for n, key in enumerate(keys[1:], start=1)
    )
    if level[0] or breaks:
        shared = next((n for n, each in enumerate(rivals) if each[-1] > 1), None)
        subject = Ties(keys[0].value.span.text if keys else "", level[0], breaks, level[last])
        span = ranking.span if ranking else game.phases[0].span
        line = _one_winner(plays, writer, states=shared is None)
        against = None if shared is None else state_of(plays.finals[shared])
        yield Draft(Found(subject, span, "sampled", games, line), 50 if keys else 25, against)
    for n, each in enumerate(breaks, start=1):
        is_idle = all(counts[n] == counts[n - 1] for counts in rivals)
        if ranking and is_idle:
            idle, key = IdleKey(keys[n].value.span.text, each.came), keys[n].value.span
            found = Found(idle, key, "sampled", games, _idle(ranking, n, writer))
            yield Draft(found, 60, needs_proof=each.came < _TIES_FOR_AN_IDLE_KEY)


def _rivals_by_key(standings: Standings) -> list[int]:
    """How many sides are still level for the lead after each key."""
    game = standings.game
    if standings.all_lose or standings.named_winner != ir.NONE:
        return [1] * len(game.ranking)
    seats, found = [*range(game.players)], []
    for key, sign in enumerate(game.signs):
        best = max(sign * standings.rows[seat][key] for seat in seats)
        seats = [seat for seat in seats if sign * standings.rows[seat][key] == best]
        found.append(len({side_number(game, seat, standings.sides[seat]) for seat in seats}))
    return found


def _spoken(key: nodes.Key) -> tuple[str, bool]:
    """`-cards[p]` reads as the lowest `cards[p]`."""
    if isinstance(key.value, nodes.Unary) and key.value.op == "-":
        return key.value.operand.span.text, key.end != "lowest"
    return key.value.span.text, key.end == "lowest"


def _one_winner(plays: Plays, writer: Writer, *, states: bool) -> Line:
    winners = f"count(wins({writer.seat}) for {writer.seat} in Player)"
    if side := the(nodes.Side, plays.declarations):
        p = side.player.name
        winners = f"distinct({side.value.span.text} for {p} in Player if wins({p}))"
    return invariant("no_shared_win", f"phase == over implies {winners} <= 1", states=states)


def _idle(ranking: nodes.Ranking, key: int, writer: Writer) -> Line:
    p, q = ranking.player.name, writer.rival

    def level(keys: int) -> str:
        by = ", ".join(each.value.span.text for each in ranking.keys[:keys])
        return f"tied({q}, {p} for {p} in Player by {by})"

    test = f"all({level(key)} == {level(key + 1)} for {q} in Player if wins({q}))"
    return invariant(f"key_{key + 1}_is_idle", f"phase == over implies {test}", states=True)
