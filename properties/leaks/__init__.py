"""Who learns what: the checks `no_leak` and `secret:NAME`."""
