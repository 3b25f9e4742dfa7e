"""The reference engine: plain Python, and the judge of every other engine."""

from engines.reference.engine import Reference

__all__ = ["Reference"]
