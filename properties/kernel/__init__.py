"""The only code that can say `proved`. It takes nothing from search on trust."""
