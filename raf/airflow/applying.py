"""Applying review decisions from the explorer, by a run of `raf_link`."""

from datetime import UTC, datetime
from urllib.parse import quote

from airflow.api.common.trigger_dag import trigger_dag
from airflow.exceptions import DagNotFound
from airflow.models.dagrun import DagRun
from airflow.utils.session import create_session
from airflow.utils.types import DagRunTriggeredByType
from sqlalchemy import select

from raf.airflow import names
from raf.airflow.runs import failure_of, paused_dags
from raf.errors import RafError
from raf.pipeline.folder import folder_of
from raf.store.collection import Collection
from raf.web.explorer.applying import Attempt
from raf.web.visitor import Visitor


class DagApplier:
    def start(self, collection: Collection, visitor: Visitor) -> None:
        with create_session() as session:
            if paused := paused_dags(session):
                raise RafError(f"The DAG {paused[0]} is paused. The decisions wait until it runs again.")
        try:
            trigger_dag(
                names.LINK_DAG,
                triggered_by=DagRunTriggeredByType.UI,
                triggering_user_name=visitor.name,
                run_id=f"{_run_prefix(collection)}{datetime.now(UTC):%Y-%m-%dT%H:%M:%S.%f}",
                conf={"out": str(folder_of(collection, None))},
            )
        except DagNotFound:
            raise RafError(f"Airflow has no DAG {names.LINK_DAG} yet.") from None

    def attempt(self, collection: Collection) -> Attempt:
        is_ours = DagRun.dag_id == names.LINK_DAG, DagRun.run_id.startswith(_run_prefix(collection), autoescape=True)
        with create_session() as session:
            if (run := session.scalar(select(DagRun).where(*is_ours).order_by(DagRun.id.desc()).limit(1))) is None:
                return Attempt()
            failure = failure_of(session, run) if run.state == "failed" else ""
            # From /raf/explore/N/changes, under whatever path Airflow is served.
            url = f"../../../dags/{names.LINK_DAG}/runs/{quote(run.run_id)}"
            return Attempt(run.state in ("queued", "running"), failure, url)


def _run_prefix(collection: Collection) -> str:
    return f"decisions__{collection.id}__"
