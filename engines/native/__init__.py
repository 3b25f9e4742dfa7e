"""The native engine: C generated from the lowered form, which plays whole batches of games."""
