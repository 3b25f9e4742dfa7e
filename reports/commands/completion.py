"""What a shell may offer after each flag."""

from engines.agents.registry import AGENTS
from reports.commands.listing import check_names
from rulespec import Configuration, InputError, Spec, catalogue, ir, load

_MOST_VALUES_OFFERED = 20


def candidates(flag: str, game: str | None, variants: tuple[str, ...] = ()) -> list[str]:
    """Nothing if the spec is missing or wrong, since an error would land in the user's prompt."""
    if flag in ("game", "--game"):
        return list(catalogue.shipped())
    try:
        spec = load(game or "")
        if flag in ("--with", "--against"):
            return [each.name for each in spec.variants]
        return _of_game(flag, spec, spec.game(Configuration(variants=variants)))
    except InputError:
        return []


def _of_game(flag: str, spec: Spec, game: ir.Game) -> list[str]:
    match flag:
        case "--read":
            return [f"{a.name}={r.name}" for a in game.ambiguities for r in a.readings]
        case "--set":
            return [f"{each.name}={value}" for each in game.options for value in _values(each)]
        case "--vary":
            kinds = (kind for supply in game.supplies for kind in supply.family.labels)
            return [f"{each.name}=" for each in game.options] + [f"{k}.copies=" for k in kinds]
        case "check --only":
            return list(check_names(spec, game))
        case "audit --only":
            from rulespec.slips.generator import slips_of

            slips = slips_of(spec, game.configuration)
            return [*dict.fromkeys(n for each in slips for n in (each.kind, each.owner.name))]
        case "ambiguities --only":
            return [each.name for each in game.ambiguities]
        case "balance --only":
            from variants.experiments.restrictions import subjects_of

            return [*dict.fromkeys(n for each in subjects_of(game) for n in each[1:] if n)]
        case "--approve":
            from variants.faqs.edits import read_edits

            return ["all", *read_edits(spec).entries]
        case "--aim":
            return ["moves=", *(f"{each.name}=" for each in game.metrics)]
        case "--from":
            return [each.name for each in game.positions]
        case "--players":
            return list(map(str, spec.player_counts(game.configuration)))
        case "--agents" | "solve --agents":
            agents = AGENTS if flag == "--agents" else ("best", "random")
            held = ["", *(f"+{each.name}" for each in game.strategies)]
            return [agent + strategy for agent in agents for strategy in held]
    return []


def _values(option: ir.Option) -> list[str]:
    if option.type.count > _MOST_VALUES_OFFERED:
        return [""]
    return [option.type.family.label(value) for value in option.type.values]
