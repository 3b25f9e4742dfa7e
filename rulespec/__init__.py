"""From the text of a spec to a `Game`."""

from typing import TYPE_CHECKING

from rulespec.exports import on_first_use

__all__ = [
    "Configuration",
    "CrossReference",
    "Game",
    "InputError",
    "Spec",
    "cross_reference",
    "load",
    "loads",
]

if TYPE_CHECKING:
    from rulespec.configuration import Configuration
    from rulespec.diagnostics import InputError
    from rulespec.ir.game import Game
    from rulespec.quotes.references import CrossReference, cross_reference
    from rulespec.spec import Spec, load, loads
else:
    __getattr__, __dir__ = on_first_use(
        __name__,
        Configuration="configuration",
        CrossReference="quotes.references",
        Game="ir.game",
        InputError="diagnostics",
        Spec="spec",
        cross_reference="quotes.references",
        load="spec",
        loads="spec",
    )
