"""The native engine: C generated from the lowered form, which plays whole batches of games."""

from engines.native.player import NativePlayer
from engines.native.unit import Unavailable

__all__ = ["NativePlayer", "Unavailable"]
