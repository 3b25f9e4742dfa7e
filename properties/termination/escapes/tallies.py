"""Guesses about whole arrays, which a way out needs when it may use any one of their cells."""

from collections.abc import Iterator

from properties.kernel.obligations import Fact
from properties.proofs.prover import Prover

_LENGTHS = range(5, 33)


def tallies(prover: Prover, phase: int) -> Iterator[Fact]:
    """That some cell is in use, and that nobody owns more cells than anybody was seen to."""
    game, terms, sampled = prover.symbolic.game, prover.terms, prover.sampled
    for variable in game.variables if sampled.count(phase) else ():
        if variable.length not in _LENGTHS:
            continue
        cells = [prover.symbolic.cells.unknowns[variable.cell(at)] for at in variable.instances()]
        unused = terms.all(*(terms.equal(each, variable.initial) for each in cells))
        yield from prover.facts(phase, terms.negate(unused))
        if variable.type.family == game.seats:
            owned = [terms.add(*(terms.equal(n, p) for n in cells)) for p in range(game.players)]
            most = max(int(sampled.column(phase, each).max()) for each in owned)
            if most * game.players < len(cells):
                yield from prover.facts(phase, terms.all(*(terms.at_most(n, most) for n in owned)))
