"""Trying the spec's cases on its slips."""

from collections import defaultdict
from collections.abc import Collection, Iterator, Mapping, Sequence
from contextlib import suppress
from typing import NamedTuple

from engines import work
from engines.chance import Stream
from engines.play import replays
from engines.reference import Reference
from engines.steps import Chance, Step
from properties.auditing.tables import Tabling
from properties.auditing.verdicts import Judgement
from properties.cases import CaseRun, run_case
from rulespec import Configuration, InputError, Spec, ir
from rulespec.lint.reach import names_in
from rulespec.slips.slip import Slip
from rulespec.slips.switches import Switched, without
from rulespec.spec import Heading
from rulespec.syntax import nodes

_AS_WRITTEN, _WITH_A_SLIP = work.Budget(0.2), work.Budget(0.1)
# The only ways for a case to ask who sees what.
_OF_SIGHT = {"seen", "face_up"}
# Compiling is most of the cost, and a case needs none of these.
_UNNEEDED = "invariant terminates possible secret strategy measure known witness position picture"


class _Engine(Reference):
    """It starts with the switch set for `slip`, and notes the `places` that play comes to."""

    def __init__(self, game: ir.Game, switched: Switched | None = None) -> None:
        super().__init__(game, audit=False, expressions=Tabling(switched) if switched else None)
        self._switched = switched
        self.slip: Slip | None = None
        self.places: set[int] = set()

    def _run(
        self, step: Step, procedure: ir.Procedure | None, frame: list[object], chance: Chance
    ) -> Step:
        if not (switched := self._switched):
            return super()._run(step, procedure, frame, chance)
        if step.kind == "given":
            step.before = switched.state(self.slip, step.before)
        super()._run(step, procedure, frame, chance)
        sites = len(switched.game.sites)
        self.places |= {sites + step.after[ir.PHASE_CELL], *(n for n in step.visits if n < sites)}
        return step


class _Case(NamedTuple):
    """One that holds as written, in so many `steps`. Only slips that it `meets` can change it."""

    steps: int
    engine: _Engine
    case: ir.Case
    meets: set[int]
    has_luck: bool


def cases_of(spec: Spec, configuration: Configuration) -> list[Heading]:
    """Those that `check` would run."""
    players = configuration.players
    return [
        n
        for n in spec.cases(configuration)
        if None in (players, n.context.players) or n.context.players == players
    ]


def catches(
    spec: Spec, configuration: Configuration, untried: Mapping[Slip, Collection[str]], seed: int
) -> Iterator[tuple[Slip, Judgement]]:
    """The slips that one of the cases named for them catches."""
    spec = without(spec, _UNNEEDED.split())
    groups: dict[Configuration, list[Heading]] = defaultdict(list)
    fewest = Configuration(players=spec.player_counts(configuration)[0])
    for heading in cases_of(spec, configuration):
        groups[fewest.overlaid(configuration).overlaid(heading.context)].append(heading)
    seeing = {n.name for n in spec.declarations if isinstance(n, nodes.Case) and _asks_sight(n)}
    left = {n: set(names) & seeing if n.kind == "public" else names for n, names in untried.items()}
    for under, headings in sorted(groups.items(), key=lambda group: -len(group[1])):
        slips = [n for n, names in left.items() if any(h.name in names for h in headings)]
        with suppress(InputError):
            for slip, found in _under(spec, under, headings, {n: left[n] for n in slips}, seed):
                del left[slip]
                yield slip, found


def _asks_sight(case: nodes.Case) -> bool:
    return bool(names_in(nodes.walk(case.script)) & _OF_SIGHT)


def _under(
    spec: Spec,
    under: Configuration,
    headings: Sequence[Heading],
    untried: Mapping[Slip, Collection[str]],
    seed: int,
) -> Iterator[tuple[Slip, Judgement]]:
    if not untried:
        return
    switched = Switched(spec, under, untried)
    wanted = (n for n in headings if any(n.name in names for names in untried.values()))
    held = sorted(_holding(switched, under, [*wanted]), key=lambda each: each.steps)
    for slip, names in untried.items():
        cases = [each for each in held if each.case.name in names]
        if slip in switched.numbers:
            cases = [each for each in cases if switched.numbers[slip] in each.meets]
            for each in cases:
                each.engine.slip = slip
        else:
            cases = _compiled_anew(slip.made_in(spec), under, headings, cases)
        if failed := _first_failure(cases, seed):
            game, check = failed[0].engine.game, ir.Check("case", failed[0].case.name)
            saved = replays.record(spec, game, failed[1].steps, check=check, case=check.subject)
            yield slip, Judgement("caught", check, game.players, saved if failed[1].steps else None)


def _holding(switched: Switched, under: Configuration, headings: list[Heading]) -> Iterator[_Case]:
    engines: dict[ir.Game, _Engine] = {}
    for heading in headings:
        try:
            game, case = switched.spec.case(heading, under)
        except InputError:
            continue
        if game not in engines:
            engines[game] = _Engine(game, switched)
        engine = engines[game]
        engine.places = set()
        run = run_case(engine, case, _AS_WRITTEN)
        if run.failure or (not run.complete and _sampled(engine, case, 0).failure):
            continue
        meets = {n for place in engine.places for n in switched.places.get(place, ())}
        meets |= switched.read_by([case.given, *(n for line in case.script for n in _code(line))])
        # One that stacks a deck has a game of its own, whose sites are numbered otherwise.
        if game.sites[: len(switched.game.sites)] != switched.game.sites:
            meets = set(switched.numbers.values())
        has_luck = not run.complete or run.outcomes > len(run.steps)
        yield _Case(run.outcomes, engine, case, meets, has_luck)


def _code(line: ir.Attempt | ir.Expectation) -> list[ir.Function]:
    if isinstance(line, ir.Expectation):
        return [line.condition]
    return [each for _, arguments in line.moves.values() for each in arguments]


def _compiled_anew(
    slipped: Spec, under: Configuration, headings: Sequence[Heading], cases: list[_Case]
) -> list[_Case]:
    found, engines, named = [], dict[ir.Game, _Engine](), {each.name: each for each in headings}
    with suppress(InputError):
        if cases:
            slipped.game(under)
        for each in cases:
            with suppress(InputError):
                game, case = slipped.case(named[each.case.name], under)
                if game not in engines:
                    engines[game] = _Engine(game)
                found.append(each._replace(engine=engines[game], case=case))
    return found


def _sampled(engine: Reference, case: ir.Case, seed: int) -> CaseRun:
    return run_case(engine, case, _WITH_A_SLIP, sample=Stream(seed).chance)


def _first_failure(cases: Sequence[_Case], seed: int) -> tuple[_Case, CaseRun] | None:
    """One outcome of each comes before all the outcomes of any."""
    unsure = []
    for each in cases:
        if (run := _sampled(each.engine, each.case, seed)).failure:
            return each, run
        unsure += [each] * (each.has_luck or not run.steps or any(n.outcomes for n in run.steps))
    for each in unsure:
        if (run := run_case(each.engine, each.case, _WITH_A_SLIP)).failure:
            return each, run
    return None
