"""The example of a FAQ entry, in a few lines of prose."""

from collections.abc import Iterator, Sequence

from engines.steps import Step
from properties.refusals import Barred
from reports.faqs.contrasts import contrast, under
from reports.faqs.scenes import CommonScene, scene_text, storage_read
from reports.faqs.sentences import abridged, attempt_text, narrated, step_text, worth_telling
from reports.stories.plays import step_summary
from reports.stories.words import Words
from variants.faqs.entries import Entry

_MOST_STEPS = 3
_MOST_STEPS_OF_A_CASE = 8
_MOST_STEPS_OF_A_LOOP = 8
_MOST_STEPS_BEFORE_DIVERGENCE = 2


class Example:
    def __init__(self, words: Words, entry: Entry) -> None:
        self._words, self._entry = words, entry
        self._steps = self._chosen() if entry.steps else []

    def _is_noticed(self, step: Step) -> bool:
        """In a spec without narration, a move is noticed for what it changes."""
        each = step_summary(self._words, step)
        return step.kind == "halt" or bool(each.narration or (step.move and each.details))

    def _chosen(self) -> list[Step]:
        """The steps that a player would notice: from the last such move on, or for a case all."""
        entry = self._entry
        steps = [s for s in entry.steps[: entry.shared or None] if s.kind not in ("start", "given")]
        if entry.loop:
            return [s for s in steps[-entry.loop :] if s.move or self._is_noticed(s)]
        last = steps[-1] if steps else None
        noticed = [s for s in steps if self._is_noticed(s) or (s.move and s is last)]
        if entry.origin == "case":
            return noticed[-_MOST_STEPS_OF_A_CASE:] or ([] if entry.barred else steps[-1:])
        if entry.shared and not entry.barred and (divergence := entry.steps[entry.shared :][:1]):
            # A move that is narrated is its own cause.
            noticed = [] if divergence[0].move and self._is_noticed(divergence[0]) else noticed
        cause = max((n for n, step in enumerate(noticed) if step.move), default=0)
        most = _MOST_STEPS_BEFORE_DIVERGENCE if entry.shared else _MOST_STEPS
        return noticed[cause:][-most:] or ([] if entry.barred or entry.shared else steps[-1:])

    def setting(self, common: CommonScene) -> str:
        """How many play and how far the game has come, and what lies on the table that matters."""
        words, entry, tr = self._words, self._entry, self._words.tr
        if not entry.steps:
            return ""
        start = next(
            (n for n, step in enumerate(entry.steps) if self._steps and step is self._steps[0]),
            entry.shared or len(entry.steps),
        )
        opening = [tr.plural("{count} player", "{count} players", entry.game.players)]
        moves = sum(step.kind == "move" for step in entry.steps[:start])
        if entry.origin != "case" and moves:
            opening.append(tr.plural("after {count} move", "after {count} moves", moves))
        state = entry.steps[max(start - 1, 0)].after
        scene = common.of_case(words, entry, state) if entry.origin == "case" else []
        return words.sentences(words.sentence(words.clauses(opening)), scene_text(words, scene))

    def lines(self) -> Iterator[str]:
        words, entry = self._words, self._entry
        yield from self._with_refusals(
            worth_telling(entry.barred) if entry.origin == "case" else []
        )
        if entry.origin != "case" and entry.steps:
            yield from self._table()
            yield from () if entry.shared else barred_lines(words, entry.barred)
        yield from self._ending()
        if entry.loop:
            yield loop_text(words, entry.loop)
        if entry.shared:
            yield from self._divergence()

    def _with_refusals(self, refused: Sequence[Barred]) -> Iterator[str]:
        """Each refusal stands where it was met, and those from before the first step are left."""
        words, steps = self._words, self._entry.steps
        shown = self._steps[:_MOST_STEPS_OF_A_LOOP] if self._entry.loop else self._steps
        chosen = {id(step) for step in shown}
        first = next((n for n, step in enumerate(steps) if id(step) in chosen), len(steps))
        for number, step in enumerate(steps[max(first - 1, 0) :], max(first - 1, 0)):
            if id(step) in chosen and (text := step_text(words, step, self._entry.says)):
                yield text
            if all(later.after != step.after for later in steps[number + 1 :]):
                yield from (attempt_text(words, e) for e in refused if e.state == step.after)
        if len(shown) < len(self._steps):
            yield words.tr("And so on.")

    def _table(self) -> Iterator[str]:
        """What an edge's condition, or a refusal, rests on."""
        words, entry = self._words, self._entry
        state, cells = entry.steps[-1].after, set(entry.cells)
        for barred in (entry.barred, entry.others[0].barred if entry.shared else ()):
            for each in worth_telling(barred):
                state, cells = each.state, cells | entry.grounds[each]
        if scene := storage_read(words, state, cells):
            yield words.tr("On the table: {scene}", scene=scene_text(words, scene))

    def _ending(self) -> Iterator[str]:
        """How the game then ends: without the scoring, unless nothing else has been told."""
        lines = [line for step in self._entry.aftermath for line in narrated(self._words, step)]
        if lines:
            gap = self._words.tr("…") * (len(lines) > 2)
            yield self._words.sentences(*lines[:-1][:1], gap, lines[-1])

    def _divergence(self) -> Iterator[str]:
        words, other = self._words, self._entry.others[0]
        found = contrast(words, self._entry, other)
        if found.both:
            yield abridged(words, found.both, lambda n: n)
        if self._entry.is_settled:
            yield from found.ours
            return
        if found.ours:
            yield words.tr("As we read it: {story}", story=words.sentences(*found.ours))
        yield under(words, other, found, after_ours=True)


def loop_text(words: Words, steps: int) -> str:
    return words.tr.plural(
        "After {count} step the table is as it was, so this can repeat for ever.",
        "After {count} steps the table is as it was, so this can repeat for ever.",
        steps,
    )


def barred_lines(words: Words, refused: Sequence[Barred]) -> list[str]:
    return [attempt_text(words, each) for each in worth_telling(refused)]
