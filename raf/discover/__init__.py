"""The loop that discovers identifiers: search, extract, filter, iterate (sections 3 to 5)."""
