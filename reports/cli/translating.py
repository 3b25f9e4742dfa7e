"""Commands for a rulebook's translator."""

import signal
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from reports.cli.flags import (
    CONFIGURED,
    CSV,
    FILE,
    GAME,
    JSON,
    LANGUAGE,
    PLAYED,
    REPLAYS,
    budget,
    effort,
    flag,
    output_file,
    printed,
)
from reports.cli.running import command, conclude, note, run, run_on, warn

if TYPE_CHECKING:
    from reports.output.printing import Output
    from rulespec import Configuration


@command()
@click.argument("original", type=FILE)
@click.argument("translation", type=FILE, required=False)
@click.option("--glossary", type=FILE, help="A table or a PO file of terms.")
@flag("--game", metavar="GAME", help="Play each slip in this game, and say what it does.")
@CONFIGURED
@PLAYED
@budget("Seconds for each slip's checks; 0 leaves them out.")
@effort("to rank by")
@printed(JSON, CSV, REPLAYS)
def proofread(
    original: Path,
    translation: Path | None,
    glossary: Path | None,
    game: str | None,
    configuration: "Configuration",
    output: "Output",
    **flags: Any,
) -> int:
    """Where does the translation say something else?

    Each file is Markdown, text, DOCX or a PDF with text. Of two in one language, it lists what
    changed. One alone is a bilingual PO, XLIFF or sheet, or else is searched for sentences that are
    open to two readings.
    """
    from reports.commands import proofread as shown
    from reports.proofreading import files
    from rulespec import Configuration, load

    read = partial(files.proofread, original, translation, glossary=glossary)
    if game is None:
        if configuration != Configuration() or any(each is not None for each in flags.values()):
            note(["the flags for playing are not used, since there is no --game."])
        result = read()
    else:
        result = run(read, game=(spec := load(game)), configuration=configuration, **flags)
        warn(spec)
    output.warn(result.warnings)
    note(getattr(result, "notices", ()))
    text = partial(shown.proofreading_text, folder=output.folder)
    output.show(result, text, shown.proofreading_json, shown.proofreading_csv)
    return 128 + signal.SIGINT if getattr(result, "partial", False) else result.exit_code


@command()
@GAME
@CONFIGURED
@flag("--only", multiple=True, metavar="AMBIGUITY", help="Judge just this one.")
@click.option(
    "--discover", is_flag=True, help="Also propose readings that the spec does not declare."
)
@PLAYED
@budget("Seconds for each proof, and each reading's checks; 0 leaves them out.")
@effort("to rank by")
@output_file("Also write the query sheet for the publisher: a .xlsx or .html file.")
@LANGUAGE
@printed(JSON, CSV, REPLAYS)
def ambiguities(game: str, configuration: "Configuration", output: "Output", **flags: Any) -> int:
    """Which unclear sentences matter?

    Each reading is judged at the fewest players for which it differs, unless --players is given.
    """
    import variants
    from reports.catalogues.finding import translator
    from reports.publishing import QuerySheet
    from rulespec import load

    tr, file = translator(spec := load(game), flags.pop("lang")), flags.pop("file")
    sheet = file and QuerySheet(spec, file, tr)
    result = run_on(variants.ambiguities, game, configuration, **flags)
    code = conclude(result, output, tr)
    if sheet and result.partial:
        note([f"the results are partial, so {file} is not written"])
    elif sheet:
        sheet.write(result)
    (sheet.tr if sheet else tr).note_fallbacks()
    return code


@command()
@GAME
@click.argument("sheet", type=FILE)
@click.option("--by", metavar="NAME", help="Who answered, where the sheet does not say.")
@click.option("--on", metavar="DATE", help="When, where the sheet does not say: 2027-01-31.")
@click.option("--dry-run", is_flag=True, help="Show the rulings, and write nothing.")
@printed(JSON)
def rulings(game: str, sheet: Path, output: "Output", **flags: Any) -> None:
    """Read an answered query sheet back, and add its rulings to the spec."""
    from reports.commands import rulings as shown
    from reports.queries.recording import record_rulings
    from rulespec import load

    recorded = record_rulings(spec := load(game), sheet, **flags)
    warn(spec)
    output.warn(recorded.warnings)
    output.show(recorded, shown.recorded_text, shown.recorded_json)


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
