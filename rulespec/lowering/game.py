"""Lowering a whole spec, under one configuration, to a `Game`."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial
from itertools import chain
from pathlib import Path
from typing import TypeVar

from rulespec import ir, limits
from rulespec.configuration import Configuration
from rulespec.diagnostics import Problems, Span, error, unknown
from rulespec.lowering.core.program import Dispatch, Program
from rulespec.lowering.cutting.phases import cut
from rulespec.lowering.declarations import (
    attributes,
    ends,
    families,
    members,
    orders,
    owners,
    settings,
    storage,
)
from rulespec.lowering.declarations.assumptions import assumptions
from rulespec.lowering.expressions import calls, operators, places, results, types
from rulespec.lowering.questions import cases, checks, labels, pictures
from rulespec.lowering.questions.secrets import secrets
from rulespec.lowering.questions.strategies import strategy
from rulespec.lowering.statements import blocks, metrics, phases, sights
from rulespec.patches import Patched, player_counts
from rulespec.provenance import Notes
from rulespec.symbols.table import SymbolTable
from rulespec.syntax import nodes

D = TypeVar("D", bound=nodes.Declaration)
T = TypeVar("T")
DISPATCH = Dispatch(operators.expression, types.resolve, attributes.attribute, places.listed)


class Compiled:
    """A game, and what it takes to lower its cases, which waits until one is asked for."""

    def __init__(
        self,
        patched: Patched,
        path: str,
        symbols: SymbolTable | None = None,
        stacked: ends.Ends | None = None,
        problems: Problems | None = None,
    ) -> None:
        stacked = stacked or ends.in_use(patched.declarations)
        with limits.compiling():
            self._program, self.game = _lower(
                patched, path, symbols or SymbolTable(), stacked, problems or Problems()
            )
        self._for_cases: dict[ends.Ends, Compiled] = {}
        self.files = self._program.files | {Path(each.span.file) for each in patched.variants}
        self.variants = patched.variants
        self.warnings = self._program.warnings

    def attributes(self, family: nodes.Family) -> list[ir.Table]:
        """The declared ones, whether or not a rule reads them."""
        program = self._program
        of = program.type_of(nodes.Name(family.span, family.name)).family
        columns = members.flattened(program, family).attributes
        return [attributes.attribute(program, of, each)[0] for each in columns]

    def case(self, name: str | nodes.Case) -> tuple[ir.Game, ir.Case]:
        """One of the spec's, by its name, or one that is yet to be added to it."""
        program, game = self._program, self.game
        declared = program.declared(nodes.Case, "case")[name] if isinstance(name, str) else name
        if not (stacked := ends.of_case(program, declared)) <= program.ends:
            if stacked not in self._for_cases:
                again = Compiled(program.patched, game.path, program.symbols, stacked)
                self._for_cases[stacked] = again
            return self._for_cases[stacked].case(name)
        with limits.compiling(), limits.nesting(declared.span):
            case = cases.case(program, declared, game.phases)
        if (program.cell_count, len(program.sites)) != (game.cell_count, len(game.sites)):
            # Its `given` swaps rows, breaks a loop or gives a rule a zone, as play never does.
            zones, sites = tuple(program.zones), tuple(program.sites)
            game = replace(game, cell_count=program.cell_count, zones=zones, sites=sites)
            game = replace(game, variables=tuple(program.variables))
        return game, case


def _lower(
    patched: Patched, path: str, symbols: SymbolTable, stacked: ends.Ends, problems: Problems
) -> tuple[Program, ir.Game]:
    configuration, counts = patched.configuration, player_counts(patched, path)
    players = counts[0] if configuration.players is None else configuration.players
    if players not in counts:
        allowed = f"{counts[0]} to {counts[-1]}" if len(counts) > 1 else str(counts[0])
        nearest = min(max(players, counts[0]), counts[-1])
        cause = f"the game is for {allowed} players, not {players}"
        raise error("range", Span(f"--players {players}"), cause, f"did you mean {nearest}?")
    program = Program(patched, players, symbols, DISPATCH)
    program.ends, program.problems = stacked, problems
    if not program.phases:
        hint = "add `phase NAME by PLAYER:` with an action under it"
        raise error("missing", Span(path, 1, 1), "the spec has no phase to play", hint)
    game = _game(program, replace(configuration, players=players), path)
    named: list[ir.Known | ir.SavedPlay] = [*game.knowns, *game.witnesses]
    edits = [edit.declaration for variant in patched.variants for edit in variant.edits]
    dropped = [ir.Check("ensure", name) for name in game.dropped_ensures]
    names = {*game.checks, *dropped, *(ir.Check(each.keyword, each.name) for each in edits)}
    for each in named:
        if each.check not in names:
            choices = map(str, game.checks)
            program.problems.add(unknown("check", str(each.check), each.span, choices))
    program.problems.raise_any()
    return program, game


