"""Scoring, partition by partition: all candidate pairs in a refit, and else those of the new and changed offers."""

from functools import partial

import numpy as np

from raf.discover.aliases import Aliases
from raf.match.lookup_index import OfferIndex
from raf.match.matcher import Matcher
from raf.match.model import default_model
from raf.match.single_pairs import seen_offers
from raf.pipeline.job import Job
from raf.pipeline.learnt import LearntState
from raf.pipeline.page_shards import read_shard
from raf.pipeline.partitions import partition_before, partition_sizes
from raf.pipeline.refit import corrections_of
from raf.pipeline.state import working_state
from raf.pipeline.steps import ShardWork, Step
from raf.resolve.lookup import OfferGroups
from raf.resolve.matched import match
from raf.resolve.partition import Partition
from raf.resolve.update import Changes, Earlier, update


def _score_all(job: Job, number: int) -> None:
    state, learnt = working_state(job), LearntState(job).partition(number)
    pages, offers = read_shard(state.table(f"partition/{number}"))
    aliases = Aliases.learn(pages)
    matched, scoring, graph = match(list(map(aliases.complete, pages)), offers, default_model(), corrections_of(job))
    learnt.put("aliases", aliases)
    learnt.put("matcher", scoring.matcher)
    learnt.put("index", OfferIndex.of(scoring.corpus.table))
    learnt.put("partition", Partition.of(matched))
    learnt.save_offers(seen_offers(scoring))
    state.put(f"source graph/{number}", graph)
    state.put(f"touched/{number}", np.arange(len(pages)))


def _score_changes(job: Job, number: int, before: LearntState) -> None:
    state, learnt = working_state(job), LearntState(job).partition(number)
    partition, removed = before.get("partition", Partition), state.get("removed", np.ndarray)
    pages, offers = read_shard(state.table(f"partition/{number}")) if state.has(f"partition/{number}") else ([], [])
    learnt.take_over(before, "aliases", "matcher")
    if not (pages or len(partition.pages_with(removed))):
        learnt.take_over(before, "index", "partition")
        learnt.renew_offers(before, len(partition.offers), ())
        return
    pages = list(map(before.get("aliases", Aliases).complete, pages))
    changes = Changes(pages, offers, removed, corrections_of(job).not_identifiers)
    known = before.get("matcher", Matcher), before.get("index", OfferIndex), before.get("groups", OfferGroups)
    updated = update(Earlier(partition, *known, before.offers), changes)
    learnt.put("index", updated.offer_index)
    learnt.put("partition", updated.partition)
    learnt.renew_offers(before, len(partition.offers), updated.seen)
    state.put(f"touched/{number}", updated.touched)


def _score(job: Job, number: int) -> None:
    if before := partition_before(job, number):
        _score_changes(job, number, before)
    else:
        _score_all(job, number)


def _prepare(job: Job) -> ShardWork:
    return partial(_score, job)


SCORE = Step("pages scored", partition_sizes, _prepare)
