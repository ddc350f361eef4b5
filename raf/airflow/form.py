"""The form of `raf_link`, and RAF's messages in its words."""

import re
from typing import Any

FIELDS: dict[str, dict[str, Any]] = {
    "crawls": {
        "default": None,
        "type": ["null", "array"],
        "items": {"type": "string"},
        "title": "Crawls",
        "description": "Folders, archives, WARC files, feeds or URLs, one on each line. "
        "Relative paths start at RAF's home. Leave the whole form empty to link the example. "
        "A backfill takes none: it reads the inbox.",
    },
    "inbox": {
        "default": False,
        "type": "boolean",
        "title": "Read the inbox",
        "description": "Also link the finished crawls that are new in the inbox.",
    },
    "out": {
        "default": None,
        "type": ["null", "string"],
        "title": "Output folder",
        "description": "Each folder is a collection of its own, and the same folder again continues it. "
        "Empty means results/main, which the inbox feeds.",
    },
    "master": {
        "default": None,
        "type": ["null", "string"],
        "title": "Master catalogue",
        "description": "A feed of your own products, to match the offers to. It also holds for later runs, until you "
        "give another, or the word none.",
    },
    "seeds": {
        "default": None,
        "type": ["null", "string"],
        "title": "Seed file",
        "description": "A file of identifiers to start from, one on each line. Few crawls need one.",
    },
    "columns": {
        "default": None,
        "type": ["null", "string"],
        "title": "Columns file",
        "description": "A table with the header column,role that says what columns of feeds hold, where RAF gets it "
        "wrong. It also holds for later runs.",
    },
    "min_confidence": {
        "default": None,
        "type": ["null", "number"],
        "title": "Least confidence",
        "description": "The probability, between 0 and 1, that a link needs. Higher gives fewer wrong links and more "
        "missing ones. It also holds for later runs.",
    },
    "refit": {
        "default": False,
        "type": "boolean",
        "title": "Refit",
        "description": "Learn everything anew and link all pages, even if few have changed since the last refit.",
    },
    "withdraw": {
        "default": None,
        "type": ["null", "array"],
        "items": {"type": "string"},
        "title": "Withdraw",
        "description": "Crawls to take out of the collection, one on each line. The captures they replaced come back.",
    },
}
"""The arguments of each `Param`. A field is named as the command line's option that it stands for."""

_OPTION = re.compile(r"(?<= )--([a-z][a-z-]*)")
_ADVICE = {
    "Run the same command again": "Clear the run to resume",
    "run the same command again": "clear the run to resume",
    "start it anew": "clear the whole run to start a new job",
}


def in_form_words(message: str) -> str:
    """The pipeline words its advice for the command line: "choose another --out"."""

    def title(option: re.Match[str]) -> str:
        field = FIELDS.get(option[1].replace("-", "_"))
        return option[0] if field is None else f"“{field['title']}”"

    for command_line, airflow in _ADVICE.items():
        message = message.replace(command_line, airflow)
    return _OPTION.sub(title, message)
