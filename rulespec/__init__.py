"""From the text of a spec to a `Game`."""

from rulespec.configuration import Configuration
from rulespec.diagnostics import InputError
from rulespec.ir.game import Game
from rulespec.spec import Spec, load, loads

__all__ = ["Configuration", "Game", "InputError", "Spec", "load", "loads"]
