"""The native engine: C generated from the lowered form, which plays whole batches of games."""

from typing import TYPE_CHECKING

from rulespec.exports import on_first_use

__all__ = ["NativeRunner", "Unavailable"]

if TYPE_CHECKING:
    from engines.native.codegen.unit import Unavailable
    from engines.native.runner import NativeRunner
else:
    __getattr__, __dir__ = on_first_use(__name__, NativeRunner="runner", Unavailable="codegen.unit")
