"""The dates of the inbox that the runs of a backfill read."""

from datetime import UTC, datetime, timedelta

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from raf.airflow.backfill import dates_to_read


def may(day, hour=0, minute=0):
    return datetime(2024, 5, day, hour, minute, tzinfo=UTC)


@settings(derandomize=True, database=None, deadline=None)
@given(st.sets(st.integers(10, 20), min_size=1))
def test_each_day_of_the_range_is_read_by_one_run_whichever_days_have_one(days_with_a_run):
    days = [may(day) for day in days_with_a_run]
    spans = [dates_to_read(day, days, may(10), may(20)) for day in days]
    read = [day for day in range(1, 32) for since, until in spans if since <= may(day, 6) < until]
    assert read == list(range(10, 21))


@pytest.mark.parametrize("hours_ahead_of_utc", [-10, -5, 0, 1, 9])
def test_the_first_day_is_the_one_that_was_chosen_in_any_time_zone(hours_ahead_of_utc):
    first, last = (moment - timedelta(hours=hours_ahead_of_utc) for moment in (may(10), may(12, 23, 59)))
    since, until = dates_to_read(may(11), [may(11)], first, last)
    assert may(9) < since <= may(10)
    assert until >= may(13)
