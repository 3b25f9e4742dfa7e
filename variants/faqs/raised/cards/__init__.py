"""Questions about cards and effects."""
