"""Lowering a whole spec, under one configuration, to a `Game`."""

from collections.abc import Callable, Iterable, Iterator
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import TypeVar

from rulespec import ir
from rulespec.configuration import Configuration
from rulespec.diagnostics import InputError, Span, error, unknown
from rulespec.lowering import (
    calls,
    cases,
    families,
    labels,
    phases,
    pictures,
    questions,
    storage,
    types,
)
from rulespec.lowering.program import TYPE_KEYWORDS, Program
from rulespec.patches import Patched
from rulespec.provenance import Assumption
from rulespec.syntax import nodes

D = TypeVar("D", bound=nodes.Declaration)
T = TypeVar("T")


def player_counts(patched: Patched, path: str) -> range:
    for declared in patched.declarations:
        if isinstance(declared, nodes.Players):
            return range(declared.fewest, declared.most + 1)
    hint = "add a line such as `players 2` or `players 2..4`"
    raise error("missing", Span(path, 1, 1), "the spec does not say how many play", hint)


def lower(patched: Patched, configuration: Configuration, path: str) -> ir.Game:
    counts = player_counts(patched, path)
    players = counts[0] if configuration.players is None else configuration.players
    if players not in counts:
        allowed = f"{counts[0]} to {counts[-1]}" if len(counts) > 1 else str(counts[0])
        nearest = min(max(players, counts[0]), counts[-1])
        cause = f"the game is for {allowed} players, not {players}"
        raise error("range", Span(f"--players {players}"), cause, f"did you mean {nearest}?")
    program = Program(patched, players)
    if not program.phases:
        hint = "add `phase NAME by PLAYER:` with an action under it"
        raise error("missing", Span(path, 1, 1), "the spec has no phase to play", hint)
    game = _game(program, replace(configuration, players=players), path)
    named: list[ir.Known | ir.SavedPlay] = [*game.knowns, *game.witnesses]
    for known in named:
        if known.check not in (*game.check_names, *(f"ensure:{n}" for n in game.dropped_ensures)):
            removed = {
                f"{e.declaration.keyword}:{e.declaration.name}"
                for v in patched.variants
                for e in v.edits
            }
            if known.check not in removed:
                raise unknown("check", known.check, known.span, game.check_names)
    return game


def _each(program: Program, declared: Iterable[D], lower: Callable[[D], T]) -> tuple[T, ...]:
    lowered = []
    for each in declared:
        with program.collecting(each.span):
            lowered.append(lower(each))
    return tuple(lowered)


def _stop_on_errors(program: Program) -> None:
    if program.problems:
        raise InputError(*sorted(program.problems, key=lambda d: (d.span.file, d.span.line)))


