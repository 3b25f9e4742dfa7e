"""A saved play: told whole, or step by step at a terminal."""

from collections.abc import Sequence

from engines.play.replays import Replayed
from engines.reference import Reference
from engines.silence import is_silent, noticed
from engines.steps import Step
from engines.views import observe
from reports.commands.check import added_flags
from reports.languages.translator import Translator
from reports.output.documents import Json, game_json
from reports.output.tables import sections
from reports.stories.findings import breach_lines
from reports.stories.leaks import leak_lines, twin_story
from reports.stories.plays import loop_notice, looping_story, numbered, step_summary, story
from reports.stories.tabletop import storage_views, table_lines
from reports.stories.words import Words
from reports.summaries.verdict_grids import rules_of
from reports.terminal.prompts import Terminal, seat_named
from rulespec import ir
from rulespec.diagnostics import Span, error, suggest


def _words(engine: Reference, tr: Translator | None, seat: object) -> Words:
    """Whoever looks at everything is mending a spec, and needs its bookkeeping too."""
    return Words(engine.game, tr, bookkeeping=seat is None)


def _seat(replayed: Replayed, view: str | None) -> int | None:
    if view is None:
        return None
    if (seat := seat_named(words := Words(replayed.engine.game), view)) is None:
        hint = suggest(view, words.game.seats.labels, closeness=1)
        raise error("flag", Span(f"--view {view}"), f"there is no seat `{view}`", hint)
    return seat


def _heading(words: Words, replayed: Replayed, seat: int | None) -> str:
    game, tr = words.game, words.tr
    players = tr.plural("{count} player", "{count} players", game.players)
    lines = [" ".join([words.clauses([words.text(game.title), players]), *rules_of(game).flags])]
    if replayed.case:
        lines.append(words.text(replayed.case.question))
    if replayed.slip:
        lines.append(tr("With a slip in {slip}.", slip=replayed.slip))
    if replayed.check:
        lines.append(tr("Saved for the check {name}.", name=replayed.check))
    if seat is not None:
        lines.append(tr("As {player} sees it.", player=words.seat(seat)))
    return "\n".join(lines)


def _play_name(tr: Translator, replayed: Replayed, number: int) -> str:
    if replayed.fork is None:
        return tr("Another") if number else tr("One play")
    if replayed.slip:
        return tr("With the slip") if number else tr("As written")
    own, other = (replayed.engines[n].game.configuration for n in (number, 1 - number))
    flags = added_flags(other, own)
    return tr("With {flags}", flags=flags) if flags else tr("Under the default reading")


def _watchers(game: ir.Game, plays: Sequence[Sequence[Step]]) -> list[int]:
    """The seats to whom two plays look the same until their last steps."""

    def looks(play: Sequence[Step], seat: int) -> object:
        return tuple(observe(game, step, seat) for step in noticed(game, play[:-1], seat))

    return [
        seat
        for seat in range(game.players)
        if len({looks(play, seat) for play in plays}) == 1
        and not any(is_silent(game, step, seat) for play in plays for step in play[-1:])
    ]


def _loop(replayed: Replayed, seat: int | None) -> int:
    """How many of the loop's steps the seat notices."""
    steps = replayed.plays[0][-replayed.loop :] if replayed.loop else ()
    return len(noticed(replayed.engine.game, steps, seat))


def _ending(words: Words, engine: Reference, steps: Sequence[Step], seat: int | None) -> str:
    if not steps:
        return ""
    table = [f"  {line}" for line in table_lines(words, engine, steps[-1].after, seat)]
    breaches = [
        "\n".join(breach_lines(words, engine, breach, steps[-1]))
        for breach in (steps[-1].breaches if seat is None else ())
    ]
    return sections("\n".join([words.tr("The table is then:"), *table]), *breaches)


def _leak(words: Words, replayed: Replayed, seat: int | None) -> str:
    told = (
        leak_lines(words, replayed.engine, replayed.plays, watcher)
        for watcher in _watchers(words.game, replayed.plays)
        if seat in (None, watcher)
    )
    return sections(*("\n".join(lines) for lines in told if len(lines) > 1))


