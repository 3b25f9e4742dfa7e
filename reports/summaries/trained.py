"""What a comparison found among trained players, in words and in JSON."""

from reports.output.documents import Json
from reports.output.tables import paragraph
from reports.summaries.figures import figures_json
from rulespec.plurals import counted
from variants.experiments.trainings import Trained


def trained_method(trained: Trained) -> str:
    left_out = ""
    if any(trained.unfinished):
        base, variant = (f"{each / trained.games:.1%}" for each in trained.unfinished)
        left_out = (
            f" Games with no result are left out: {base} in the base, {variant} in the variant."
        )
    return paragraph(
        f"{trained.agent} was trained {counted(trained.trainings, 'time')} for each rule set, and"
        f" played {counted(trained.games, 'game')} of each against itself. The intervals cover the"
        f" luck of training; --trainings narrows them, and --effort trains for longer.{left_out}"
    )


def trained_json(trained: Trained) -> Json:
    return {
        "agent": trained.agent,
        "trainings": trained.trainings,
        "games": trained.games,
        "base": figures_json(trained.base) | {"unfinished": trained.unfinished[0]},
        "variant": figures_json(trained.variant) | {"unfinished": trained.unfinished[1]},
        "difference": figures_json(trained.difference),
        "significant": sorted(figure.key for figure in trained.real),
    }
