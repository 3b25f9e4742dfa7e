"""Which rule decides a situation, what it announces, and what it rests on."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace
from functools import cache

from rulespec import ir
from rulespec.diagnostics import Span
from rulespec.ir.analysis import Code, play_code, traits, walk
from rulespec.provenance import Notes


@dataclass(frozen=True)
class Basis:
    """`owner` is the rule, action or phase that decides. `notes` are the nearest with a source."""

    span: Span
    owner: ir.Site | None
    notes: Notes
    assumed: tuple[str, ...]
    is_guessed: bool = False


class Citations:
    """`blocks` gives, for each site, the statements among which it stands."""

    def __init__(self, game: ir.Game) -> None:
        self._game, self.inside = game, cache(self._inside)
        self.blocks: dict[int, ir.Block] = {}
        for code in walk(play_code(game)):
            for block in traits(code).runs:
                for site in (each.site for each in block if isinstance(each, ir.Visit)):
                    self.blocks[site] = block

    def _inside(self, site: int) -> set[int]:
        """The sites of its block, and of the rules that it calls."""
        return {each.site for each in walk(self.blocks.get(site, ())) if isinstance(each, ir.Visit)}

    def says(self, sites: Iterable[int]) -> frozenset[Span]:
        """The `say` lines of these sites, without those of the rules that they call."""
        code = walk((each for n in sites for each in self.blocks.get(n, ())), into_calls=False)
        return frozenset(each.span for each in code if isinstance(each, ir.Say))

    def owner(self, site: ir.Site) -> ir.Site | None:
        if site.kind in ("rule", "action", "phase"):
            return site
        above = [
            each
            for each in self._game.sites
            if each.kind in ("rule", "action", "phase")
            and (each.name, each.span.file) == (site.within, site.span.file)
            and each.span.line <= site.span.line
        ]
        return max(above, key=lambda each: each.span.line, default=None)

    def basis(
        self, span: Span, notes: Notes, site: int | None, reads: Iterable[Code] = ()
    ) -> Basis:
        """Of something with its own `span` and `notes`, which `site` decides."""
        deciding = None if site is None else self._game.sites[site]
        owner = deciding and self.owner(deciding)
        chain = [notes, *(each.notes for each in (deciding, owner) if each)]
        code = [*reads, *(() if site is None else self.blocks.get(site, ()))]
        assumed = [*(each.assumed for each in chain if each.assumed), *self._assumed_data(code)]
        sourced = next((each for each in chain if each.source), Notes())
        if notes.assumed or (deciding and deciding.notes.assumed):
            sourced = replace(sourced, authority="house")
        where = deciding.span if deciding else span
        return Basis(where, owner, sourced, tuple(dict.fromkeys(assumed)))

    def _assumed_data(self, code: list[Code]) -> Iterator[str]:
        """The reasons for the assumed tables, attributes and defines that `code` reads."""
        read = set()
        for part in walk(code):
            if isinstance(part, ir.Lookup):
                read |= {part.table.name, *(index.family.name for index in part.table.indices)}
            elif isinstance(part, ir.Function):
                read.add(part.name)
        for each in self._game.assumptions:
            if each.name in read:
                yield each.reason
