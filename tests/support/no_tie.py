"""A kind of check that rulespec does not have: no two players ever rank alike at the end."""

from itertools import combinations

from properties.deciders.safety import SafetyKind
from rulespec import ir
from rulespec.ir import build


def condition(game: ir.Game, subject: str) -> ir.Function:
    def differ(*seats: int) -> ir.Expr:
        ranks = ([build.call(key, [build.const(n)]) for n in seats] for key in game.ranking)
        return build.any_of(build.binary("!=", one, other) for one, other in ranks)

    apart = build.all_of(differ(*pair) for pair in combinations(range(game.players), 2))
    return _test(game, build.conditional(_is_over(game), apart, build.TRUE))


class NoTie(SafetyKind):
    def premises(self, game: ir.Game, check: ir.Check) -> list[ir.Function]:
        return [_test(game, _is_over(game))]


def _is_over(game: ir.Game) -> ir.Expr:
    return build.binary("==", build.load(game.variables[0]), build.const(game.over))


def _test(game: ir.Game, value: ir.Expr) -> ir.Function:
    return ir.Function("no_tie", (), 0, value, ir.TRUTH, game.ranking[0].span)


KIND = NoTie()
