"""Each cause in English, for the spec's author. The API and JSON give these; nothing reads them."""

from collections.abc import Callable
from operator import attrgetter
from typing import assert_never

from engines import causes
from engines.facts import Instance, Shown

# Names a value or an instance. Between backticks, names stay as the spec writes them.
Namer = Callable[[Shown | Instance], str]
_AS_WRITTEN: Namer = attrgetter("text")

_REPEATS = {
    None: "a play can return to an earlier state, and so go on for ever",
    (True, True): "play can repeat for ever, with both the players' help and luck",
    (True, False): "play can repeat for ever if the players go along with it; it needs no luck",
    (False, True): "play can repeat for ever by luck; it needs no help from the players",
    (False, False): "play goes on for ever from here; it needs neither the players' help nor luck",
}
_SCRIPT_FAILURES = {
    "legal": "the move is legal",
    "endless": "the automatic phases never stop",
    "outcome_left": "no chance event is left for `{}`",
    "outcome_impossible": "`{}` cannot come up here",
}
_REVEAL_IT = "if players really do learn this, `reveal` what it depends on first"
# What completes "can tell two plays apart by", and how to mend it.
_CHANNELS: dict[causes.ChannelKind, tuple[str, str]] = {
    "told": ("a {0}", ""),
    "ranking": ("the final ranking", ""),
    "which": ("which {0} happens, `{1}` or `{2}`", _REVEAL_IT),
    "whether": ("whether a {0} happens", "{0} either way, or `reveal` the condition first"),
    "ending": (
        "whether the game ends",
        "to end on a hidden condition, `reveal` that condition first",
    ),
    "phase": (
        "the phase that comes next, `{0}` or `{1}`",
        "go the same way whatever is hidden, for instance by asking a player who can only pass;"
        " or `reveal` the condition first",
    ),
    "variable": (
        "the variable `{1}`, which is {2} or {3}",
        "hide `{0}` from them; or, " + _REVEAL_IT,
    ),
    "size": (
        "the size of `{0}`, which is {1} or {2}",
        "everybody sees the size of every zone; " + _REVEAL_IT,
    ),
    "marks": (
        "who has seen the pieces in `{0}`",
        "everybody knows who has seen each piece; " + _REVEAL_IT,
    ),
    "open_pieces": (
        "the pieces in `{0}`",
        "pieces that come into the open need a `reveal` first, or to be turned face up",
    ),
    "handed_pieces": (
        "the pieces in `{0}`",
        "pieces that are handed over face down need a `reveal` to their receiver",
    ),
    "narration": (
        "the narration, {0} or {1}",
        "everybody reads the narration, so leave this out of it; or, " + _REVEAL_IT,
    ),
    "actor": (
        "who is asked to act, {0} or {1}",
        "ask every player in turn, and let those pass who cannot act; or `reveal` who can",
    ),
    "moves": (
        "their legal moves: `{0}` is legal in only one",
        "allow the move either way, and `reveal` whether it works",
    ),
    "sight": ("seeing it", "declare it `hidden`, or `private` to another player"),
    "argument": ("the argument `{0}`", "mark that argument `secret`"),
}


