"""The named ways to compare two offers."""
