"""A game's catalogues: the texts that they hold, and finding and writing them."""