def message(cause: causes.Cause | causes.RefusalCause, name: Namer = _AS_WRITTEN) -> str:
    """A clause, with no capital and no full stop."""
    match cause:
        case causes.TooFew(zone, amount, held, kind):
            taking = f"{name(kind)} must leave" if kind else "must be drawn from"
            return f"{amount} {taking} {name(zone)}, which holds {held}"
        case causes.TooMany(zone, held, kind, supply):
            limit = f"more than twice the supply of {supply}"
            return f"{name(zone)} would hold {held} {name(kind)}, {limit}"
        case causes.NoRoom(row, capacity):
            return f"{name(row)} has room for only {capacity}"
        case causes.NoPosition(row, held, first, last):
            wanted = f"position {first}" if first == last else f"positions {first} to {last}"
            return f"{name(row)} holds {held}, so it has no {wanted}"
        case causes.NotInRow():
            return f"`{cause.name}` holds too few of that kind"
        case causes.NegativeAmount(amount):
            return f"the amount is negative: {amount}"
        case causes.OutOfRange(what, value, type_):
            return f"{what} would be {name(value)}, outside {type_}"
        case causes.NoCandidates(builtin):
            if builtin is None:
                return "there is nothing to roll among"
            return f"`{builtin}` is given nothing to choose from"
        case causes.DivisionByZero(dividend):
            return f"{dividend} is divided by zero"
        case causes.LoopLimit(limit):
            return f"the loop goes round more than {limit} times"
        case causes.Required(reason, code):
            return reason or f"the rules say `{code}`"
        case causes.BadArgument(parameter, value, type_):
            return f"`{parameter}` must be in {type_}, and {name(value)} is not"
        case causes.PiecesMissing():
            return "those pieces are not there to choose"
        case causes.NotThere(piece, zone):
            return f"there is no {name(piece)} in {name(zone)}"
        case causes.NoSuchAction(phase):
            return f"`{phase}` has no such action" if phase else "the game is over"
        case causes.IsFalse():
            return "it is false here"
        case causes.Miscount(kinds):
            wrong = (f"{total} {name(kind)} where {due} should be" for kind, total, due in kinds)
            return f"the zones hold {', and '.join(wrong)}"
        case causes.Stuck(player):
            return f"{name(player)} has no legal move"
        case causes.DeadEnd(last):
            why = message(last, name)
            why = why if isinstance(last, causes.Stuck) else f"every way on meets a fault ({why})"
            return f"the game can no longer end: {why}"
        case causes.Trap(states):
            size = f"{states:,} states" if states > 1 else "one state"
            why = f"whatever the players and chance do, play never leaves a set of {size}"
            return f"the game can no longer end: {why}"
        case causes.OutOfReach():
            return _out_of_reach(cause)
        case causes.Repeats(needs):
            return _REPEATS[needs]
        case causes.StrategyFailed(player, how):
            if how == "goal":
                return f"{name(player)} has kept to the strategy, and yet what it `keeps` is false"
            return f"{name(player)} has no legal move that the strategy allows"
        case causes.Peek(player, read):
            what = f"{'what is in ' * (read.kind == 'zone')}`{read.text}`"
            return f"the strategy reads {what}, which {name(player)} cannot see"
        case causes.Leak(player, channel, branch):
            only = "; only one of them takes the branch `{}` at line {}"
            by = _channel(channel, name) + (only.format(*branch) if branch else "")
            return f"{name(player)} can tell two plays apart by {by}"
        case causes.SecretTold(player, secret, channel):
            return f"{name(player)} learns of `{secret.text}` from {_channel(channel, name)}"
        case causes.Unexpected(sides):
            found = (f"`{code}` is {name(value)}" for code, value in sides)
            return " and ".join(found) or "it is false"
        case causes.Refused(why_not, was_expected):
            other = " for another reason" * was_expected
            return f"the move is refused{other}: {message(why_not, name)}"
        case causes.ScriptFailed():
            return _SCRIPT_FAILURES[cause.how].format(cause.outcome)
    assert_never(cause)


def _channel(channel: causes.Channel, name: Namer) -> str:
    def worded(part: causes.Part) -> str:
        if isinstance(part, str | Shown):
            return part if isinstance(part, str) else name(part)
        return f'"{"".join(map(worded, part))}"' if part is not None else "silence"

    if channel == causes.Channel("whether", ("reveal",)):
        return "whether something is revealed"
    return _CHANNELS[channel.kind][0].format(*map(worded, channel.parts))


def hint(cause: causes.Cause) -> str:
    """How a leak or a told secret might be mended."""
    match cause:
        case (
            causes.Leak(channel=channel)
            | causes.SecretTold(channel=causes.Channel("sight" | "argument") as channel)
        ):
            return _CHANNELS[channel.kind][1].format(*channel.parts)
        case causes.SecretTold():
            return "if the rules mean this, allow the line with `until shown`, or add a `while`"
    return ""


def _out_of_reach(cause: causes.OutOfReach) -> str:
    names = ", ".join(f"{name} = {value}" for name, value in cause.bound)
    goal = f"the goal for {names}" if names else "the goal"
    ahead = f"all {cause.states:,} states from here on were tried"
    ahead = ahead if cause.states > 1 else "play cannot leave this state"
    if cause.lost_by is None:
        return f"no play from here reaches {goal} ({ahead})"
    if not cause.lost_by:
        return f"no play at all reaches {goal} ({ahead})"
    return f"{goal} was in reach until step {cause.lost_by}, and no play reaches it now ({ahead})"
