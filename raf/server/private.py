"""Files that only their owner may read."""

import os
import secrets
from pathlib import Path


def write_private(path: Path, text: str) -> None:
    """Replace a file with one that was never readable by others, nor half written."""
    draft = path.with_name(f".{path.name}.new")
    draft.unlink(missing_ok=True)
    with os.fdopen(os.open(draft, os.O_WRONLY | os.O_CREAT | os.O_EXCL, 0o600), "w", encoding="utf-8") as file:
        file.write(text)
    draft.replace(path)


def lasting_secret(path: Path, random_bytes: int = 32) -> str:
    """The secret in this file, generated on first use. It is safe in a URL."""
    if not path.exists():
        write_private(path, secrets.token_urlsafe(random_bytes))
    return path.read_text(encoding="utf-8")
