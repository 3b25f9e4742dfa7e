"""What one step showed and changed, in words. A seat is told only what it could see."""

from collections.abc import Iterator
from dataclasses import replace
from itertools import groupby, product

from engines.facts import Instance, Shown
from engines.places import Place
from engines.steps import Move, Revealed, Route, Slots, State, Step, Told
from engines.views import events_for, news_for, pieces, sees
from reports.stories.results import standing_text
from reports.stories.reveals import subject_text
from reports.stories.tabletop import shown_places, shown_variables
from reports.stories.words import Pieces, Words, capitalised
from rulespec import ir
from rulespec.ir.analysis import walk

_Draws = dict[tuple[Place, Place], Pieces]
_Transfer = tuple[Place | None, Place | None, Pieces]


def narration(words: Words, step: Step) -> list[str]:
    return [words.said(event) for event in step.narration]


def disclosures(words: Words, step: Step, seat: int | None) -> list[str]:
    """Rolls and reveals. Draws show as pieces that move, and the ranking as the result."""
    told = [each for each in news_for(words.game, step, seat) if isinstance(each, Told)]
    choices = {each.span: each for each in words.game.simultaneous}
    shown = (n for n in told if n.channel in ("roll", "reveal") and n.span not in choices)
    lines = [(told_text(words, each, step, seat), each.about) for each in shown]
    # One thing shown twice is told once, but like answers to several questions all count.
    runs = groupby((line, isinstance(of, Revealed) and id(of)) for line, of in lines if line)
    made = dict.fromkeys((choices[n.span], _chooser(n)) for n in told if n.span in choices)
    moves = (_choice_text(words, step, *each, seat) for each in made)
    return [*moves, *(line for (line, _), _ in runs)]


def _chooser(told: Told) -> int:
    """Whose choice in a phase `by all` it shows."""
    if isinstance(told.about, Instance):
        return told.about.at[0]
    assert isinstance(told.about, Revealed)
    loads = (each for each in walk([told.about.expression]) if isinstance(each, ir.Load))
    return next(loads).indices[0].low


def _choice_text(
    words: Words, step: Step, choice: ir.Simultaneous, chooser: int, seat: int | None
) -> str:
    state, arguments = step.before, list[int]()
    number = state[choice.which.cell([chooser])] if choice.which else 0
    records = [each for each in choice.records if each.action == number]
    for kept in (each.variable for each in records):
        arguments += (state[kept.cell(at)] for at in kept.instances() if at[0] == chooser)
    parameters = tuple(each.parameter for each in records)
    action = replace(words.game.phases[choice.phase].actions[number], parameters=parameters)
    hides = seat not in (None, chooser)
    move = words.action(action, Move(number, tuple(arguments)), hide_secrets=hides)
    return words.tr("{player}: {move}", player=capitalised(words.seat(chooser)), move=move)


def told_text(words: Words, told: Told, step: Step | None = None, seat: int | None = None) -> str:
    """As `seat` saw it in `step`. Empty for bookkeeping."""
    tr, about = words.tr, told.about
    if isinstance(about, Shown):
        player, value = words.shown(about), standing_text(words, told.values)
        return tr("Final standing of {player}: {value}", player=player, value=value)
    value = words.shown(told.shown[0])
    if isinstance(about, Route):
        return tr("Drawn: {value}", value=value)
    subject = "" if isinstance(about, Revealed) else _instance_text(words, about)
    if not (subject or words.tells_unlabelled):
        return ""
    if isinstance(about, Revealed):
        subject = subject_text(words, about, step, seat)
    if told.channel == "roll":
        return subject and tr("By chance, {thing}: {value}", thing=subject, value=value)
    seats = [words.seat(s) for s in range(words.game.players) if told.audience >> s & 1]
    who = tr("everyone") if len(seats) == words.game.players else words.joined(seats)
    if not subject:
        return tr("Shown to {who}: {value}", who=who, value=value)
    return tr("Shown to {who}, {thing}: {value}", who=who, thing=subject, value=value)


def _instance_text(words: Words, about: Instance | Slots) -> str:
    """The zone or variable, if it is one that readers are shown."""
    if isinstance(about, Instance):
        return words.instance(about) if words.shows(about.kind, about.name) else ""
    row, place = _instance_text(words, about.row), positions(about.first, about.last)
    return row and words.tr("{thing}, place {place}", thing=row, place=place)


def positions(first: int, last: int) -> str:
    return str(first) if first == last else f"{first}-{last}"


