"""Tables: read as people and spreadsheets save them, and written so that no cell runs as a formula."""
