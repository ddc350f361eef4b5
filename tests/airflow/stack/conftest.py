import shutil

import pytest
from playwright.sync_api import sync_playwright

from benchmarks.dag_runs import eventually
from tests.airflow.support import PATIENCE_MS, raf_up


@pytest.fixture(scope="package")
def up(tmp_path_factory):
    home = tmp_path_factory.mktemp("up") / "a home with spaces"
    variables = {
        "RAF_ADMIN_PASSWORD": 'my "own" pässword',
        "AIRFLOW__CORE__SIMPLE_AUTH_MANAGER_USERS": "admin:admin,guest:viewer",
    }
    with raf_up(home, **variables) as running:
        running.succeeded(eventually(running.runs.all)[0])  # The period that is due at a first start.
        yield running


@pytest.fixture
def page():
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=shutil.which("chromium"))
        page = browser.new_page(viewport={"width": 1600, "height": 1180}, locale="en-US")
        page.set_default_timeout(PATIENCE_MS)
        yield page
        browser.close()
