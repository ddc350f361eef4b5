"""The names by which the DAGs, the plugin and the operator find each other's things."""

CONNECTION_ID = "raf"
LINK_DAG = "raf_link"
ITERATION_DAG = "raf_iteration"
INBOX_ASSET = "raf_inbox"

BACKFILL_SCRIPT = "/static/backfill-form.js"

SUBMIT_TASK = "submit"

# XCom keys.
JOB = "job"
NOTE = "note"
ERROR = "error"
LEFT = "left_in_inbox"

NO_JOB = 0
"""Under `JOB`, for a run that found nothing to do."""

BACKFILL_DATES = "inbox_dates"
"""The key in a backfill run's conf under which the plugin tells it what to read."""


def iteration_run_prefix(job_id: int) -> str:
    return f"job{job_id}__it"


def iteration_run_id(job_id: int, number: int) -> str:
    return f"{iteration_run_prefix(job_id)}{number:03}"
