"""
### One iteration of a job's loop

`raf_link` starts the first, and each starts the next until no new identifier is found. A run's note has its counts.

Do not trigger or pause this DAG. **After a failure**, clear the job's run of `raf_link`, which runs this one again.
"""

from airflow.sdk import DAG, Param, chain

from raf.airflow import iteration_tasks as tasks
from raf.airflow.names import ITERATION_DAG
from raf.airflow.running import DEFAULT_ARGS

with DAG(
    ITERATION_DAG,
    description="Search, extract, filter, iterate",
    doc_md=__doc__,
    params={
        "job": Param(type="integer", title="Job", description="The job's number in the store."),
        "iteration": Param(type="integer", minimum=1, title="Iteration", description="Counted from 1."),
    },
    schedule=None,
    is_paused_upon_creation=False,
    default_args=DEFAULT_ARGS,
    tags={"raf"},
):
    chain(tasks.extract.expand(shards=tasks.search()), tasks.filter_extractors(), tasks.iterate())
