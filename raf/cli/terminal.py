"""Text for a terminal."""


def printable(text: str) -> str:
    """Crawled text on one line, with every character that a terminal would obey spelt out."""
    return "".join(char if char.isprintable() else ascii(char)[1:-1] for char in text)