def replay_text(
    replayed: Replayed, *, view: str | None = None, tr: Translator | None = None
) -> str:
    """With `view`, only what that seat saw."""
    seat, plays = _seat(replayed, view), replayed.plays
    words = _words(replayed.engine, tr, seat)
    parts = [_heading(words, replayed, seat)]
    if (fork := replayed.fork) is not None:
        shared = noticed(words.game, plays[0][:fork], seat)
        parts.append("\n".join(story(words, shared, seat=seat)))
        for number, (engine, steps) in enumerate(zip(replayed.engines, plays, strict=True)):
            own = _words(engine, tr, seat)
            rest = story(own, steps[fork:], seat=seat, first_number=len(numbered(shared)) + 1)
            parts.append("\n".join([f"{_play_name(words.tr, replayed, number)}:", *rest]))
            parts.append(_ending(own, engine, steps, seat))
    elif len(plays) == 2:
        watcher = min(_watchers(words.game, plays), default=None)
        parts.append("\n".join(twin_story(words, plays, seat=seat, watcher=watcher, whole=True)))
        parts.append(_leak(words, replayed, seat))
    else:
        for steps in plays:
            lines = looping_story(words, steps, replayed.loop, seat=seat, whole=True)
            parts += ["\n".join(lines), _ending(words, replayed.engine, steps, seat)]
    return sections(*parts)


def replay_json(
    replayed: Replayed, *, view: str | None = None, tr: Translator | None = None
) -> Json:
    seat = _seat(replayed, view)

    def step_json(words: Words, step: Step) -> Json:
        told = step_summary(words, step, seat)
        return {
            "headline": told.headline,
            "narration": list(told.narration),
            "changes": list(told.details),
            "violates": [str(breach.check) for breach in step.breaches if seat is None],
        }

    plays = []
    for engine, steps in zip(replayed.engines, replayed.plays, strict=True):
        words = _words(engine, tr, seat)
        table = storage_views(words, steps[-1].after, seat) if steps else []
        told = [step_json(words, s) for s in noticed(engine.game, steps, seat) if s.kind != "start"]
        plays.append({"steps": told, "table": {stored.name: stored.text for stored in table}})
    about = game_json(replayed.engine.game)
    return {**about, "check": replayed.check, "loop": _loop(replayed, seat), "plays": plays}


def _positions(replayed: Replayed, seat: int | None) -> list[list[int]]:
    """For each play, where the steps are that the seat is shown."""
    return [
        [n for n, s in enumerate(play) if s.kind != "start" and not is_silent(engine.game, s, seat)]
        or [0][: len(play)]
        for engine, play in zip(replayed.engines, replayed.plays, strict=True)
    ]


def step_through(
    replayed: Replayed, console: Terminal, *, view: str | None = None, tr: Translator | None = None
) -> None:
    seat, tr = _seat(replayed, view), tr or Translator()
    shown = _positions(replayed, seat)
    last = max(map(len, shown), default=0)
    usage = tr(
        "Enter: next step. b: back. A number: that step. e: the last. t: the table. "
        "v p2: as p2 sees it. v: see everything. q: quit."
    )
    console.show(sections(_heading(_words(replayed.engine, tr, seat), replayed, seat), usage))
    at, command = 0, ""
    while last and command != "q":
        verb, _, rest = command.partition(" ")
        chosen = seat_named(Words(replayed.engine.game, tr), rest.strip())
        jump = int(verb) if verb.isdecimal() and len(verb) < 10 else None
        if verb == "" and at == last:
            break
        if verb in ("", "b", "e") or jump is not None:
            target = {"": at + 1, "b": at - 1, "e": last}.get(verb, jump or 1)
            at = min(max(target, 1), last)
        elif verb == "v" and (chosen is not None or not rest):
            reached = max(shown, key=len)[at - 1]
            seat, shown = chosen, _positions(replayed, chosen)
            longest = max(shown, key=len)
            at, last = max(1, sum(n <= reached for n in longest)), len(longest)
        elif verb != "t":
            verb = "?"
        plays = [[play[n] for n in own] for play, own in zip(replayed.plays, shown, strict=True)]
        table = verb in ("t", "v") or at == last
        console.show(usage if verb == "?" else _moment(replayed, plays, at, seat, tr, table))
        answer = console.ask(f"[{at}/{last}]")
        command = "q" if answer is None else answer.casefold()


def _moment(
    replayed: Replayed,
    plays: list[list[Step]],
    at: int,
    seat: int | None,
    tr: Translator,
    table: bool,
) -> str:
    parts, loop = [], _loop(replayed, seat)
    for number, (engine, steps) in enumerate(zip(replayed.engines, plays, strict=True)):
        words = _words(engine, tr, seat)
        lines = story(words, steps[at - 1 : at], seat=seat, first_number=at)
        if loop and at == len(steps) - loop + 1:
            lines.insert(0, loop_notice(words, loop))
        ending = _ending(words, engine, steps[:at], seat) if table else ""
        parts.append(sections("\n".join(lines), ending))
        if len(plays) == 2 and number and parts[0] != parts[1]:
            parts = [f"{_play_name(tr, replayed, n)}:\n{part}" for n, part in enumerate(parts)]
    if len(plays) == 2 and replayed.fork is None and at == max(map(len, plays)):
        parts.append(_leak(_words(replayed.engine, tr, seat), replayed, seat))
    return sections(*dict.fromkeys(parts))
