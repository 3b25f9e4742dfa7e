"""What one step showed and changed, in words. A seat is told only what it could see."""

import re
from collections.abc import Iterator
from itertools import groupby, product

from engines.places import Place
from engines.steps import Said, Step, Told
from engines.views import events_for
from reports.stories.reveals import subject_text
from reports.stories.scores import lowest_wins
from reports.stories.tabletop import Sight, shown_places, shown_variables
from reports.stories.words import Pieces, Words, capitalised, kind_of

_Draws = dict[tuple[Place, Place], Pieces]
_Route = tuple[Place | None, Place | None, Pieces]


def narration(words: Words, step: Step) -> list[str]:
    return [words.said(event) for event in step.events if isinstance(event, Said)]


def disclosures(words: Words, step: Step, seat: int | None) -> list[str]:
    """Rolls and reveals. Draws show as pieces that move, and the ranking as the result."""
    told = [each for each in events_for(step, seat) if isinstance(each, Told)]
    shown = (each for each in told if each.channel in ("roll", "reveal"))
    lines = [(told_text(words, each, step, seat), each.revealed) for each in shown]
    # One thing shown twice is told once, but like answers to several questions all count.
    runs = groupby((each for each in lines if each[0]), lambda each: (each[0], id(each[1])))
    return [line for (line, _), _ in runs]


def told_text(words: Words, told: Told, step: Step | None = None, seat: int | None = None) -> str:
    """As `seat` saw it in `step`. Empty for bookkeeping."""
    tr = words.tr
    value = words.shown(told.shown) if told.shown else told.text
    if told.channel == "draw":
        return tr("Drawn: {value}", value=value)
    if told.channel == "ranking":
        player, value = words.message(told.subject), _standing(words, told)
        return tr("Final standing of {player}: {value}", player=player, value=value)
    if not (subject := _instance_text(words, told)) and not words.tells_unlabelled:
        return ""
    if told.revealed:
        subject = subject_text(words, told.revealed, step, seat)
    if told.channel == "roll":
        return subject and tr("By chance, {thing}: {value}", thing=subject, value=value)
    seats = [words.seat(s) for s in range(words.game.players) if told.audience >> s & 1]
    who = tr("everyone") if len(seats) == words.game.players else words.joined(seats)
    if not subject:
        return tr("Shown to {who}: {value}", who=who, value=value)
    return tr("Shown to {who}, {thing}: {value}", who=who, thing=subject, value=value)


def _standing(words: Words, told: Told) -> str:
    return words.listed(
        words.value(key.family, -value if lowest_wins(words.game, n) else value)
        for n, (key, value) in enumerate(zip(words.game.ranking, told.values, strict=True))
    )


def _instance_text(words: Words, told: Told) -> str:
    """The zone or variable, if it is one that readers are shown."""
    whole, positions = told.subject, ""
    if not words.instance(whole) and (run := re.fullmatch(r"(.+)\[([0-9.]+)\]", whole)):
        whole, positions = run[1], run[2].replace("..", "-")
    instance = None if told.revealed else words.instance(whole)
    if not (instance and words.shows(kind_of(instance[0]), instance[0].name)):
        return ""
    name = words.storage(*instance)
    return words.tr("{thing}, place {place}", thing=name, place=positions) if positions else name


def changes(words: Words, step: Step, seat: int | None) -> list[str]:
    before, after = (Sight(words.game, state, seat) for state in (step.before, step.after))
    rolled = {e.subject for e in step.events if isinstance(e, Told) and e.channel == "roll"}
    draws = _draws(words, step, seat)
    drawing = {place for ends in draws for place in ends}
    touched = [p for p in shown_places(words) if p in drawing or _differs(p, step)]
    routes: list[_Route] = []
    for supply in words.game.supplies:
        places = [each for each in touched if each.zone.supply is supply]
        nets = {place: _net(place, before, after, draws) for place in places}
        routes += _routes(*({p: net[end] for p, net in nets.items() if net[end]} for end in (0, 1)))
    # A draw is told last, unless what it brought has already moved on.
    fed = {source for source, _, moved in routes if source and moved - before.pieces(source)}
    drawn: list[_Route] = [(*ends, pieces) for ends, pieces in draws.items()]
    routes = [*(r for r in drawn if r[1] in fed), *routes, *(r for r in drawn if r[1] not in fed)]
    lines = [_route_text(words, *route) for route in routes]
    for variable, at in shown_variables(words):
        was, now = step.before[cell := variable.cell(at)], step.after[cell]
        if was != now and after.sees(cell) and variable.label(at) not in rolled:
            old, new = (words.value(variable.type.family, each) for each in (was, now))
            name = capitalised(words.storage(variable, at))
            lines.append(words.tr("{thing}: {old} → {new}", thing=name, old=old, new=new))
    return lines


def _differs(place: Place, step: Step) -> bool:
    cells = slice(place.start, place.start + place.zone.width)
    return step.before[cells] != step.after[cells]


def _draws(words: Words, step: Step, seat: int | None) -> _Draws:
    """Those that the seat was told of, by source and target. A shuffle is none."""
    named = {each.label: each for each in shown_places(words)}
    found: _Draws = {}
    for told in events_for(step, seat):
        if isinstance(told, Told) and told.channel == "draw":
            source, _, target = told.subject.partition(" to ")
            if source != target and source in named and target in named:
                found.setdefault((named[source], named[target]), Pieces()).update(told.values)
    return found


def _net(place: Place, before: Sight, after: Sight, draws: _Draws) -> tuple[Pieces, Pieces]:
    """What left and what arrived, draws apart. A piece that is turned over does neither."""
    was, now = before.pieces(place), after.pieces(place)
    is_blind = place.zone.capacity is None and not after.sees(place.start + place.zone.COUNTS)
    for (source, target), drawn in draws.items():
        seen = Pieces({None: drawn.total()}) if is_blind else drawn
        now.update(seen if place == source else ())
        was.update(seen if place == target else ())
    lost, gained = was - now, now - was
    if (lost[None] and gained) or (gained[None] and lost):
        growth = now.total() - was.total()
        return +Pieces({None: -growth}), +Pieces({None: growth})
    return lost, gained


def _routes(sources: dict[Place, Pieces], targets: dict[Place, Pieces]) -> Iterator[_Route]:
    """Both ends of a movement are named only where the two states leave no doubt of them."""
    taken, put = (sum(each.values(), Pieces()) for each in (sources, targets))
    is_balanced = taken == put or (taken.total() == put.total() and (taken[None] or put[None]))
    if is_balanced and 1 in (len(sources), len(targets)):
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
