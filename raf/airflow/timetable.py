"""When `raf_link` runs by itself, and the days into which a backfill is cut."""

from datetime import timedelta

from airflow.timetables.base import DagRunInfo, DataInterval, TimeRestriction
from airflow.timetables.interval import CronDataIntervalTimetable


class InboxTimetable(CronDataIntervalTimetable):
    """A scheduled run reads whatever is new, so it does not stand for its day: crawls of that day may yet arrive.

    A backfill passes over any logical date that has a run. So scheduled runs are dated a second late.
    """

    def next_dagrun_info(
        self, *, last_automated_data_interval: DataInterval | None, restriction: TimeRestriction
    ) -> DagRunInfo | None:
        run = super().next_dagrun_info(
            last_automated_data_interval=last_automated_data_interval, restriction=restriction
        )
        is_backfill = restriction.catchup  # The DAG itself never catches up.
        if run is None or run.data_interval is None or is_backfill:
            return run
        return DagRunInfo.interval(run.data_interval.start + timedelta(seconds=1), run.data_interval.end)
