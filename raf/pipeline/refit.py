"""Whether a job learns everything anew, or links only the changed pages with what an earlier job learnt."""

from importlib.metadata import version

import msgspec
from msgspec import Struct
from msgspec.structs import replace

from raf.match.model import default_model
from raf.offers.reading import READER_VERSION
from raf.page.version import PARSER_VERSION
from raf.pipeline.batches import page_count, site_batches
from raf.pipeline.job import Job
from raf.pipeline.learnt import LearntState, learnt_before
from raf.pipeline.review import read_corrections
from raf.pipeline.state import working_state
from raf.resolve.linkage import MIN_CONFIDENCE
from raf.resolve.result import Corrections
from raf.store.columns import fingerprint
from raf.store.jobs import finished_requests

SMALL_COLLECTION = 10_000
"""With fewer pages a refit takes seconds, and each new page may teach it something."""

MOST_CHANGED = 0.1
"""The share of the pages that may be added, changed or removed from one refit to the next."""

MOST_UNLEARNT = 0.02
"""The share that may be on sites which have no extractors yet."""


class Fit(Struct, frozen=True):
    """A refit, and what has happened since."""

    job: int
    settings: bytes
    pages: int
    changed: int = 0


class Drift(Struct, frozen=True):
    """Of some sites, since the last job."""

    changed: int
    unlearnt: int
    """The pages of those sites that the last refit did not see."""
    has_decided_page: bool
    """A reviewer's decision names one of the changed pages. Its partner may lie in another partition."""


class _Start(Struct, frozen=True):
    corrections: Corrections
    usable_fit: Fit | None


def begin(job: Job) -> None:
    """Once the pages are chosen: fix the decisions that hold for the job, and see whether it can be an update."""
    if (state := working_state(job)).has("start"):
        return
    corrections, last, fit = read_corrections(job), job.collection.last_result(), None
    if last and not (job.request.refit or job.request.withdrawn) and learnt_before(job).has("fit"):
        fit = learnt_before(job).get("fit", Fit)
    if fit and (fit.pages < SMALL_COLLECTION or fit.settings != _settings(job, corrections) or _has_outgrown(job, fit)):
        fit = None
    state.put("start", _Start(corrections, fit))


def usable_fit(job: Job) -> Fit | None:
    """That of the last result, if the job can go on from it unless too many pages turn out to have changed."""
    return working_state(job).get("start", _Start).usable_fit


def decide(job: Job) -> None:
    """Once the changes are known."""
    if fit := usable_fit(job):
        drifts = [working_state(job).get(f"drift/{batch}", Drift) for batch in range(len(site_batches(job)))]
        changed = fit.changed + sum(drift.changed for drift in drifts)
        is_stale = changed > MOST_CHANGED * fit.pages or sum(own.unlearnt for own in drifts) > MOST_UNLEARNT * fit.pages
        fit = None if is_stale or any(own.has_decided_page for own in drifts) else replace(fit, changed=changed)
    LearntState(job).put("fit", fit or Fit(job.id, _settings(job, corrections_of(job)), page_count(job)))


def fitted_by(job: Job) -> int | None:
    """The job whose fit this one goes on from, if `decide` has decided so."""
    fitter = learnt.get("fit", Fit).job if (learnt := LearntState(job)).has("fit") else job.id
    return None if fitter == job.id else fitter


def refits(job: Job) -> bool:
    return fitted_by(job) is None


def corrections_of(job: Job) -> Corrections:
    """The decisions that held at `begin`. One that was made since then waits for the next job."""
    return working_state(job).get("start", _Start).corrections


def min_confidence(job: Job) -> float:
    """The cut-off that this job was given, or else that the collection was last given."""
    given = (request.min_confidence for request in (job.request, *finished_requests(job.collection)))
    return next((cut_off for cut_off in given if cut_off is not None), MIN_CONFIDENCE)


def _settings(job: Job, corrections: Corrections) -> bytes:
    """Stands for all that a fit depends on, besides the pages."""
    program = version("raf"), PARSER_VERSION, READER_VERSION, default_model()
    given = job.seeds, min_confidence(job), corrections, site_batches(job)[-1].is_master
    return fingerprint(msgspec.json.encode((program, given), order="deterministic").decode())


def _has_outgrown(job: Job, fit: Fit) -> bool:
    return abs(page_count(job) - fit.pages) > MOST_CHANGED * fit.pages
