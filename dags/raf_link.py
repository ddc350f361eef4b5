"""
### Link product pages across shops

One run is one job, from crawls to result files. Open a run's **Progress** tab to watch it and to download the result.

| To | Do |
|---|---|
| Try it | Trigger with the form left empty. That links a generated example, apart from your own data. |
| Link crawls | Trigger with their paths in `crawls`. |
| Link crawls as they arrive | Put each in a dated folder of the inbox, and write a `_SUCCESS` file into it last. |
| Read the inbox now | Create an event of the asset `raf_inbox`. Otherwise it is read at midnight, UTC. |
| Read a range of dates | Start a backfill. It links every finished crawl of those dates that is new. |
| Take a crawl out again | Trigger with its path in `withdraw`. |

**After a failure**, the run's note and its Progress tab give the cause. Put that right, then **clear the run**.
Shards that were finished and iterations that ended are not done again. Readers see the previous result until then.
A run that met damaged files fails too, but only after it has linked all that could be read.
"""

from datetime import UTC, datetime

from airflow.sdk import DAG, Asset, AssetOrTimeSchedule, Param, chain

from raf.airflow import link_tasks as tasks
from raf.airflow.form import FIELDS
from raf.airflow.names import INBOX_ASSET, LINK_DAG
from raf.airflow.running import DEFAULT_ARGS
from raf.airflow.timetable import InboxTimetable

with DAG(
    LINK_DAG,
    description="Link the product pages of many shops",
    doc_md=__doc__,
    params={name: Param(**field) for name, field in FIELDS.items()},
    schedule=AssetOrTimeSchedule(
        timetable=InboxTimetable("0 0 * * *", timezone="UTC"),  # type: ignore[arg-type] # Plugins extend core classes.
        assets=Asset(INBOX_ASSET),
    ),
    start_date=datetime(2000, 1, 1, tzinfo=UTC),
    catchup=False,
    is_paused_upon_creation=False,
    default_args=DEFAULT_ARGS,
    tags={"raf"},
):
    chain(
        tasks.submit(),
        tasks.queue(),
        shards := tasks.plan(),
        tasks.ingest.expand(shards=shards),
        shards := tasks.pages(),
        tasks.offers.expand(shards=shards),
        shards := tasks.lexicon(),
        tasks.survey.expand(shards=shards),
        tasks.seed(),
        tasks.loop(),
        shards := tasks.rules(),
        tasks.identify.expand(shards=shards),
        shards := tasks.index(),
        tasks.neighbours.expand(shards=shards),
        shards := tasks.partitions(),
        tasks.score.expand(shards=shards),
        tasks.group.expand(shards=shards),
        shards := tasks.resolve(),
        tasks.profile.expand(shards=shards),
        shards := tasks.align(),
        tasks.fuse.expand(shards=shards),
        shards := tasks.catalog(),
        tasks.rows.expand(shards=shards),
        tasks.export(),
    )
