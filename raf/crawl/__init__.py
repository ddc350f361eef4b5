"""Folders, archives, WARC files and feeds, read as captures of pages."""
