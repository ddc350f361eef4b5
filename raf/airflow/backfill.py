"""Which dates of the inbox each run of a backfill reads."""

from collections.abc import Collection
from datetime import UTC, datetime, timedelta

DAY = timedelta(days=1)


def dates_to_read(
    day: datetime, days_with_a_run: Collection[datetime], first: datetime, last: datetime
) -> tuple[datetime, datetime]:
    """From when, and before when. Together the runs cover the backfill's whole range, from `first` to `last`.

    Airflow makes no run for today, nor for a day that an earlier backfill had. The run before such a day reads it too,
    and the earliest run reads all that lies before it.
    """
    # The UI sends midnight in the user's time zone. West of Greenwich that is some hours into the day that is meant.
    start = min(first, _midnight(first + DAY / 2))
    later = (other for other in days_with_a_run if other > day)
    return start if day <= min(days_with_a_run) else day, min(later, default=_midnight(last) + DAY)


def _midnight(moment: datetime) -> datetime:
    return moment.astimezone(UTC).replace(hour=0, minute=0, second=0, microsecond=0)
