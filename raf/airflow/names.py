"""The names by which the DAGs, the plugin and the operator find each other's things."""

CONNECTION_ID = "raf"
LINK_DAG = "raf_link"
ITERATION_DAG = "raf_iteration"
INBOX_ASSET = "raf_inbox"

SUBMIT_TASK = "submit"

# XCom keys.
JOB = "job"
NOTE = "note"
ERROR = "error"


def iteration_run_prefix(job_id: int) -> str:
    return f"job{job_id}__it"


def iteration_run_id(job_id: int, number: int) -> str:
    return f"{iteration_run_prefix(job_id)}{number:03}"
