"""What must be shown of the checks that one state or one step can violate."""
