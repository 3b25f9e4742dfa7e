import os
import platform
from importlib.metadata import PackageNotFoundError, version
from tempfile import TemporaryDirectory

import click

from bench import (
    commands,
    editing,
    growth,
    peers,
    proofreading,
    shipped,
    stepping,
    table,
    training,
    walking,
)
from engines.native.threads import available_cores

_USUAL = (
    peers.peers,
    shipped.games,
    shipped.cores,
    shipped.compiling,
    shipped.memory,
    stepping.play,
    stepping.batch,
    table.table,
    walking.walk,
    growth.growth,
    commands.startup,
    editing.keystrokes,
    proofreading.proofread,
    commands.solving,
)
_SECTIONS = {
    each.__name__: each for each in (*_USUAL, shipped.search, training.trained, commands.checks)
}


@click.command()
@click.argument("sections", nargs=-1, type=click.Choice(list(_SECTIONS)))
def main(sections: tuple[str, ...]) -> None:
    """Print results beside their targets. `search`, `trained` and `checks` run only if named."""
    click.echo(f"{_machine()}\n\n| Measure | Result | Target | Met |\n|---|---|---|---|")
    with TemporaryDirectory() as cache:
        os.environ["RULESPEC_CACHE"] = cache
        for section in [_SECTIONS[name] for name in sections] or _USUAL:
            for row in section():
                met = {True: "yes", False: "**no**", None: ""}[row.met]
                click.echo(f"| {row.measure} | {row.result} | {row.target} | {met} |")


def _machine() -> str:
    system = f"{platform.system()} on {platform.machine()}, {available_cores()} cores"
    try:
        peer = f", OpenSpiel {version('open_spiel')}"
    except PackageNotFoundError:
        peer = ""
    return f"{system}, Python {platform.python_version()}{peer}."


if __name__ == "__main__":
    main()
