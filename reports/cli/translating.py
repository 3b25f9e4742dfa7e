"""Commands for a rulebook's translator."""

from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from reports.cli.flags import (
    CONFIGURED,
    CSV,
    FILE,
    GAME,
    JSON,
    PLAYED,
    REPLAYS,
    budget,
    flag,
    output_file,
    printed,
)
from reports.cli.running import command, conclude, run_on, warn

if TYPE_CHECKING:
    from reports.output.printing import Output
    from rulespec import Configuration


@command()
@click.argument("original", type=FILE)
@click.argument("translation", type=FILE, required=False)
@click.option("--glossary", type=FILE, help="A table or a PO file of terms.")
@printed(JSON, CSV)
def proofread(
    original: Path, translation: Path | None, glossary: Path | None, output: "Output"
) -> int:
    """Where does the translation say something else?

    Each file is Markdown, text, DOCX or a PDF with text. Of two in one language, it lists what
    changed. One alone is a bilingual PO, XLIFF or sheet, or else is searched for sentences that are
    open to two readings.
    """
    from reports.commands import proofread as shown
    from reports.proofreading import files

    result = files.proofread(original, translation, glossary=glossary)
    output.warn(result.warnings)
    output.show(result, shown.proofreading_text, shown.proofreading_json, shown.proofreading_csv)
    return result.exit_code


@command()
@GAME
@CONFIGURED
@flag("--only", multiple=True, metavar="AMBIGUITY", help="Judge just this one.")
@PLAYED
@budget("Seconds for each proof, and each reading's checks; 0 leaves them out.")
@printed(JSON, CSV, REPLAYS)
def ambiguities(game: str, configuration: "Configuration", output: "Output", **flags: Any) -> int:
    """Which unclear sentences matter?

    Each reading is judged at the fewest players for which it differs, unless --players is given.
    """
    import variants

    return conclude(run_on(variants.ambiguities, game, configuration, **flags), output)


@command()
@GAME
@click.option("--lang", required=True, metavar="TAG", help="The language, such as zh-TW or de.")
@output_file("The .po file to write or update. [default: beside the spec, where --lang finds it]")
def translate(game: str, lang: str, file: Path | None) -> None:
    """Write the catalogue of a game's texts, for a translator to fill in."""
    from reports.catalogues import writing
    from rulespec import load

    writing.translate(game, lang, file)
    warn(load(game))
