"""The FAQ and the report as pages."""
