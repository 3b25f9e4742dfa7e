"""Hunting for a slip's breaches in simulated games."""

from collections.abc import Collection, Iterator, Sequence
from itertools import islice
from typing import NamedTuple

from engines.agents.base import Seat
from engines.chance import Stream
from engines.native.codegen.unit import Unavailable
from engines.native.slips import AGENTS, LONGEST_PLAY, Lead, Leads, SlipHunt
from engines.play import replays
from engines.play.loop import play_out
from engines.reference import Reference
from engines.steps import Move, State, Step
from properties.auditing.tables import Tabling
from properties.auditing.verdicts import Judgement
from properties.checker import Checker
from properties.hunts import scripts
from properties.hunts.breaches import findings
from properties.termination.loops import Loops
from properties.verdicts import Finding
from rulespec import Configuration, Spec, ir
from rulespec.slips.slip import Slip
from rulespec.slips.switches import Switched

# How many steps each slip is tried in, times the cells of a state and the cost of a step besides.
_CELLS_TRIED, _STEP_CELLS = 8_000_000, 150


class Hunted(NamedTuple):
    """A slip that is caught has a `judgement`. Any other has `leads`, if it was hunted natively."""

    judgement: Judgement | None = None
    leads: Leads | None = None


def played(engine: Reference, seed: int, number: int, start: State | None = None) -> Iterator[Step]:
    """The game that a native hunt knows by this number."""
    game, agent = engine.game, AGENTS[number % 2]()
    policies = [agent.policy(Seat(game, seat, seed, number, [])) for seat in range(game.players)]

    def choose(state: State, seat: int, moves: list[Move]) -> Move:
        return policies[seat](state, moves)

    return islice(play_out(engine, choose, Stream(seed, number).chance, start=start), LONGEST_PLAY)


def unexcused(checker: Checker, steps: Sequence[Step]) -> Iterator[Finding]:
    """The violations in a play that no `known` expects, a loop included."""
    yield from (each for each in findings(checker, steps) if not checker.excuse(each))
    going = [each.after for each in steps if not each.ends_play]
    for check in checker.statuses if len(set(going)) < len(going) else ():
        if check.kind == "terminates":
            loops = Loops(checker, check)
            if (lasso := loops.judge(steps)) and not checker.excuse(lasso):
                yield lasso


def caught(spec: Spec, game: ir.Game, finding: Finding) -> Judgement:
    check, steps = finding.breach.check, finding.steps
    saved = replays.record(spec, game, steps, check=check, twin=finding.twin, loop=finding.loop)
    return Judgement("caught", check, game.players, saved)


class Hunt:
    """At one number of players. `failing` are the checks that the rules as written violate."""

    def __init__(
        self, spec: Spec, configuration: Configuration, slips: Sequence[Slip], seed: int
    ) -> None:
        self._spec, self._seed = spec, seed
        self._switched = switched = Switched(spec, configuration, slips)
        self._checker = Checker(switched.spec, switched.game, (), seed=seed)
        self._checker.engine = Reference(switched.game, expressions=Tabling(switched))
        self._tries = _CELLS_TRIED // (switched.game.cell_count + _STEP_CELLS)
        self.notices: list[str] = []
        self.failing: set[ir.Check] = set()
        self._breached: Collection[ir.Check] = ()
        self._native: SlipHunt | None = None
        try:
            self._native = SlipHunt(switched.game, switched.cell, seed, self.notices)
        except Unavailable as reason:
            self.notices.append(f"The slower reference engine is in use, because {reason}.")
            return
        self._breached = breaches = self._native.as_written(2 * self._tries)
        for lead in set(breaches.values()):
            steps = self._play(None, lead)
            self.failing.update(each.breach.check for each in unexcused(self._checker, steps))

    def _play(self, slip: Slip | None, lead: Lead) -> list[Step]:
        start = self._switched.state(slip, self._switched.game.initial)
        return [*islice(played(self._checker.engine, self._seed, lead.game, start), lead.step + 1)]

    def results(self) -> Iterator[tuple[Slip, Hunted]]:
        """One that a constant cuts off at this number of players has leads, of no games."""
        if not self._native:
            return
        switched = self._switched
        decisive = [each for each in switched.game.checks if each not in self._breached]
        excusable = {each.check for each in switched.game.knowns}
        leads = self._native.leads(switched.places, set(decisive) - excusable, self._tries)
        for slip, number in switched.numbers.items():
            own = leads.get(number, Leads(0, 0, (), {}))
            breaches = sorted(
                (c not in decisive, lead)
                for c, lead in own.breaches.items()
                if c not in self.failing
            )
            found = (self._confirmed(slip, lead) for lead in dict.fromkeys(n for _, n in breaches))
            yield slip, Hunted(next(filter(None, found), None), own)

    def _confirmed(self, slip: Slip, lead: Lead) -> Judgement | None:
        """On the reference engine, where the same moves and luck must not violate it as written."""
        checker, steps = self._checker, self._play(slip, lead)
        found = [n for n in unexcused(checker, steps) if n.breach.check not in self.failing]
        if found:
            again = [*islice(scripts.follow(checker.engine, scripts.script_of(steps)), len(steps))]
            anyway = {each.breach.check for each in unexcused(checker, again)}
            found = [each for each in found if each.breach.check not in anyway]
        return caught(self._spec, checker.game, found[0]) if found else None
