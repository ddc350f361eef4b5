"""What a job learnt about titles and identifiers, kept with its result so that new pages can be read later."""

from typing import TypeVar

import msgspec

from raf.discover.identify import IdentifierRules
from raf.discover.new_page import SavedKnowledge
from raf.errors import RafError
from raf.offers.titles.lexicon import Lexicon
from raf.pipeline.job import Job

T = TypeVar("T")

_LEXICONS, _RULES = "learnt/lexicon/", "learnt/identifiers/"


def save_lexicon(job: Job, lexicon: Lexicon) -> None:
    _save(job, _LEXICONS, lexicon)


def save_rules(job: Job, rules: IdentifierRules) -> None:
    _save(job, _RULES, rules)


def load_lexicon(job: Job) -> Lexicon | None:
    """None before the job's seed stage, and for a job of a release that saved none."""
    return _load(job, _LEXICONS, Lexicon)


def load_knowledge(job: Job) -> SavedKnowledge:
    """All that `raf.discover.new_page.identify_page` needs. Load it once for many pages."""
    lexicon, rules = load_lexicon(job), _load(job, _RULES, IdentifierRules)
    if lexicon is None or rules is None:
        raise RafError(f"Job {job.id} has not kept what it takes to read new pages: run `raf link` again")
    return SavedKnowledge(lexicon, rules)


def _save(job: Job, prefix: str, value: object) -> None:
    """Until this job has finished, readers still use what the last finished one saved. Anything older goes."""
    job.kept.put(f"{prefix}{job.id}", msgspec.msgpack.encode(value))
    last = job.collection.last_result()
    wanted = {f"{prefix}{job.id}", f"{prefix}{last.job_id if last else job.id}"}
    job.kept.delete(set(job.kept.names(prefix)) - wanted)


def _load(job: Job, prefix: str, kind: type[T]) -> T | None:
    data = job.kept.get(f"{prefix}{job.id}")
    return None if data is None else msgspec.msgpack.decode(data, type=kind)
