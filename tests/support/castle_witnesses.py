"""Finds the saved plays that Castle Nightingale offers as witnesses.

After a change to its rules or data, run `python -m tests.support.castle_witnesses`.
"""

import json
from itertools import count
from random import Random

import numpy as np

import rulespec
from engines.agents.registry import seat_agents
from engines.agents.strategies import allowed_moves
from engines.play import replays
from engines.reference import Reference
from engines.simulation.reference_runner import meets
from engines.simulation.simulator import Setup, Simulator
from engines.steps import action_of, argument_values
from engines.views import describe
from rulespec import Configuration

SPEC = rulespec.load("castle-nightingale")
FOLDER = SPEC.path.parent / "stalemate" / "witnesses"
GAMES = 20_000
TRIES = 12
LONGEST_LASSO = 800


def strategy(game, name):
    game = configured(*game.configuration.variants, str(FOLDER.parent / "no_smoke.rules"))
    return next(each for each in game.strategies if each.name == name)


def played(game, agents, start=None):
    """A simulator, and its games' lengths, metrics and wins for the ninja."""
    simulator = Simulator(game, Setup(agents=seat_agents(game, agents), start=start), games=GAMES)
    batches = list(simulator.batches(range(GAMES if start is None else 200)))
    moves, metrics, wins = (
        np.concatenate([getattr(batch, field) for batch in batches])
        for field in ("moves", "metrics", "win_shares")
    )
    return simulator, moves, dict(zip((m.name for m in game.metrics), metrics.T, strict=True)), wins


def openings(game, name):
    """Plays from the set-up to the condition of that strategy, the shorter ones first."""
    engine, start = Reference(game), strategy(game, name).claim.start
    simulator, moves, metrics, _ = played(game, ["random+careful", "random+warden"])
    for number in np.argsort(moves, kind="stable"):
        if metrics["endgame_rounds"][number]:
            steps = simulator.steps(int(number))
            met = [n for n, step in enumerate(steps) if engine.holds(start, step.after)]
            if met:
                yield steps[: met[0] + 1]


def refutation(game, name, *, out_of_reach=False):
    """The ninja wins though the samurai keeps to the strategy, and if asked, beyond any chase."""
    engine, plan = Reference(game), strategy(game, name)
    escape = next(edge for edge in game.edges if edge.name == "out_of_reach")

    def keeps_to_it(step):
        return not step.move or allowed_moves(engine, plan, step.before, [step.move])

    for opening in openings(game, name):
        simulator, moves, _, wins = played(game, ["random+bold", "random+guard"], opening[-1].after)
        for number in np.argsort(moves, kind="stable"):
            rest = simulator.steps(int(number))[1:] if wins[number, 0] else []
            escapes = not out_of_reach or any(meets(engine, escape, step) for step in rest[-12:])
            if rest and escapes and all(map(keeps_to_it, rest)):
                return opening + rest
    raise AssertionError(f"no play refutes {name}")


def reluctance(game, state, table, move):
    """How much a move threatens to end the game, for two players who want it to go on."""
    action = action_of(game, state, move)
    words = [each.type.family.label(values[0]) for each, values in argument_values(action, move)]
    is_lidded = {name[7:-1]: text == "true" for name, text in table.items() if "lidded[" in name}
    vases = [text for name, text in table.items() if name.startswith("vase_at")]
    match action.name, words:
        case (("jump" | "climb" | "change_pace" | "add_tile" | "take_back" | "cross_garden"), _):
            return 9
        case "plan", [card, _]:
            return card.startswith("lid")
        case "plot", [card]:
            return not card.startswith("lift")
        case "stride", [room]:
            return room.removeprefix("room_") in is_lidded
        case "step", [cell]:
            return 2 * (cell in vases)
        case "stand", [cell]:
            return cell in vases
    return 0


def lasso(game, opening, seed):
    """Moves and outcomes depend on the state alone, so play repeats unless it ends."""
    engine, guard = Reference(game, audit=False), strategy(game, "guard")
    steps, seen, taste, random = list(opening), {}, {}, Random(seed)

    def liking(key):
        return taste.setdefault(key, random.random())

    def chance(odds):
        return min((value for value, _ in odds.possible()), key=lambda v: liking((odds.family, v)))

    def attempts(state):
        if engine.is_automatic(state):
            return [None]
        moves = engine.moves(state)
        moves = allowed_moves(engine, guard, state, moves) or moves
        table = describe(game, state)
        return sorted(
            moves, key=lambda m: (reluctance(game, state, table, m), liking((state[0], m)))
        )

    def is_quiet(step):
        return not any("sings!" in each.text or "catches" in each.text for each in step.events)

    while (state := steps[-1].after) not in seen:
        seen[state] = len(steps)
        tried = (engine.step(state, move, chance) for move in attempts(state))
        step = next(filter(is_quiet, tried), None)
        if step is None or len(seen) > LONGEST_LASSO:
            return None
        if engine.is_over(step.after):
            return None
        steps.append(step)
    return steps, len(steps) - seen[state]


def shortest_lasso(game, opening):
    found = []
    for seed in count():
        found += filter(None, [lasso(game, opening, seed)])
        if found and seed >= TRIES:
            return min(found, key=lambda each: len(each[0]))


def save(name, check, game, steps, loop=0):
    """One step a line, which keeps the file small and its changes readable."""
    text = json.dumps(replays.record(SPEC, game, steps, check=check, loop=loop))
    (FOLDER / f"{name}.json").write_text(text.replace(' {"phase"', '\n{"phase"') + "\n")
    print(name, len(steps), "steps, of which", loop, "repeat", flush=True)


def configured(*variants, readings=()):
    return SPEC.game(Configuration.from_flags(variants=variants, readings=readings))


def main():
    FOLDER.mkdir(exist_ok=True)
    base = configured()
    save("one_vase", "invariant:never_one_vase", base, next(openings(base, "guard")))
    save("smoke", "strategy:guard", base, refutation(base, "guard", out_of_reach=True))
    plan = "guard_without_smoke"
    save("idle", "terminates", base, *shortest_lasso(base, [Reference(base).start()]))
    for fix in ("fix_1", "fix_1_simple"):
        game = configured(fix)
        save(f"opening_{fix}", "strategy:guard", game, refutation(game, plan))
    save("no_smoke", f"strategy:{plan}", base, next(openings(base, plan)))
    for game in (base, configured("fix_1"), configured("fix_1_simple")):
        name = "_".join(("endless", *game.configuration.variants))
        endless = shortest_lasso(game, next(openings(game, "guard")))
        save(name, "terminates:one_vase", game, *endless)


if __name__ == "__main__":
    main()
