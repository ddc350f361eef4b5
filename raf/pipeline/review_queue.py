"""The review queue of a result."""

from raf.pipeline.browse import overview
from raf.review.queue import Question, in_turn, question_about
from raf.store.result import Result
from raf.store.review_results import products_of
from raf.work import batched

PAGES_PER_READ = 200


def review_queue(result: Result) -> list[Question]:
    """The same for as long as the result is, so that a reviewer's place in it stays good."""
    batches = batched(sorted(overview(result).doubtful), PAGES_PER_READ)
    questions = list(filter(None, (question_about(link) for positions in batches for link in result.at(positions))))
    return in_turn(questions, products_of(result, {page for question in questions for page in question.pair}))
