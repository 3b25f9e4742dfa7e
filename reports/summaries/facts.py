"""Facts that nobody asked about, as sentences, as text and as JSON."""

from typing import NamedTuple, assert_never

from properties.facts import kinds
from properties.facts.kinds import Found, Line
from properties.surveys import Survey
from reports.output import escaping
from reports.output.documents import Json
from reports.output.tables import paragraph, sections
from reports.stories.words import Words, place_in_spec
from reports.summaries.learning import line_of
from rulespec.plurals import counted


class Telling(NamedTuple):
    """What is so, how that is known, and what to do with the `code`."""

    message: str
    basis: str
    advice: str
    code: str


def _share(part: int, whole: int) -> str:
    """Never rounded to all or none."""
    if part in (0, whole):
        return f"{part / whole:.0%}"
    return f"{min(max(part / whole, 0.001), 0.999):.{0 if 0.1 <= part / whole <= 0.99 else 1}%}"


def _names(words: Words, names: tuple[str, ...]) -> str:
    return words.joined([f"`{each}`" for each in names])


def _uncounted(words: Words, fact: kinds.Uncounted, games: int) -> str:
    tr = words.tr
    left = tr(
        "{share} of games end with something left in {names} (up to {most}), which the ranking does not count, though it counts `{scored}`.",  # noqa: E501
        share=_share(fact.games, games),
        names=_names(words, fact.names),
        most=fact.most,
        scored=fact.scored,
    )
    upsets = fact.upsets and tr(
        "If each player kept their part, the winner would change in {share}.",
        share=_share(fact.upsets, games),
    )
    return words.sentences(left, upsets or "")


def _tie_break(words: Words, each: kinds.TieBreak, games: int) -> str:
    tr, key = words.tr, each.key
    best = (
        tr("the lowest `{key}`", key=key) if each.is_lowest else tr("the highest `{key}`", key=key)
    )
    if not each.settled:
        return tr("{best} (settled none)", best=best) if each.came else best
    return tr("{best} (settled {share})", best=best, share=_share(each.settled, games))


def _ties(words: Words, fact: kinds.Ties, found: Found) -> str:
    tr, games = words.tr, found.games
    if not fact.score:
        share = _share(fact.left, games)
        return tr("There is no `ranking`, so the win is shared in {share} of games.", share=share)
    level = tr(
        "{share} of games end with a tie for the lead on `{score}`.",
        share=_share(fact.level, games),
        score=fact.score,
    )
    if not fact.level:
        level = tr("No game ended with a tie for the lead on `{score}`.", score=fact.score)
    if not fact.breaks:
        return words.sentences(level, tr("Nothing breaks it, so the win is shared."))
    order = tr(", then ").join(_tie_break(words, each, games) for each in fact.breaks)
    if fact.left:
        left = tr("The win is shared in {share} of games.", share=_share(fact.left, games))
    elif found.verdict == "violated":
        left = tr("No win was shared in these games, but another play shows that one can be.")
    elif found.verdict == "proved":
        left = tr("It is proved that no win is ever shared.")
    else:
        left = tr("No win was shared in these games.")
    return words.sentences(level, tr("A tie goes to {order}.", order=order), left)


def _fixed(words: Words, fact: kinds.FixedByDeal, is_sure: bool) -> str:
    tr, parts = words.tr, {"holding": fact.holding, "player": fact.player}
    if is_sure:
        said = tr(
            "If `{holding}` while `{opening}`, as at the start, `{player}` cannot lose.",
            opening=fact.opening,
            **parts,
        )
    else:
        said = tr("If `{holding}` before any choice was made, `{player}` never lost.", **parts)
    loss = fact.zone and tr("To lose is here to end with an empty `{zone}`.", zone=fact.zone)
    opening = (
        tr("The deal can settle the game.") if is_sure else tr("The deal may settle the game.")
    )
    return words.sentences(opening, said, loss)


def _conserved(words: Words, fact: kinds.Conserved) -> str:
    tr, parts = words.tr, {"sum": fact.subject, "total": fact.total}
    if fact.total is None:
        return tr("No piece of `{name}` is made or lost, but no line says so.", name=fact.subject)
    said = tr("`{sum}` stays at {total}, but no line says so.", **parts)
    if fact.is_for_each:
        said = tr("For each player, `{sum}` stays at {total}, but no line says so.", **parts)
    apart = fact.apart and tr("It can differ in {phases}.", phases=_names(words, fact.apart))
    return words.sentences(said, apart or "")


