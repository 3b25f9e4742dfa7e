"""The command that holds players' questions against the FAQ."""

from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from reports.cli.flags import CONFIGURED, CSV, FILE, GAME, JSON, LANGUAGE, PLAYED, printed
from reports.cli.running import command, note, run_on

if TYPE_CHECKING:
    from reports.output.printing import Output
    from rulespec import Configuration


@command()
@GAME
@click.argument("questions", type=FILE)
@CONFIGURED
@LANGUAGE
@PLAYED
@printed(JSON, CSV)
def answers(
    game: str, questions: Path, configuration: "Configuration", output: "Output", **flags: Any
) -> None:
    """Which entry of the FAQ answers each of the players' own questions?

    QUESTIONS is a text file with one on each line, a .docx, or a sheet.
    """
    import variants
    from reports.asked.matching import Questions
    from reports.commands import answers as shown
    from rulespec import load

    asked = Questions(load(game), questions, flags.pop("lang"))
    result = asked.answered_by(run_on(variants.faq, game, configuration, evidence=False, **flags))
    output.warn(result.warnings)
    note(result.notices)
    output.show(result, shown.answers_text, shown.answers_json, shown.answers_csv)
