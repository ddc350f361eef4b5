"""The review queue."""

from itertools import islice

from fastapi import APIRouter, Response

from raf.pipeline.browse import overview
from raf.review.queue import open_doubts
from raf.store.bulk import batched
from raf.web.explorer.visit import Start, Visit

DOUBTS_PER_VIEW = 10
_PAGES_PER_READ = 50

router = APIRouter()


@router.get("/review")
def review_queue(visit: Visit, start: Start = 0) -> Response:
    batches = batched(overview(visit.result).doubtful, _PAGES_PER_READ)
    links = (link for positions in batches for link in visit.result.at(positions))
    doubts = list(islice(open_doubts(links, visit.log.holding()), start, start + DOUBTS_PER_VIEW + 1))
    return visit.render(
        "review",
        doubts=[
            (*doubt, doubt.identifier, visit.result.page(doubt.evidence.other)) for doubt in doubts[:DOUBTS_PER_VIEW]
        ],
        start=start,
        step=DOUBTS_PER_VIEW,
        has_more=len(doubts) > DOUBTS_PER_VIEW,
    )
