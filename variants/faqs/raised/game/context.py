"""What the finders of questions about the game as a whole have in common."""

import re
from collections.abc import Callable, Collection, Iterable, Sequence
from copy import copy
from dataclasses import replace
from functools import cache, cached_property

from engines.steps import Step
from rulespec import ir, patches
from rulespec.diagnostics import Span
from rulespec.provenance import Notes
from rulespec.syntax import nodes
from variants.faqs.citations import Basis
from variants.faqs.entries import Entry
from variants.faqs.games import Games
from variants.faqs.quotes import stale_quotes
from variants.faqs.raised.game.lines import Line, jumps
from variants.faqs.raised.subjects import Raised, plain
from variants.faqs.topics import Key


class Context:
    """`game` is for the fewest players. `answered` are the topics of the author's cases."""

    def __init__(self, games: Games, asked: Sequence[Entry], answered: Collection[Key]) -> None:
        self.games, self.answered = games, answered
        self.game = games.game(games.counts[0])
        self.survey = games.miner(games.counts[0]).survey
        self._asked = asked
        self._jumps = cache(jumps)

    def with_players(self, players: int) -> "Context":
        """For reading the code alone: its plays are still those of the fewest."""
        other = copy(self)
        other.game = self.games.game(players)
        return other

    def is_uniform(self, fact: Callable[["Context"], object]) -> bool:
        """Whether the code gives the same for each number of players."""
        return len({plain(fact(self.with_players(each))) for each in self.games.counts}) == 1

    @property
    def jumps(self) -> dict[int, list[Line]]:
        return self._jumps(self.game)

    @cached_property
    def steps(self) -> list[Step]:
        return [step for play in self.survey.sample for step in play if not step.ends_play]

    @cached_property
    def _declared(self) -> Sequence[nodes.Declaration]:
        return patches.apply(self.games.spec.declarations, self.game.configuration).declarations

    @cached_property
    def declarations(self) -> dict[str, nodes.Declaration]:
        """Those of the zones, variables and defines."""
        return {n.name: n for n in self._declared if n.keyword in ("zone", "var", "define")}

    def is_ask(self, phase: ir.Phase) -> bool:
        written = (each.name for each in self._declared if isinstance(each, nodes.Phase))
        return phase.actor is not None and phase.name not in written

    @cached_property
    def is_as_published(self) -> bool:
        """If not, a `source` sentence may no longer be true, and cannot be an answer."""
        chosen = self.games.configuration
        is_changed = chosen.variants or chosen.options or chosen.readings
        return not (is_changed or stale_quotes(self.games.spec, []))

    def is_asked(self, *patterns: str, or_doubted: bool = False) -> bool:
        """Whether one of the author's questions has them all, so that ours would repeat it.

        An ambiguity mostly asks about a detail, and leaves the main question open.
        """
        return any(
            all(re.search(each, entry.written_question or "", re.IGNORECASE) for each in patterns)
            for entry in self._asked
            if or_doubted or entry.origin != "ambiguity"
        )

    def is_about(self, kind: str, name: str) -> bool:
        """Whether one of the author's cases says that it is."""
        cases = (each.subject for each in self._asked if isinstance(each.subject, ir.Case))
        return any((n.kind, n.name) == (kind, name) for each in cases for n in each.notes.about)

    def naming(self, kind: str, name: str) -> str:
        """A pattern for all the words of its name, or of its label, in any order."""
        label = self.game.labels.get((kind, name), (name,))[0]
        bare = re.sub(r"^(the|an?) (\w+'s )?((pile|row|stock) of )?", "", label)
        texts = (re.findall(r"[^\W_]+", each) for each in (name, bare))
        wanted = (
            "".join(rf"(?=.*\b{n.removesuffix('s')})" for n in each) for each in texts if each
        )
        return "|".join(f"^{each}" for each in wanted)

    def entry(
        self,
        subject: Raised,
        span: Span,
        notes: Notes | None = None,
        *,
        is_our_reading: bool = False,
        assumed: Iterable[str] = (),
    ) -> Entry:
        notes = notes or Notes()
        reasons = tuple(dict.fromkeys(filter(None, [notes.assumed, *assumed])))
        cited = notes if notes.source else Notes()
        if is_our_reading or reasons:
            cited = replace(cited, authority="house")
        return Entry("mined", subject, self.game, Basis(span, None, cited, reasons))


def sourced(sites: Iterable[ir.Site | nodes.Declaration], pattern: str = "") -> Notes | None:
    """Of the innermost whose `source` has the pattern."""
    inward = (each.notes for each in reversed([*sites]))
    return next((n for n in inward if n.source and re.search(pattern, n.source, re.I)), None)
