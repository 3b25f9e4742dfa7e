"""A close look at one slip that no case and no shared hunt has caught."""

from collections.abc import Collection, Iterator, Mapping, Sequence
from functools import cached_property
from itertools import islice
from math import inf

from engines.chance import Stream
from engines.native.slips import Leads
from engines.play import replays
from engines.play.loop import play_on, taking
from engines.readings.following import follow, fork
from engines.reference import Reference
from engines.steps import Move, State, Step, Told
from properties.auditing import drafts, hunts
from properties.auditing.catching import Catcher, Suspect
from properties.auditing.differences import Slipped, amount_told, parting_of
from properties.auditing.harmless import METHODS, Harmless
from properties.auditing.verdicts import Judgement
from properties.equivalence.identity import are_identical
from properties.hunts import scripts
from rulespec import InputError, Spec, ir
from rulespec.slips.slip import SIGHT_KINDS, Slip

# In steps of the reference engine.
_OWN_PLAYS, _FURTHER, _SHORTENING, _SEARCHED_FOR_FULLER = 1200, 8, 150, 6000
_PLAYS_EXAMINED, _PLAYS_EXAMINED_FOR_SIGHT = 2, 6


class _Count:
    """The rules as written, at one number of players."""

    def __init__(self, spec: Spec, game: ir.Game, failing: Collection[ir.Check], seed: int) -> None:
        self.game, self._spec, self._seed = game, spec, seed
        self._engine = Reference(game)
        self._catcher = Catcher(spec, game, failing, seed, lambda: self._plays)

    @cached_property
    def harmless(self) -> Harmless:
        return Harmless(self._spec, self.game)

    @cached_property
    def _plays(self) -> list[list[Step]]:
        """For a slip that the shared library does not hold."""
        plays: list[list[Step]] = []
        while sum(map(len, plays)) < _OWN_PLAYS:
            played = hunts.played(self._engine, self._seed, len(plays))
            plays.append([*islice(played, _OWN_PLAYS // 2)])
        return plays

    def parting_plays(self, pair: Slipped, leads: Leads | None) -> Iterator[list[Step]]:
        """Plays as written, each as far as its first difference."""
        led = (
            [*islice(hunts.played(pair.engines[0], self._seed, n.game), n.step + 1 + _FURTHER)]
            for n in (leads.partings if leads else ())
        )
        for play in led if leads else self._plays:
            if (at := follow(pair, play).differs_at) is not None:
                yield play[: at + 1]

    def _onward(self, engine: Reference, steps: Sequence[Step]) -> list[Step]:
        stream = Stream(self._seed, len(steps))

        def choose(state: State, seat: int, moves: list[Move]) -> Move:
            return moves[stream.below(len(moves))]

        rest = play_on(engine, steps, taking(engine, choose, stream.chance))
        return [*steps, *islice(rest, _FURTHER)]

    def caught(
        self, slip: Slip, slipped: Spec, pair: Slipped, plays: list[list[Step]], leads: Leads | None
    ) -> Judgement | None:
        engine, suspects = Reference(slipped.game(self.game.configuration)), []
        for parted in filter(None, (fork(pair, each) for each in plays)):
            theirs = parted.plays[1]
            steps = [*islice(scripts.follow(engine, scripts.script_of(theirs)), len(theirs))]
            is_of_sight = slip.kind in SIGHT_KINDS or parted.difference.kind == "told"
            suspects.append(Suspect(self._onward(engine, steps), parted.shared, is_of_sight))
        found = self._catcher.caught(slipped, suspects, leads, only_shows=slip.kind in SIGHT_KINDS)
        if not found and slip.kind == "reveal" and (fuller := self._fuller(slip, engine, suspects)):
            return self._catcher.caught(slipped, fuller, leads, only_shows=True)
        return found

    def _fuller(self, slip: Slip, engine: Reference, tried: Sequence[Suspect]) -> list[Suspect]:
        """Where it shows most, since at first a hand may hold only the card that is played."""

        def amount(step: Step) -> int:
            told = (n for n in step.events if isinstance(n, Told) and n.span == slip.span)
            return max(map(amount_told, told), default=0)

        least = max((amount(each.steps[each.first]) for each in tried), default=0)
        found: list[Suspect] = []
        spent = number = 0
        while spent < _SEARCHED_FOR_FULLER and len(found) < _PLAYS_EXAMINED:
            play = [*hunts.played(engine, self._seed, number)]
            spent, number = spent + len(play), number + 1
            amounts = [*map(amount, play)]
            if (most := max(amounts)) > least:
                at = amounts.index(most)
                found.append(Suspect(play[: at + 1], at, True))
        return found

    def missed(self, slipped: Spec, pair: Slipped, play: list[Step]) -> Judgement:
        parted = fork(pair, _shortened(pair, play))
        assert parted
        saved = replays.record_fork(self._spec, pair.games, parted.plays, parted.shared)
        onward = self._onward(pair.engines[0], parted.plays[0])
        draft = drafts.draft((self._spec, slipped), pair, onward, max(1, parted.shared))
        return Judgement("missed", None, self.game.players, saved, parting_of(parted), draft=draft)


def _shortened(pair: Slipped, play: list[Step]) -> list[Step]:
    spent, script = 0, scripts.script_of(play)
    for start, length in scripts.stretches(lambda: len(script), len(play) // 2):  # noqa: B023
        if spent >= _SHORTENING:
            break
        rest = scripts.follow(pair.engines[0], script[start + length :], play[: start + 1])
        spent += len(shorter := [*islice(rest, len(play) - 1)])
        if (at := follow(pair, shorter).differs_at) is not None:
            play = shorter[: at + 1]
            script = scripts.script_of(play)
    return play


class Examiner:
    """`games` are the rules as written, at each number of players."""

    def __init__(
        self, spec: Spec, games: Sequence[ir.Game], failing: Collection[ir.Check], seed: int
    ) -> None:
        self._spec = spec
        self._counts = {each.players: _Count(spec, each, failing, seed) for each in games}

    def judgement(self, slip: Slip, leads: Mapping[int, Leads]) -> Judgement | None:
        """`leads` are by the number of players. None if it does not compile, and so is no slip."""
        try:
            return self._judged(slip, slip.made_in(self._spec), leads)
        except InputError as problem:
            if any(each.code == "replay" for each in problem.diagnostics):
                raise
            return None

    def _judged(self, slip: Slip, slipped: Spec, leads: Mapping[int, Leads]) -> Judgement:
        def earliest(players: int) -> float:
            own = leads.get(players)
            return own.partings[0].step if own and own.partings else inf

        most = _PLAYS_EXAMINED_FOR_SIGHT if slip.kind in SIGHT_KINDS else _PLAYS_EXAMINED
        games = sum(each.games for each in leads.values())
        missed: list[tuple[_Count, Slipped, list[Step]]] = []
        methods: list[str | None] = []
        for players in sorted(self._counts, key=earliest):
            count, own = self._counts[players], leads.get(players)
            # The shared hunts have tried every count, though not for secrets. So a reveal is tried
            # at the most too, as is a slip that they do not hold.
            wants_most = slip.kind == "reveal" or not (own or slip.kind in SIGHT_KINDS)
            is_enough = missed and not (wants_most and players == max(self._counts))
            if is_enough or (own and None in methods and not own.partings):
                continue
            pair = Slipped(count.game, slipped.game(count.game.configuration))
            if are_identical(*pair.games):
                methods.append("identical")
                continue
            plays = [*islice(count.parting_plays(pair, own), most)]
            if not (plays or missed or None in methods):
                method, play = count.harmless.proof(pair)
                methods.append(method)
                plays += filter(None, [play])
                if method:
                    continue
            if (plays or not own) and (caught := count.caught(slip, slipped, pair, plays, own)):
                return caught
            missed += [(count, pair, min(plays, key=len))] if plays else []
        if missed:
            count, pair, play = min(missed, key=lambda each: len(each[2]))
            parted = sum(each.parted for each in leads.values())
            return count.missed(slipped, pair, play)._replace(
                share=parted / games if games else None
            )
        if None in methods:
            return Judgement("open", games=games)
        return Judgement("harmless", method=max(filter(None, methods), key=METHODS.index))
