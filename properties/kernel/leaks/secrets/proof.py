"""A secret is kept if no step meets a hazard. A step that leaves it alone has none."""

from collections.abc import Iterable, Iterator, Sequence
from functools import cache

from engines.symbolic.altered import Altered
from properties.kernel.induction import Induction
from properties.kernel.leaks.reading import Reading
from properties.kernel.leaks.secrets.flows import FlowRules
from properties.kernel.leaks.secrets.hazards import Hazards
from properties.kernel.obligations import Goal, Obligation
from properties.kernel.proofs import Proof, excuses
from rulespec import ir
from rulespec.diagnostics import Span
from rulespec.ir.analysis import Code, traits, walk


def secrets_of(game: ir.Game, check: ir.Check) -> list[ir.Secret]:
    return [each for each in game.secrets if ir.Check("secret", each.name) == check]


def _handled(roots: Iterable[Code], allowed: Sequence[Span] = ()) -> set[ir.Storage]:
    """What they read, show or change. Asking a size is none of these, nor is an `allowed` look."""
    found: set[ir.Storage] = set()
    for part in walk(roots):
        if isinstance(part, ir.Reveal | ir.Show) and part.span in allowed:
            continue
        found.update(traits(part).writes)
        if inspected := traits(part).inspects:
            found.add(inspected[0])
        elif isinstance(part, ir.Reveal | ir.Say):
            shown = part.parts if isinstance(part, ir.Say) else (part.subject,)
            found.update(each.zone for each in shown if isinstance(each, ir.ZoneRef))
    return found


class Secrets:
    """Its methods may raise `TooMuchWork`."""

    def __init__(self, reading: Reading, altered: Altered) -> None:
        self._reading, self._game = reading, reading.game
        self.induction, rules = Induction(altered), FlowRules(self._game)
        self._hazards = cache(lambda seat: Hazards(altered, reading, rules, seat))
        self.obligations = cache(self._obligations)
        self._in_step, self._in_menu = cache(self._handled_in_step), cache(self._handled_in_menu)

    def _handled_in_menu(self, number: int) -> set[ir.Storage]:
        """A menu that is clear shows nothing hidden, but the end shows the standings."""
        if number == self._game.over:
            return _handled(self._game.standing)
        phase = self._game.phases[number]
        if self._reading.is_menu_clear(number) or not phase.actor:
            return set()
        return _handled([phase.actor, *(each for action in phase.actions for each in action.guard)])

    def _handled_in_step(
        self, number: int, action: int | None, allowed: Sequence[Span]
    ) -> set[ir.Storage]:
        """A guard's tests are left out, since a changed step must still be legal."""
        phase = self._game.phases[number]
        code = phase if action is None else phase.actions[action]
        assert code.procedure
        lets = code.lets if isinstance(code, ir.Action) else ()
        own = _handled([*lets, code.procedure], allowed)
        return own.union(*map(self._in_menu, (number, *self._reading.step(number, action).exits)))

    def steps_at_risk(self, secret: ir.Secret) -> Iterator[tuple[int | None, int | None]]:
        storage, players = secret.storage, self._game.players
        held = (at for at in storage.instances() if secret.covers(storage, at))
        is_in_view = any(storage.viewers(at, players) >> secret.watcher & 1 for at in held)
        for origin, action in self._reading.steps():
            if is_in_view or storage in self._in_step(origin or 0, action, secret.allowed):
                yield origin, action

    def _obligations(self, secret: ir.Secret, is_partial: bool) -> tuple[Obligation, ...]:
        situations = excuses(self._game, ir.Check("secret", secret.name)) if is_partial else []
        steps = self.steps_at_risk(secret)
        found = (self._hazards(secret.watcher).obligation(secret, *n, situations) for n in steps)
        return tuple(filter(None, found))

    def goal(self, check: ir.Check, *, is_partial: bool) -> Goal:
        secrets = secrets_of(self._game, check)
        return Goal([each for secret in secrets for each in self.obligations(secret, is_partial)])

    def proof(self, check: ir.Check, *, is_partial: bool) -> Proof | None:
        lemmas = self.induction.lemmas(self.goal(check, is_partial=is_partial))
        if lemmas is None or check.kind != "secret":
            return None
        detail = "no step shows anything that depends on it"
        return Proof(self._game, check, "z3", detail, lemmas, is_partial=is_partial)
