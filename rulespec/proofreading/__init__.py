"""Where a translation of a rulebook says something else. It needs no spec, and no model."""
