"""A result, scored against a user's truth file. Linking never imports this."""