def _message(words: Words, found: Found) -> str:
    tr, is_sure = words.tr, found.basis != "sampled"
    match fact := found.subject:
        case kinds.Uncounted():
            return _uncounted(words, fact, found.games)
        case kinds.Ties():
            return _ties(words, fact, found)
        case kinds.IdleKey(key=key):
            if is_sure:
                return tr("The tie-break `{key}` can never settle a tie.", key=key)
            text = {"key": key, "count": f"{fact.came:,}"}
            return tr(
                "The tie-break `{key}` settled none of the {count} ties that came to it.", **text
            )
        case kinds.FixedSeat():
            seat = words.seat(fact.seat)
            if fact.wins:
                sure = tr("{player} cannot lose.", player=seat)
                return sure if is_sure else tr("{player} lost no game.", player=seat)
            sure = tr("{player} cannot win.", player=seat)
            return sure if is_sure else tr("{player} won no game.", player=seat)
        case kinds.FixedByDeal():
            return _fixed(words, fact, is_sure)
        case kinds.NoChoiceMatters(deals=0):
            return tr("Nobody ever has a choice, so the rules and luck alone decide the game.")
        case kinds.NoChoiceMatters(deals=deals):
            return tr(
                "Choices may not matter: {count} deals each had one result, however played.",
                count=deals,
            )
        case kinds.NeverLegal(action=action, phase=phase):
            if is_sure:
                return tr("`{action}` in `{phase}` is never legal.", action=action, phase=phase)
            return tr(
                "`{action}` in `{phase}` was never played, and may never be legal.",
                action=action,
                phase=phase,
            )
        case kinds.IdleMove(move=move, is_void=True):
            return tr(
                "`{move}` can be legal and change nothing, not even whose turn it is.", move=move
            )
        case kinds.IdleMove(move=move):
            names = _names(words, fact.names)
            return tr("`{move}` can be legal and leave {names} unchanged.", move=move, names=names)
        case kinds.Conserved():
            return _conserved(words, fact)
    assert_never(fact)


def _basis(words: Words, found: Found) -> str:
    if found.basis == "proved":
        return words.tr("Proved.")
    if found.basis == "read":
        return words.tr("Read from the rules.")
    if isinstance(found.subject, kinds.IdleMove):
        return words.tr("Seen in play.")
    if found.basis == "shown" or isinstance(found.subject, kinds.Ties):
        return words.tr.plural("Seen in {count} game.", "Seen in {count} games.", found.games)
    return words.tr.plural(
        "Seen in {count} game, not proved.", "Seen in {count} games, not proved.", found.games
    )


def _advice(words: Words, line: Line, is_ties: bool) -> str:
    tr, game = words.tr, words.game
    if is_ties:
        purpose = tr("To demand a single winner")
    else:
        purpose = tr("To have it checked") if line.states else tr("To forbid it")
    if line.above:
        where = line_of(game, line.above)
        return tr("{purpose}, paste above line {line}:", purpose=purpose, line=where)
    if line.action:
        where = line_of(game, line.action)
        return tr(
            "{purpose}, paste last in the action at line {line}:", purpose=purpose, line=where
        )
    return tr("{purpose}, paste:", purpose=purpose)


def telling(words: Words, found: Found) -> Telling:
    line, is_ties = found.line, isinstance(found.subject, kinds.Ties)
    advice, code = (_advice(words, line, is_ties), line.text) if line else ("", "")
    return Telling(_message(words, found), _basis(words, found), advice, code)


def facts_text(survey: Survey) -> str:
    if not survey.games:
        return ""
    words, told = Words(survey.game), []
    played = f"{counted(survey.games, 'game')} of random play"
    played += f" for {survey.game.players} players" * (survey.game.players > 1)
    played += f", of which {survey.finished:,} ended" * (survey.finished < survey.games)
    if not survey.facts:
        return paragraph(f"Facts that you did not ask about: none stood out in {played}.")
    for number, found in enumerate(survey.facts, start=1):
        *sentences, code = telling(words, found)
        lines = [f"       {escaping.printable(each)}" for each in code.splitlines()]
        text = paragraph(" ".join(sentences), indent="   ", lead=f"{number}.".ljust(2) + " ")
        told.append("\n".join([text, *lines]))
    return sections(f"Facts that you did not ask about, from {played}", *told)


def facts_json(survey: Survey) -> Json:
    def line_json(line: Line) -> Json:
        places = {"action": line.action, "above": line.above}
        where = {key: span and place_in_spec(span) for key, span in places.items()}
        return {"text": line.text, "check": str(line.check), "states": line.states, **where}

    words = Words(survey.game)
    facts = [
        {
            "kind": each.subject.kind,
            "message": _message(words, each),
            "place": place_in_spec(each.span) if each.span.line else None,
            "basis": each.basis,
            "games": each.games,
            "paste": each.line and line_json(each.line) | {"verdict": each.verdict},
        }
        for each in survey.facts
    ]
    return {"facts": facts if survey.games else None}