def changes(words: Words, step: Step, seat: int | None) -> list[str]:
    game = words.game
    rolled = {e.about for e in step.events if isinstance(e, Told) and e.channel == "roll"}
    draws = _draws(words, step, seat)
    drawing = {place for ends in draws for place in ends}
    touched = [p for p in shown_places(words) if p in drawing or _differs(p, step)]
    routes: list[_Transfer] = []
    for supply in words.game.supplies:
        places = [each for each in touched if each.zone.supply is supply]
        nets = {place: _net(game, step, place, seat, draws) for place in places}
        routes += _routes(*({p: net[end] for p, net in nets.items() if net[end]} for end in (0, 1)))
    # A draw is told last, unless what it brought has already moved on.
    fed = {
        source
        for source, _, moved in routes
        if source and moved - pieces(game, step.before, source, seat)
    }
    drawn: list[_Transfer] = [(*ends, moved) for ends, moved in draws.items()]
    routes = [*(r for r in drawn if r[1] in fed), *routes, *(r for r in drawn if r[1] not in fed)]
    lines = [_route_text(words, a, b and _landed(b, moved, step), moved) for a, b, moved in routes]
    for variable, at in shown_variables(words):
        was, now = step.before[cell := variable.cell(at)], step.after[cell]
        if (
            was != now
            and all(sees(game, state, variable, at, seat) for state in (step.before, step.after))
            and Instance.of(variable, at) not in rolled
        ):
            old, new = (words.value(variable.type.family, each) for each in (was, now))
            name = capitalised(words.storage(variable, at))
            lines.append(words.tr("{thing}: {old} → {new}", thing=name, old=old, new=new))
    return lines


def _differs(place: Place, step: Step) -> bool:
    cells = (slice(part.start, part.start + part.zone.width) for part in place.parts)
    return any(step.before[each] != step.after[each] for each in cells)


def _landed(target: Place, moved: Pieces, step: Step) -> Place:
    """The end of a deck that has grown by all those pieces, or else the target as a whole."""
    grown = {part: step.after[part.start] - step.before[part.start] for part in target.parts}
    found = [part for part, growth in grown.items() if growth > 0]
    return found[0] if len(found) == 1 and grown[found[0]] >= moved.total() else target


def _draws(words: Words, step: Step, seat: int | None) -> _Draws:
    """Those that the seat was told of, by source and target. A shuffle is none."""
    named = {each.instance: each for each in shown_places(words)}
    found: _Draws = {}
    for told in events_for(step, seat):
        if isinstance(told, Told) and isinstance(told.about, Route):
            source, target = map(words.whole, told.about)
            if source != target and source in named and target in named:
                found.setdefault((named[source], named[target]), Pieces()).update(told.values)
    return found


def _net(
    game: ir.Game, step: Step, place: Place, seat: int | None, draws: _Draws
) -> tuple[Pieces, Pieces]:
    """What left and what arrived, draws apart. A piece that is turned over does neither."""
    was, now = (pieces(game, state, place, seat) for state in (step.before, step.after))

    def seen(drawn: Pieces, state: State) -> Pieces:
        is_blind = not (place.zone.capacity or sees(game, state, place.zone, place.at, seat))
        return Pieces({None: drawn.total()}) if is_blind else drawn

    for (source, target), drawn in draws.items():
        now.update(seen(drawn, step.after) if place == source else ())
        was.update(seen(drawn, step.before) if place == target else ())
    lost, gained = was - now, now - was
    if (lost[None] and gained) or (gained[None] and lost):
        growth = now.total() - was.total()
        return +Pieces({None: -growth}), +Pieces({None: growth})
    return lost, gained


def _routes(sources: dict[Place, Pieces], targets: dict[Place, Pieces]) -> Iterator[_Transfer]:
    """Both ends of a movement are named only where the two states leave no doubt of them."""
    taken, put = (sum(each.values(), Pieces()) for each in (sources, targets))
    is_balanced = taken == put or (taken.total() == put.total() and (taken[None] or put[None]))
    # Told by several ends that are not seen, pieces in plain view at the other would go unnamed.
    names_all = (
        bool(taken[None]) == bool(put[None]) or len(sources if taken[None] else targets) == 1
    )
    if is_balanced and names_all and 1 in (len(sources), len(targets)):
        for (source, lost), (target, gained) in product(sources.items(), targets.items()):
            says_more = len(targets) == 1 and (len(sources) > 1 or gained[None] > lost[None])
            yield source, target, lost if says_more else gained
    else:
        yield from ((source, None, lost) for source, lost in sources.items())
        yield from ((None, target, gained) for target, gained in targets.items())


def _route_text(words: Words, source: Place | None, target: Place | None, moved: Pieces) -> str:
    tr, either = words.tr, source or target
    assert either
    ends = {"source": source, "target": target}
    parts = {end: words.storage(at.zone, at.at) for end, at in ends.items() if at}
    parts["pieces"] = words.pieces(either.zone.supply.family, moved)
    if source and target:
        return tr("From {source} to {target}: {pieces}", **parts)
    return (
        tr("From {source}: {pieces}", **parts) if source else tr("To {target}: {pieces}", **parts)
    )
