"""What a spec says that nobody asked: who can learn what, and facts about its play."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

from engines.chance import insisting
from engines.reference import Reference
from engines.steps import Step
from engines.work import Budget
from properties.checker import Checker
from properties.checking import scheduler
from properties.facts.actions import idle_moves, never_legal
from properties.facts.code import Writer, pasted
from properties.facts.fixed import fixed_results
from properties.facts.kinds import Draft, Found, Line, Ties
from properties.facts.plays import GAMES, Plays
from properties.facts.ties import ties
from properties.facts.totals import totals
from properties.learning.things import hidden_things
from properties.learning.ways import Hidden
from properties.verdicts import Verdict
from rulespec import Configuration, InputError, Spec, ir
from rulespec.spec import BASE

_FINDERS = fixed_results, never_legal, totals, idle_moves, ties
_SECONDS_TO_PROVE = 5.0
# A cap by the clock that the counted work fits in, even on a busy machine.
_AMPLE_SECONDS = 30


@dataclass(frozen=True)
class Survey:
    """`facts` are drawn from so many `games`, of which some `finished`. The weightiest is first.

    With no games, none were sought.
    """

    game: ir.Game
    hidden: tuple[Hidden, ...]
    facts: tuple[Found, ...]
    games: int
    finished: int
    notices: tuple[str, ...]


def survey(
    spec: Spec,
    configuration: Configuration = BASE,
    *,
    games: int | None = None,
    budget: float | None = None,
    jobs: int | None = None,
    seed: int = 0,
) -> Survey:
    """Plays at most so many `games`, at one player count. `budget` caps the seconds of proof."""
    if games is not None and games < 0:
        raise ValueError("`games` cannot be negative")
    game = spec.game(configuration)
    hidden = hidden_things(spec, game)
    if games == 0:
        return Survey(game, hidden, (), 0, 0, ())
    try:
        plays = Plays(spec, game, games or GAMES, seed, jobs)
    except OverflowError:
        return Survey(game, hidden, (), 0, 0, ("No facts were sought: a number is too large.",))
    writer = Writer(game, plays.declarations)
    drafts = [each for finder in _FINDERS for each in finder(plays, writer)]
    drafts = [_tried(plays, each) for each in drafts if not _is_asked(game, each)]
    cap = None if budget is None or budget >= _AMPLE_SECONDS else budget
    verdicts = _verdicts(plays, drafts, Budget.of(cap, _SECONDS_TO_PROVE))
    ranked = sorted(drafts, key=lambda each: -each.weight)
    facts = tuple(filter(None, (_judged(each, verdicts) for each in ranked)))
    notices = tuple(dict.fromkeys(plays.notices))
    return Survey(game, hidden, facts, plays.games, len(plays.finals), notices)


def survey_within(
    spec: Spec, configuration: Configuration, seconds: float | None, *, jobs: int | None, seed: int
) -> Survey:
    """As a small part of a job that has so many `seconds`."""
    if seconds is None or seconds >= 2 * _AMPLE_SECONDS:
        return survey(spec, configuration, jobs=jobs, seed=seed)
    games = int(GAMES * seconds / (2 * _AMPLE_SECONDS))
    return survey(spec, configuration, games=games, budget=seconds / 10, jobs=jobs, seed=seed)


def _is_asked(game: ir.Game, draft: Draft) -> bool:
    """Whether its line has been pasted already."""
    return bool(draft.found.line and draft.found.line.check in game.checks)


def _tried(plays: Plays, draft: Draft) -> Draft:
    """It keeps the first of its lines that works, if any."""
    lines = filter(None, (draft.found.line, *draft.other_places))
    if not (line := next((each for each in lines if _works(plays, draft, each)), None)):
        return replace(draft, found=replace(draft.found, line=None))
    verdict: Verdict | None = "violated" if draft.against else None
    return replace(draft, found=replace(draft.found, line=line, verdict=verdict))


def _works(plays: Plays, draft: Draft, line: Line) -> bool:
    """Whether it compiles, and the reference engine finds it to forbid just what it should."""
    try:
        game = pasted(plays.spec, [line]).game(plays.game.configuration)
    except InputError:
        return False
    if not draft.against or game.cell_count != plays.game.cell_count:
        return not draft.against
    engine = Reference(game, audit=False)
    if not isinstance(draft.against, Step):
        return not engine.holds(game.invariants[-1], draft.against)

    def fails(step: Step) -> bool:
        again = engine.step(step.before, step.move, insisting(step.outcome_values))
        return any(each.check == line.check for each in again.breaches)

    return fails(draft.against) and not any(map(fails, draft.sound))


def _claims(draft: Draft) -> list[Line]:
    line = draft.found.line
    return [line, *draft.companions] if line and line.states else []


def _verdicts(plays: Plays, drafts: Sequence[Draft], budget: Budget) -> dict[ir.Check, Verdict]:
    """Those of `check`, on the spec with every line that states a fact."""
    lines = [line for each in drafts if each.found.basis != "read" for line in _claims(each)]
    if not (lines and budget.seconds):
        return {}
    spec = pasted(plays.spec, lines)
    game = spec.game(plays.game.configuration)
    checks = [each.check for each in lines if each.check in game.checks]
    scheduler.decide(checker := Checker(spec, game, checks, budget, seed=plays.seed))
    statuses = ((each, checker.statuses[each]) for each in checks)
    return {
        check: status.proof.verdict if status.proof else "violated" if status.violation else "open"
        for check, status in statuses
    }


def _judged(draft: Draft, verdicts: dict[ir.Check, Verdict]) -> Found | None:
    """None for a guess that has been refuted, or that needed a proof."""
    found, own = draft.found, {verdicts.get(each.check, "open") for each in _claims(draft)}
    if found.basis == "read" or not own:
        return None if draft.needs_proof else found
    verdict = min(own, key=lambda each: (each != "violated", each != "open"))
    if isinstance(found.subject, Ties):
        # Its figures stand whether or not a shared win is possible.
        return replace(found, verdict=verdict)
    if verdict == "proved":
        return replace(found, basis=verdict, verdict=verdict)
    return None if verdict == "violated" or draft.needs_proof else replace(found, verdict=verdict)
