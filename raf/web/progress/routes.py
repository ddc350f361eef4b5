"""The pages and downloads of the Progress tab."""

from collections.abc import Callable, Mapping, Sequence
from http import HTTPStatus
from typing import Annotated, NamedTuple

from fastapi import FastAPI, HTTPException, Path, Request, Response
from fastapi.responses import FileResponse, RedirectResponse

from raf.crawl.files import Root
from raf.errors import RafError
from raf.pipeline.folder_note import belongs_to
from raf.pipeline.job import Job
from raf.pipeline.state import catalog_state, export_state, working_state
from raf.pipeline.steps import step_count
from raf.store.database import StoreError
from raf.web.base import NO_STORE, render, root
from raf.web.progress import charts
from raf.web.progress.steps import job_steps

JobId = Annotated[int, Path(ge=1, lt=2**31)]

_STATE_OF_STAGE = {"catalog": catalog_state, "export": export_state}
"""Where its steps are counted, if not in the working state."""


class Run(NamedTuple):
    """What the scheduler knows of a run, and the store does not."""

    job_id: int | None
    is_active: bool = False
    failure: str = ""
    note: str = ""
    finished_jobs: Sequence[int] = ()
    """All that the run has made, oldest first. It can make one each time that it is cleared or reprocessed."""
    left_in_inbox: Mapping[str, str] = {}
    paused_dags: Sequence[str] = ()


def add_progress(
    app: FastAPI,
    database_url: Callable[[], str],
    find_run: Callable[[str, str], Run | None],
    reword: Callable[[str], str] = str,
) -> None:
    """`find_run` takes a DAG's id and a run's, and gives None for one that is not RAF's. Warnings pass `reword`."""

    def open_job(job_id: int) -> Job:
        url = database_url()
        try:
            return Job.open(url, job_id)
        except StoreError:
            raise
        except RafError:
            raise HTTPException(HTTPStatus.NOT_FOUND, f"There is no job {job_id}.") from None

    @app.get("/")
    def start(request: Request) -> Response:
        return RedirectResponse(f"{root(request)}/explore/")

    @app.get("/runs/{dag_id}/{run_id:path}")
    def run_page(request: Request, dag_id: str, run_id: str) -> Response:
        run = find_run(dag_id, run_id)
        if run is None or (job_id := run.job_id or max(run.finished_jobs, default=None)) is None:
            return render(request, "progress/no_job.html", run=run)
        return _job_page(request, open_job(job_id), run, reword)

    @app.get("/jobs/{job_id}")
    def job_page(request: Request, job_id: JobId) -> Response:
        return _job_page(request, open_job(job_id), Run(job_id), reword)

    @app.get("/jobs/{job_id}/files/{name}")
    def download(job_id: JobId, name: str) -> Response:
        job = open_job(job_id)
        if name not in _files(job):
            raise HTTPException(HTTPStatus.NOT_FOUND, "The job has no such file, or a later job has replaced it.")
        return FileResponse(job.out / name, filename=name, headers=NO_STORE)


def _job_page(request: Request, job: Job, run: Run, reword: Callable[[str], str]) -> Response:
    status, reading, reports = job.status(), job.reading(), job.iterations()
    count = step_count(_STATE_OF_STAGE.get(status.stage, working_state)(job))
    return render(
        request,
        "progress/job.html",
        job=job,
        run=run,
        warnings=[reword(warning) for warning in (status.summary.warnings if status.summary else ())],
        progress=status,
        is_live=run.is_active or status.ended is None,
        crawls=[Root(crawl).shown for crawl in job.request.crawls],
        steps=job_steps(status, reading, len(reports), bool(reports) and reports[-1].is_last, count),
        reading=reading,
        reports=reports,
        charts=charts.iteration_charts(reports),
        frame=charts,
        files=_files(job),
        newest_job_id=_newest_job_id(job),
    )


def _files(job: Job) -> dict[str, int]:
    """The job's result files with their sizes. Once a later job has finished, the files are that one's."""
    summary = job.status().summary
    names = summary.files if summary and _newest_job_id(job) == job.id and belongs_to(job.out, job.collection) else ()
    return {name: (job.out / name).stat().st_size for name in names if (job.out / name).is_file()}


def _newest_job_id(job: Job) -> int | None:
    result = job.collection.last_result()
    return result.job_id if result else None
