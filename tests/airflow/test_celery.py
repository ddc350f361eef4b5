"""The stack of docker-compose.yml without the containers: CeleryExecutor, Redis, and a Postgres that is given."""

import secrets
from contextlib import ExitStack
from types import SimpleNamespace

import psutil
import pytest
from sqlalchemy import make_url

from benchmarks.dag_runs import DagRuns, eventually
from raf.airflow.home import Home
from raf.pipeline.job import Job
from raf.server import airflow
from raf.server.process import LOOPBACK, Service, free_port
from raf.server.stack import running_stack
from raf.store.database import Database
from tests.airflow.support import assert_same_groups, iterations_held, scores_held

pytestmark = pytest.mark.slow


@pytest.fixture(scope="module")
def broker_url(tmp_path_factory):
    folder = tmp_path_factory.mktemp("redis")
    port, password = free_port(), secrets.token_hex()
    command = ["redis-server", "--bind", LOOPBACK, "--port", str(port), "--requirepass", password, "--save", ""]
    with Service("Redis", command, folder / "redis.log", cwd=folder) as server:
        server.wait_until(lambda: "Ready to accept connections" in server.log.read_text())
        yield f"redis://:{password}@{LOOPBACK}:{port}/0"


@pytest.fixture(scope="module")
def cluster(tmp_path_factory, postgres, broker_url):
    """As in an existing Airflow, the store is a connection that someone has yet to add."""
    settings = airflow._database_settings
    with pytest.MonkeyPatch.context() as patch, ExitStack() as running:
        patch.setattr(airflow, "_database_settings", lambda url: {**settings(url), "AIRFLOW_CONN_RAF": ""})
        patch.setenv("AIRFLOW__CORE__EXECUTOR", "CeleryExecutor")
        patch.setenv("AIRFLOW__CELERY__BROKER_URL", broker_url)
        patch.setenv("AIRFLOW__SCHEDULER__TASK_INSTANCE_HEARTBEAT_TIMEOUT", "30")
        patch.setenv("AIRFLOW__RAF__RETRY_SECONDS", "1")
        home, url = Home(tmp_path_factory.mktemp("home")), make_url(postgres.create_database("celery"))
        stack = running.enter_context(running_stack(home, free_port(), url.render_as_string(hide_password=False)))
        workers = [running.enter_context(start_worker(stack, name)) for name in ("one", "two")]
        runs = DagRuns(running.enter_context(stack.airflow.log_in()))
        first_run = runs.ended(eventually(runs.all)[0])
        address = {"host": url.host, "port": url.port, "schema": url.database}
        login = {"login": url.username, "password": url.password, "extra": '{"sslmode": "disable"}'}
        runs.call("POST", "/connections", {"connection_id": "raf", "conn_type": "postgres", **address, **login})
        yield SimpleNamespace(
            running=running, stack=stack, workers=workers, runs=runs, first_run=first_run, store=Database.open(url)
        )


def test_a_missing_connection_is_named(cluster):
    assert "Add a Postgres connection with the id 'raf'" in cluster.first_run["note"]


def test_the_job_outlives_a_worker_that_is_killed_in_mid_task(cluster, chain):
    runs = cluster.runs
    with iterations_held(cluster.store) as wait_for_iterate:
        run = runs.trigger(crawls=[chain.crawl])
        wait_for_iterate()
        (first,) = runs.iterations(run)
        kill_the_worker_of(cluster, task(runs, first, "iterate"))

    assert runs.ended(run)["state"] == "success"
    assert task(runs, first, "iterate")["try_number"] >= 2
    assert_same_groups(cluster.stack.home.results("main"), chain.out)
    download = runs.api.get(f"{cluster.stack.airflow.url}/raf/jobs/{runs.job_id(run)}/files/links.csv")
    assert download.content == (cluster.stack.home.results("main") / "links.csv").read_bytes()


def test_a_worker_that_is_killed_while_scoring_changes_nothing(cluster, chain, tmp_path):
    runs = cluster.runs
    with scores_held(cluster.store) as wait_for_scores:
        run = runs.trigger(crawls=[chain.crawl], out=str(tmp_path))
        wait_for_scores()
        kill_the_worker_of(cluster, task(runs, run, "score"))

    assert runs.ended(run)["state"] == "success"
    assert task(runs, run, "score")["try_number"] >= 2
    for name in ("links.csv", "candidates.csv", "identifiers.csv"):
        assert (tmp_path / name).read_text() == (chain.out / name).read_text()


def test_the_scheduler_frees_the_collection_after_a_failure(cluster, tmp_path):
    (tmp_path / "empty").mkdir()
    run = cluster.runs.ended(cluster.runs.trigger(crawls=[str(tmp_path / "empty")], out=str(tmp_path / "out")))
    job = Job.open(cluster.store.url, cluster.runs.job_id(run))
    assert "Nothing to link" in eventually(lambda: job.status().error)


def start_worker(stack, name):
    options = ("--celery-hostname", f"{name}@{LOOPBACK}", "--pid", str(stack.airflow.folder / f"{name}.pid"))
    return stack.airflow.start("celery", "worker", "--skip-serve-logs", "--concurrency", "2", *options)


def task(runs, run, name):
    return next(found for found in runs.tasks(run) if found["task_id"] == name)


def kill_the_worker_of(cluster, running_task):
    """Another takes its place, so that there are two again."""
    (victim,) = [worker for worker in cluster.workers if runs_task(worker, running_task["pid"])]
    victim.kill()
    cluster.workers.remove(victim)
    cluster.workers.append(
        cluster.running.enter_context(start_worker(cluster.stack, f"after-{running_task['task_id']}"))
    )


def runs_task(worker, pid):
    return worker.process.pid in {parent.pid for parent in psutil.Process(pid).parents()}
