"""What `compare` shows."""

from reports.documents import Json, ReplayFolder
from reports.figures import bound_text, figure_key, figures_json, label, number, value_text
from reports.listings import assumed_text, heading
from reports.simulations import PARTIAL, left_out_text, method_text, simulation_json
from reports.tables import Table, sections
from reports.violations import violations_text
from variants import Comparison


def comparison_table(result: Comparison) -> Table:
    rows = [
        (
            label(result.base.game, figure),
            value_text(result.base.estimates[figure], share=figure.is_share),
            value_text(result.variant.estimates[figure], share=figure.is_share),
            number(each, share=figure.is_share, signed=True),
            "real"
            if figure in result.real
            else f"none larger than {bound_text(each, share=figure.is_share)}",
        )
        for figure, each in result.difference.estimates.items()
    ]
    return Table(("Figure", "Base", "Variant", "Difference", ""), rows, right=(1, 2))


def comparison_csv(result: Comparison) -> Table:
    rows = [(figure_key(figure), *each) for figure, each in result.difference.estimates.items()]
    return Table(("figure", "difference", "low", "high"), rows)


def comparison_text(result: Comparison, folder: ReplayFolder | None = None) -> str:
    base, variant = result.base, result.variant
    return sections(
        PARTIAL if result.partial else "",
        heading(variant.game),
        violations_text(variant.violations, folder, "The variant"),
        violations_text(base.violations, folder, "The base game"),
        comparison_table(result).text(),
        left_out_text(base, " for the base"),
        left_out_text(variant, " for the variant"),
        f"{method_text(base, ' of each')}\n{assumed_text(base.game, variant.game)}",
    )


def comparison_json(result: Comparison) -> Json:
    return {
        "base": simulation_json(result.base),
        "variant": simulation_json(result.variant),
        "difference": figures_json(result.difference),
        "real": sorted(map(figure_key, result.real)),
        "partial": result.partial,
    }