def _game(program: Program, configuration: Configuration, path: str) -> ir.Game:
    def every(cls: type[D], keyword: str, lower: Callable[[Program, D], T]) -> tuple[T, ...]:
        return _each(program, program.all(cls, keyword), partial(lower, program))

    _each(program, program.all(nodes.Declaration, *TYPE_KEYWORDS), partial(_type, program))
    _stop_on_errors(program)
    storage.check_setting_names(program, [each[0] for each in program.patched.settings.values()])
    options = every(nodes.Variable, "option", storage.option)
    ambiguities = every(nodes.Ambiguity, "ambiguity", questions.ambiguity)
    supplies = every(nodes.Family, "pieces", _supply)
    every(nodes.Variable, "var", storage.variable)
    every(nodes.Zone, "zone", storage.zone)
    every(nodes.Variable, "table", storage.table)
    lowered_phases = every(nodes.Phase, "phase", phases.phase)
    every(nodes.Define, "define", _uncalled)
    every(nodes.Rule, "rule", _uncalled)
    every(nodes.Ranking, "ranking", lambda program, _: calls.ranking(program))
    conserved = every(nodes.Header, "conserve", lambda p, d: (_supply(p, d), d.span))
    invariants = every(nodes.Question, "invariant", questions.condition)
    endings = every(nodes.Question, "terminates", questions.condition)
    metrics = every(nodes.Question, "metric", questions.metric)
    edges = every(nodes.Question, "edge", questions.edge)
    secrets = every(nodes.Secret, "secret", questions.secrets)
    knowns = every(nodes.Known, "known", questions.known)
    measures = every(nodes.Measure, "measure", questions.measures)
    witnesses = every(nodes.Witness, "witness", questions.witness)
    positions = every(nodes.Position, "position", cases.position)
    every(nodes.Picture, "picture", pictures.picture)
    boards = every(nodes.Family, "board", pictures.board)
    worded = every(nodes.Labels, "labels", labels.labels)
    _stop_on_errors(program)
    strategies = every(
        nodes.Strategy, "strategy", lambda p, d: questions.strategy(p, d, lowered_phases)
    )
    lowered_cases = every(nodes.Case, "case", lambda p, d: _case(p, d, lowered_phases))
    _stop_on_errors(program)
    ensures = tuple(dict.fromkeys(site.name for site in program.sites if site.kind == "ensure"))
    titles = [header.text for header in program.all(nodes.Header, "game")]
    return ir.Game(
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
        phases=lowered_phases,
        ranking=calls.ranking(program),
        sites=tuple(program.sites),
        conserved=conserved,
        invariants=invariants,
        ensures=ensures,
        dropped_ensures=tuple(
            n for n in dict.fromkeys(program.patched.displaced_ensures) if n not in ensures
        ),
        endings=endings,
        secrets=tuple(each for group in secrets for each in group),
        knowns=tuple(each for group in knowns for each in group),
        cases=tuple(filter(None, lowered_cases)),
        metrics=metrics,
        edges=edges,
        strategies=strategies,
        measures=tuple(each for group in measures for each in group),
        witnesses=tuple(each for group in witnesses for each in group),
        positions=positions,
        boards=boards,
        labels={key: texts for group in worded for key, texts in group.items()},
        options=options,
        ambiguities=ambiguities,
        assumptions=tuple(dict.fromkeys(_assumptions(program))),
    )


def _type(program: Program, declared: nodes.Declaration) -> None:
    type_ = types.resolve(program.scope(), nodes.Name(declared.span, declared.name))
    for each in declared.attributes if isinstance(declared, nodes.Family) else ():
        families.attribute(program, type_.family, nodes.Name(each.span, each.name))


def _supply(program: Program, declared: nodes.Declaration) -> ir.Supply:
    return families.supply(program, nodes.Name(declared.span, declared.name))


def _uncalled(program: Program, declared: nodes.Define | nodes.Rule) -> None:
    """Checks a define or a rule even if nothing calls it."""
    if (shapes := calls.plain_shapes(program, declared)) is None:
        return
    if isinstance(declared, nodes.Define):
        calls.lower_define(program, declared, shapes, declared.span)
    else:
        calls.lower_rule(program, declared, shapes, declared.span)


def _case(program: Program, declared: nodes.Case, lowered: tuple[ir.Phase, ...]) -> ir.Case | None:
    in_force = questions.is_in_force(program, declared.context)
    return cases.case(program, declared, lowered) if in_force else None


def _assumptions(program: Program) -> Iterator[Assumption]:
    branches = [site for site in program.sites if site.kind == "branch"]
    yield from (Assumption(s.within, s.notes.assumed) for s in branches if s.notes.assumed)
    for declared in [*program.patched.declarations, *program.patched.variants]:
        is_applied = any(declared is variant for variant in program.patched.variants)
        if isinstance(declared, nodes.Case) or (declared.keyword == "variant" and not is_applied):
            continue
        subject = declared.name or declared.keyword
        if declared.notes.assumed:
            yield Assumption(subject, declared.notes.assumed)
        if isinstance(declared, nodes.Phase):
            yield from (
                Assumption(a.name, a.notes.assumed) for a in declared.actions if a.notes.assumed
            )
        if isinstance(declared, nodes.Ambiguity):
            reading = declared.readings[storage.chosen_reading(program, declared)]
            if reading.notes.assumed:
                yield Assumption(f"{subject}={reading.name}", reading.notes.assumed)
        if isinstance(declared, nodes.Family):
            rows = [each for each in families.members(program, declared) if each.assumed]
            if rows and not declared.notes.assumed:
                reasons = dict.fromkeys(each.assumed or "" for each in rows)
                whole = len(rows) == len(families.members(program, declared))
                which = "" if whole else f" ({', '.join(each.name for each in rows)})"
                yield Assumption(subject + which, "; ".join(reasons))
