"""The Progress tab's pages, on a real store and without Airflow."""

import json

import pytest
from fastapi.testclient import TestClient
from lxml import html

from raf import link
from raf.discover.report import HeadTail, IterationReport
from raf.pipeline.folder import create_collection
from raf.pipeline.job import Job
from raf.pipeline.plan import make_request
from raf.web.base import create_app
from raf.web.progress import charts
from raf.web.progress.routes import Run, add_progress
from tests.airflow.support import write_chain

HOSTILE = "<img src=x onerror=alert(1)>"


def client_for(out, runs=None):
    app, url = create_app(), str(create_collection(out).database.url)
    add_progress(app, lambda: url, lambda _, run_id: (runs or {}).get(run_id))
    return TestClient(app)


def shown(client, path):
    answer = client.get(path)
    assert answer.status_code == 200
    return html.fromstring(answer.text).get_element_by_id("progress")


def words(element):
    return " ".join(element.text_content().split())


def report(number, head=0, tail=0):
    return IterationReport(number, *[HeadTail(head, tail)] * 5, new_identifiers=7, seconds=0.25, is_last=False)


def test_follows_a_job_from_the_queue_to_its_failure(tmp_path):
    job = Job.submit(create_collection(tmp_path), make_request([], tmp_path), "run")
    client = client_for(tmp_path)
    assert "Waiting for its turn" in words(shown(client, f"/jobs/{job.id}"))

    job.try_start()
    job.save_iteration(report(1, head=1200, tail=34))
    with job.stage("filter"):
        page = shown(client, f"/jobs/{job.id}")
    assert "data-live" in page.attrib
    assert [words(step) for step in page.xpath(".//li[@aria-current]")] == ["loop: iteration 2, filter"]
    assert [words(cell) for cell in page.xpath(".//*[@id='iterations']/tbody/tr/*")] == [
        "1",
        *["1,200", "34"] * 5,
        "7",
        "0.2",
    ]

    job.fail(HOSTILE)
    page = shown(client, f"/jobs/{job.id}")
    assert "data-live" not in page.attrib
    assert HOSTILE in words(page)
    assert not page.xpath(".//img")


def test_offers_only_the_result_files_and_only_until_a_later_job_replaces_them(tmp_path):
    crawl, out = write_chain(tmp_path / HOSTILE, slice(2)), tmp_path / "out"
    (tmp_path / HOSTILE / f"{HOSTILE}.jsonl").write_text(json.dumps({"url": "https://a.example/", "title": "x"})[:-2])
    first = link([crawl], out, workers=1)
    client = client_for(out)
    page = shown(client, f"/jobs/{first.job}")
    assert HOSTILE in words(page)
    assert not page.xpath(".//img")
    for reason, count in first.reading.skipped.items():
        assert f"Skipped: {reason}{count}" in words(page)
    downloads = page.xpath(".//a[@download]/@href")
    assert [client.get(href).content for href in downloads] == [(out / name).read_bytes() for name in first.files]
    for name in ("raf.sqlite", "raf-store.json", "..%2Fout%2Flinks.csv"):
        assert client.get(f"/jobs/{first.job}/files/{name}").status_code == 404

    second = link([], out, workers=1)
    assert f"Job {second.job} has replaced them" in words(shown(client, f"/jobs/{first.job}"))
    assert client.get(downloads[0]).status_code == 404


def test_a_run_goes_on_showing_the_jobs_that_it_made(tmp_path):
    first = link([write_chain(tmp_path / "crawl", slice(2))], tmp_path / "out", workers=1).job
    second = link([], tmp_path / "out", workers=1).job
    client = client_for(tmp_path / "out", {"reprocessed": Run(None, finished_jobs=[first, second])})
    page = shown(client, "/runs/raf_link/reprocessed")
    assert words(page).startswith(f"Job {second} finished")
    assert page.xpath(".//*[@id='other-jobs']/a/@href") == [f"/jobs/{first}"]


def test_the_files_of_a_folder_that_took_the_place_are_not_offered(tmp_path):
    out, url = tmp_path / "out", f"sqlite:///{tmp_path / 'store.sqlite'}"
    job = link([write_chain(tmp_path / "a", slice(1))], out, db=url, workers=1).job
    client = client_for(out)
    out.rename(tmp_path / "old")
    link([write_chain(tmp_path / "b", slice(1, 2))], out, db=url, workers=1)
    assert client.get(f"/jobs/{job}/files/links.csv").status_code == 404


def test_no_page_or_file_is_kept_by_the_browser(tmp_path):
    job = link([write_chain(tmp_path / "crawl", slice(1))], tmp_path / "out", workers=1).job
    client = client_for(tmp_path / "out")
    for path in (f"/jobs/{job}", f"/jobs/{job}/files/links.csv", "/jobs/99", "/runs/other/run"):
        assert client.get(path).headers["Cache-Control"] == "no-store"


@pytest.mark.parametrize(("fault", "status"), [("no store", 404), ("no job", 404), ("no database", 503)])
def test_an_error_page_says_nothing_of_the_database(postgres_url, tmp_path, fault, status):
    url = f"{postgres_url}{'_gone' if fault == 'no database' else ''}?passfile=/secrets/pgpass"
    if fault == "no job":
        create_collection(tmp_path, url)
    add_progress(app := create_app(), lambda: url, lambda *_: None)
    answer = TestClient(app).get("/jobs/99")
    assert answer.status_code == status
    assert not [word for word in ("postgres", "127.0.0.1", "pgpass") if word in answer.text]


@pytest.mark.parametrize(
    ("run", "text"),
    [
        (None, "This is not a run of RAF"),
        (Run(None, is_active=True), "Checking what there is to link"),
        (Run(None, note="Nothing new"), "Nothing new"),
        (Run(None, failure=HOSTILE), HOSTILE),
        (Run(None, left_in_inbox={HOSTILE: "has no date"}), f"{HOSTILE} has no date"),
        (Run(None, is_active=True, paused_dags=["raf_link"]), "The DAG raf_link is paused"),
    ],
)
def test_says_why_a_run_has_no_job(tmp_path, run, text):
    client = client_for(tmp_path, {"manual__2024-01-01T00:00:00+00:00": run})
    assert text in words(shown(client, "/runs/raf_link/manual__2024-01-01T00%3A00%3A00%2B00%3A00"))


@pytest.mark.parametrize(
    ("highest", "labels"),
    [
        (0, ["0", "1"]),
        (3, ["0", "1", "2", "3"]),
        (130, ["0", "50", "100", "150"]),
        (1_400_000, ["0", "500k", "1M", "1.5M"]),
    ],
)
def test_charts_have_round_axes_that_hold_every_point(highest, labels):
    for chart in charts.iteration_charts([report(number, head=highest, tail=highest // 2) for number in range(1, 151)]):
        assert [tick.label for tick in chart.y_ticks] == labels
        assert [tick.label for tick in chart.x_ticks] == [str(number) for number in range(0, 150, 20)]
        for point in (point for line in chart.lines for point in line.points):
            assert charts.LEFT <= point.x <= charts.RIGHT
            assert charts.TOP <= point.y <= charts.BOTTOM
