"""From the text of a spec to a `Game`."""

from typing import TYPE_CHECKING

from rulespec.exports import on_first_use

__all__ = ["Configuration", "Game", "InputError", "Spec", "load", "loads"]

if TYPE_CHECKING:
    from rulespec.configuration import Configuration
    from rulespec.diagnostics import InputError
    from rulespec.ir.game import Game
    from rulespec.spec import Spec, load, loads
else:
    __getattr__, __dir__ = on_first_use(
        __name__,
        Configuration="configuration",
        Game="ir.game",
        InputError="diagnostics",
        Spec="spec",
        load="spec",
        loads="spec",
    )
