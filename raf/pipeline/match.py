"""Scoring, part by part: all candidate pairs in a refit, and else those of the new and changed offers."""

from functools import partial

import numpy as np

from raf.discover.aliases import Aliases
from raf.match.lookup_index import OfferIndex
from raf.match.matcher import Matcher
from raf.match.model import default_model
from raf.match.single_pairs import seen_offers
from raf.pipeline.job import Job
from raf.pipeline.learnt import Learnt, learnt_before
from raf.pipeline.page_shards import read_shard
from raf.pipeline.parts import part_sizes
from raf.pipeline.refit import corrections_of, refits
from raf.pipeline.state import working_state
from raf.pipeline.steps import ShardWork, Step
from raf.resolve.lookup import OfferGroups
from raf.resolve.matched import match
from raf.resolve.part import Part
from raf.resolve.update import Changes, update


def _score_all(job: Job, number: int) -> None:
    state, learnt = working_state(job), Learnt(job).part(number)
    pages, offers = read_shard(state.table(f"part/{number}"))
    aliases = Aliases.learn(pages)
    matched, scoring, graph = match(list(map(aliases.complete, pages)), offers, default_model(), corrections_of(job))
    learnt.put("aliases", aliases)
    learnt.put("matcher", scoring.matcher)
    learnt.put("index", OfferIndex.of(scoring.corpus.table))
    learnt.put("part", Part.of(matched))
    learnt.save_offers(seen_offers(scoring))
    state.put(f"source graph/{number}", graph)
    state.put(f"touched/{number}", np.arange(len(pages)))


def _score_changes(job: Job, number: int) -> None:
    state, learnt, before = working_state(job), Learnt(job).part(number), learnt_before(job).part(number)
    part, removed = before.get("part", Part), state.get("removed", np.ndarray)
    pages, offers = read_shard(state.table(f"part/{number}")) if state.has(f"part/{number}") else ([], [])
    learnt.take_over(before, "aliases", "matcher")
    if not (pages or len(part.pages_with(removed))):
        learnt.take_over(before, "index", "part")
        learnt.renew_offers(before, len(part.offers), ())
        return
    pages = list(map(before.get("aliases", Aliases).complete, pages))
    changes = Changes(pages, offers, removed, corrections_of(job).not_identifiers)
    known = before.get("matcher", Matcher), before.get("index", OfferIndex), before.get("groups", OfferGroups)
    updated = update(part, changes, *known, before.offers)
    learnt.put("index", updated.offer_index)
    learnt.put("part", updated.part)
    learnt.renew_offers(before, len(part.offers), updated.seen)
    state.put(f"touched/{number}", updated.touched)


def _prepare(job: Job) -> ShardWork:
    return partial(_score_all if refits(job) else _score_changes, job)


SCORE = Step("pages scored", part_sizes, _prepare)
