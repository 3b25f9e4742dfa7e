"""Playing many games to count how often each topic comes up, and to find short examples."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import cache, cached_property
from itertools import islice
from math import prod

import numpy as np
from numpy.typing import NDArray

from engines import causes
from engines.agents.base import Agent
from engines.reference import Reference
from engines.simulation.simulator import Ending, Simulator
from engines.steps import Breach, State, Step, action_of
from properties.lapses import Lapse, counts_over, explained, peeks, without_metrics
from properties.verdicts import Finding
from rulespec import ir
from variants.faqs.entries import Frequency
from variants.faqs.topics import Topic, topics
from variants.readings.skilled import MOST_MOVES
from variants.runs.plans import Plan
from variants.statistics.totals import Records, shortest

# The reference engine is slow, so it retells only the shortest games that hold an example.
_CANDIDATES = 3
_SAMPLE_STEPS = 2000
_SAMPLE_GAMES = 200
# To retell a move, each handful is tried. Above this many, one game takes seconds.
_MOST_HANDFULS = 5000
_AFTERMATH = 3
_MOSTLY = 0.6
_TRAINED_GAMES = 1000

Play = tuple[Step, ...]
# For each topic, whether it came up in each game.
Met = dict[Topic, NDArray[np.bool_]]


class Survey:
    """The same seed gives the same counts and examples, on any engine and any machine.

    A `trained` agent's games are only counted. They decide no question and give no example.
    """

    def __init__(self, game: ir.Game, plan: Plan, games: int, trained: Agent | None = None) -> None:
        self.game, self.games = game, games
        self.engine = Reference(game)
        self.topics = topics(game)
        watched = [each for each in self.topics if each.condition]
        names = [each.name if each.kind == "edge" else f"{n}" for n, each in enumerate(watched)]
        edges = (
            ir.Edge(name, "", each.condition, each.notes, each.span)
            for name, each in zip(names, watched, strict=True)
        )
        setup = replace(plan.setup(game), watch=True, audit=True)
        self._simulator = Simulator(
            replace(game, edges=tuple(edges)),
            setup,
            engine=plan.engine,
            jobs=plan.jobs,
            games=games,
        )
        self.notices = self._simulator.notices
        self._records = Records(tuple(self._simulator.batches(range(games))))
        self._breached, self._repeats, self._moves, endings = map(
            self._records.column, ("breached", "repeats", "moves", "endings")
        )
        # A question that faults is a lapse of the spec, and no flaw in the rules that players meet.
        self._breached[:, game.checks.index(ir.FAULTS)] = endings == Ending.FAULT
        self._met = self._topics_met(self._records)
        self._trained = trained and self._among(trained, plan)
        self._plays: dict[int, Play] = {}
        self.first_step = cache(self._first_step)

    def _topics_met(self, records: Records) -> Met:
        sites, held = records.column("sites"), records.column("edges")
        met = {each: np.asarray(sites[:, sorted(each.sites)].any(axis=1)) for each in self.topics}
        for column, each in enumerate(each for each in self.topics if each.condition):
            met[each] |= held[:, column]
        return met

    def _among(self, agent: Agent, plan: Plan) -> tuple[str, Met] | None:
        """In the games that it finishes, unless those are under half."""
        agents, limit = (agent,) * self.game.players, min(plan.max_moves, MOST_MOVES)
        setup = replace(self._simulator.setup, agents=agents, max_moves=limit)
        games = plan.games or _TRAINED_GAMES
        simulator = Simulator(self._simulator.game, setup, jobs=plan.jobs, games=games)
        records = Records(tuple(simulator.batches(range(games))))
        finished = records.column("endings") == Ending.FINISHED
        if 2 * finished.sum() < games:
            self.notices.append("Trained players seldom finish a game, so theirs are not counted.")
            return None
        return str(agent), {
            topic: met[finished] for topic, met in self._topics_met(records).items()
        }

    def lapses(self) -> Iterator[Lapse]:
        """Those of the strategies, and of the edges that the spec itself declares."""
        watched, setup = self._simulator.game, self._simulator.setup
        counts = counts_over(watched, setup, self._records.batches)
        declared = {e.name for e in self.game.edges} | {s.name for s in self.game.strategies}
        own = {key: count for key, count in without_metrics(counts).items() if key[1] in declared}
        yield from explained(watched, setup, own)
        yield from peeks(self.game, setup)

    def hits(self, *topics: Topic) -> int:
        """In how many games any of them came up."""
        return int(np.any([self._met[each] for each in topics], axis=0).sum())

    def often(self, *topics: Topic) -> Frequency:
        """That any of them comes up."""
        found = self.frequency(self.hits(*topics))
        if not self._trained:
            return found
        (agent, met), players = self._trained, self.game.players
        hits = np.any([met[each] for each in topics], axis=0)
        trained = Frequency(int(hits.sum()), hits.size, players, (agent,) * players)
        return found._replace(trained=trained)

    def frequency(self, hits: int) -> Frequency:
        agents = tuple(map(str, self._simulator.setup.agents))
        return Frequency(hits, self.games, self.game.players, agents)

    def play(self, number: int) -> Play:
        if number not in self._plays:
            self._plays[number] = tuple(self._simulator.steps(number))
        return self._plays[number]

    @cached_property
    def sample(self) -> list[Play]:
        """The first few games, for what the counts cannot show."""
        plays: list[Play] = []
        while len(plays) < min(self.games, _SAMPLE_GAMES) and sum(map(len, plays)) < _SAMPLE_STEPS:
            plays.append(self.play(len(plays)))
            if any(self._handfuls(step) > _MOST_HANDFULS for step in plays[-1]):
                break
        return plays

    def _handfuls(self, step: Step) -> int:
        """If its move takes one, how many can be made from the fullest hand."""
        game, state = self.game, step.before
        given = action_of(game, state, step.move).parameters if step.move else ()
        families = {each.type.family for each in given if each.handful}
        hands = (n for n in game.zones if n.visibility == "private" and n.supply.family in families)
        cells = ((n.cell(at) + n.COUNTS, n.kinds) for n in hands for at in n.instances())
        return max((prod(n + 1 for n in state[at : at + kinds]) for at, kinds in cells), default=0)

    def _first_step(self, topic: Topic, number: int) -> int | None:
        """Where in that game it first comes up."""
        steps = enumerate(self.play(number) if self._met[topic][number] else ())
        return next((index for index, step in steps if topic.is_met(self.engine, step)), None)

    def _shortest(self, games: NDArray[np.bool_]) -> list[int]:
        return [each.number for each in shortest(0, games, self._moves)[:_CANDIDATES]]

    def holding(self, topic: Topic) -> list[int]:
        """Some games in which it comes up. Those that have been retold already cost nothing."""
        met = self._met[topic]
        retold = [number for number in sorted(self._plays) if met[number]]
        return retold if len(retold) >= 2 * _CANDIDATES else [*self._shortest(met), *retold]

    def example(self, topic: Topic) -> tuple[Play, Play]:
        """The shortest play found whose last step meets it, and any automatic steps that end it."""
        ends = ((self.first_step(topic, number), number) for number in self.holding(topic))
        end, number = min((each for each in ends if each[0] is not None), default=(None, 0))
        if end is None:
            return (), ()
        play = self.play(number)
        rest = play[end + 1 :]
        is_ending = len(rest) <= _AFTERMATH and all(step.kind == "automatic" for step in rest)
        return play[: end + 1], rest if is_ending else ()

    def coincide(self, one: Topic, other: Topic, slack: int, *, mutual: bool = True) -> bool:
        """Whether both first come up within `slack` steps, in most games with either.

        If not `mutual`, in most games with `one`.
        """
        a, b = self._met[one], self._met[other]
        share = int((a & b).sum()) / max(int((a | b if mutual else a).sum()), 1)
        if share < _MOSTLY:
            return False
        numbers = islice((n for n in self.holding(one) if b[n]), 2 * _CANDIDATES)
        firsts = [(self.first_step(one, n), self.first_step(other, n)) for n in numbers]
        close = [x is not None and y is not None and abs(x - y) <= slack for x, y in firsts]
        return share * sum(close) >= _MOSTLY * max(len(close), 1)

    def findings(self) -> Iterator[tuple[Finding, int]]:
        """For each check that some games violated: the shortest such play, and how many did."""
        for column, check in enumerate(self.game.checks):
            games = self._repeats if check == ir.TERMINATES else self._breached[:, column]
            found = (_finding(self.game, check, self.play(n)) for n in self._shortest(games))
            if best := min(filter(None, found), key=lambda each: len(each.steps), default=None):
                yield best, int(games.sum())


def _finding(game: ir.Game, check: ir.Check, play: Sequence[Step]) -> Finding | None:
    seen: dict[State, int] = {}
    for index, step in enumerate(play):
        steps = tuple(play[: index + 1])
        if check == ir.FAULTS:
            if step.fault:
                return Finding(steps, Breach(check, step.fault.span, step.fault.cause))
        elif breach := next((each for each in step.breaches if each.check == check), None):
            return Finding(steps, breach)
        loop = 0 if step.ends_play else index - seen.setdefault(step.after, index)
        if loop and check == ir.TERMINATES:
            span = game.phases[step.after[ir.PHASE_CELL]].span
            return Finding(steps, Breach(check, span, causes.Repeats()), loop=loop)
    return None
