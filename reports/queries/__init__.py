"""The query sheet for a publisher: writing it, and reading its answers back as rulings."""