def _game(program: Program, configuration: Configuration, path: str) -> ir.Game:
    def every(cls: type[D], keyword: str, lower: Callable[[Program, D], T]) -> tuple[T, ...]:
        return program.each(program.all(cls, keyword), partial(lower, program))

    program.each(program.all(nodes.Declaration, *nodes.TYPE_KEYWORDS), partial(check_type, program))
    # Whatever needs a declaration that is wrong raises that same error again, and so adds none.
    with program.problems, limits.nesting(Span(path, 1, 1)):
        families.index_labels(program)
    with program.problems:
        attributes.check_setting_names(program, [n[0] for n in program.patched.settings.values()])
    options = every(nodes.Variable, "option", settings.option)
    ambiguities = every(nodes.Ambiguity, "ambiguity", checks.ambiguity)
    every(nodes.Ruling, "ruling", settings.check_ruling)
    supplies = every(nodes.Family, "pieces", members.supply)
    every(nodes.Variable, "var", storage.variable)
    every(nodes.Zone, "zone", storage.zone)
    every(nodes.Variable, "table", storage.table)
    winner = results.winner(program)
    seen = sights.sights(program)
    lowered_phases = every(nodes.Phase, "phase", phases.phase)
    lowered_phases += tuple(then for _, then in program.simultaneous)
    every(nodes.Define, "define", check_uncalled)
    every(nodes.Rule, "rule", check_uncalled)
    every(nodes.Ranking, "ranking", lambda program, _: results.ranking(program))
    every(nodes.Side, "side", lambda program, _: results.sides(program))
    every(nodes.Loss, "everybody", lambda program, _: results.ways_to_lose(program))
    if not program.problems.found:
        with program.problems, limits.nesting(Span(path, 1, 1)):
            lowered_phases = cut(program, lowered_phases)
    if not program.patched.variants:
        # A variant may take away what a case names, which spoils only that case.
        every(nodes.Case, "case", lambda p, case: checks.is_in_force(p, case.context))
    with_questions = partial(
        ir.Game,
        conserved=every(nodes.Header, "conserve", lambda p, d: (members.supply(p, d), d.span)),
        invariants=every(nodes.Question, "invariant", checks.condition),
        endings=every(nodes.Question, "terminates", checks.ending),
        possibilities=tuple(chain(*every(nodes.Possible, "possible", checks.possibilities))),
        metrics=tuple(chain(*every(nodes.Question, "metric", metrics.metrics))),
        edges=every(nodes.Question, "edge", checks.edge),
        secrets=tuple(
            chain(*every(nodes.Secret, "secret", partial(secrets, phases=lowered_phases)))
        ),
        knowns=tuple(filter(None, every(nodes.Known, "known", checks.known))),
        measures=tuple(chain(*every(nodes.Measure, "measure", checks.measures))),
        witnesses=tuple(filter(None, every(nodes.Witness, "witness", checks.witness))),
        positions=every(nodes.Position, "position", cases.position),
    )
    every(nodes.Picture, "picture", pictures.picture)
    boards = pictures.all_boards(program)
    worded = every(nodes.Labels, "labels", labels.labels)
    for family in program.all(nodes.Family, *nodes.TYPE_KEYWORDS):
        members.resolve_other_sources(program, family)
    program.problems.raise_any()
    strategies = every(nodes.Strategy, "strategy", lambda p, d: strategy(p, d, lowered_phases))
    subjects = every(nodes.Question, "invariant", checks.subject)
    program.problems.raise_any()
    program.warnings += orders.surprising_loops(program)
    ensures = tuple(dict.fromkeys(site.name for site in program.sites if site.kind == "ensure"))
    titles = [header.text for header in program.all(nodes.Header, "game")]
    return with_questions(
        title=titles[0] if titles else Path(path).stem,
        path=path,
        configuration=configuration,
        players=program.players,
        seats=program.seats,
        phase_names=program.phase_names,
        supplies=supplies,
        variables=tuple(program.variables),
        zones=tuple(program.zones),
        cell_count=program.cell_count,
        sights=seen,
        simultaneous=tuple(about for about, _ in program.simultaneous),
        phases=sights.revealing(program, lowered_phases, seen),
        ranking=results.ranking(program),
        lowest=results.lowest(program),
        sides=results.sides(program),
        winner=winner,
        loss=results.loss(program),
        ways_to_lose=results.ways_to_lose(program),
        is_cooperative=results.is_cooperative(program),
        ranking_notes=next((each.notes for each in program.all(nodes.Ranking, "ranking")), Notes()),
        sites=tuple(program.sites),
        subjects={each.name: each for each in subjects if each},
        ensures=ensures,
        dropped_ensures=tuple(
            n for n in dict.fromkeys(program.patched.displaced_ensures) if n not in ensures
        ),
        strategies=strategies,
        boards=boards,
        labels=labels.merged(program, worded),
        options=options,
        ambiguities=ambiguities,
        assumptions=tuple(dict.fromkeys(assumptions(program))),
    )


def check_uncalled(program: Program, declared: nodes.Define | nodes.Rule) -> None:
    if not owners.is_in_force(program, declared):
        return
    if isinstance(declared, nodes.Rule):
        blocks.check_rule(program, declared)
    else:
        calls.check_uncalled(program, declared, calls.lower_define)


def check_type(program: Program, declared: nodes.Declaration) -> None:
    type_ = program.type_of(nodes.Name(declared.span, declared.name))
    program.note_type(declared, type_)
    if isinstance(declared, nodes.Family):
        columns = members.flattened(program, declared).attributes
        program.each(columns, partial(attributes.attribute, program, type_.family))
