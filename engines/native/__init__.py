"""The native engine: C generated from the lowered form, which plays whole batches of games."""

from typing import TYPE_CHECKING

from rulespec.exports import on_first_use

__all__ = ["NativePlayer", "Unavailable"]

if TYPE_CHECKING:
    from engines.native.codegen.unit import Unavailable
    from engines.native.player import NativePlayer
else:
    __getattr__, __dir__ = on_first_use(__name__, NativePlayer="player", Unavailable="codegen.unit")
