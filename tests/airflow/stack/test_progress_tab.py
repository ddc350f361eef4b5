"""The plugin, in Chromium and over plain HTTP."""

import os
import re
import shutil
from pathlib import Path

import httpx
import pytest
from playwright.sync_api import expect, sync_playwright

from benchmarks.dag_runs import PATIENCE_SECONDS
from tests.airflow.support import links

pytestmark = pytest.mark.slow

PATIENCE_MS = PATIENCE_SECONDS * 1000


@pytest.fixture
def page():
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=shutil.which("chromium"))
        page = browser.new_page(viewport={"width": 1600, "height": 1180}, locale="en-US", timezone_id="UTC")
        page.set_default_timeout(PATIENCE_MS / 5)
        yield page
        browser.close()


def log_in(page, up):
    page.goto(f"{up.url}/dags/raf_link")
    page.locator("input[name=username]").fill("admin")
    page.locator("input[name=password]").fill(up.password)
    page.get_by_role("button", name="Sign in").click()


def screenshot(page, name):
    if folder := os.environ.get("SCREENSHOTS"):
        page.screenshot(path=Path(folder) / f"{name}.png")


def test_trigger_from_the_form_watch_the_tab_fill_and_download_the_result(up, page):
    requested, violations = [], []
    page.on("request", lambda request: requested.append(request.url))
    page.on("console", lambda message: "Content Security Policy" in message.text and violations.append(message.text))
    log_in(page, up)
    page.get_by_role("button", name="Trigger").first.click()
    form = page.get_by_role("dialog")
    form.get_by_text("Leave the whole form empty to link the example.").wait_for()
    screenshot(page, "form")
    form.get_by_role("button", name="Trigger").click()
    page.wait_for_url(re.compile("/runs/manual"))
    page.get_by_role("link", name="Progress").click()

    tab = page.frame_locator("iframe")
    tab.locator("#progress[data-live]").wait_for()
    tab.locator("body").evaluate("() => { window.neverReloaded = true }")
    expect(tab.locator("#iterations")).to_have_count(0)
    tab.locator("#iterations tbody tr").first.wait_for(timeout=PATIENCE_MS)
    screenshot(page, "running")
    expect(tab.locator("#state")).to_have_text("finished", timeout=PATIENCE_MS)
    assert tab.locator("body").evaluate("() => window.neverReloaded")
    expect(tab.locator("svg.chart")).to_have_count(4)
    expect(tab.locator("#reading")).to_contain_text("Skipped: ")

    with page.expect_download() as download:
        tab.get_by_role("link", name="links.csv").click()
    assert download.value.path().read_bytes() == (up.home.results("example") / "links.csv").read_bytes()
    assert len(links(up.home.results("example"))) > 500
    assert [url for url in requested if not url.startswith((up.url, "data:", "blob:"))] == []
    assert violations == []

    for theme, is_light in (("light", True), ("dark", False)):
        page.evaluate("theme => localStorage.setItem('theme', theme)", theme)
        page.reload()
        tab.locator("#files a").first.wait_for()
        red = int(re.search(r"\d+", tab.locator("body").evaluate("body => getComputedStyle(body).backgroundColor"))[0])
        assert (red > 128) == is_light
        page.get_by_text("Success").first.wait_for()
        screenshot(page, f"progress-{theme}")


@pytest.mark.parametrize(
    "path", ["", "explore/", "jobs/1", "jobs/1/files/links.csv", "runs/raf_link/any", "static/raf.css", "unknown"]
)
def test_anonymous_requests_are_refused(up, path):
    with httpx.Client(base_url=f"{up.url}/raf/", trust_env=False, timeout=120) as anonymous:
        assert anonymous.get(path).status_code == 401
        assert anonymous.post(path, headers={"Sec-Fetch-Site": "same-origin"}).status_code == 401
        assert anonymous.get(path, headers={"Cookie": "_token=made-up"}).status_code in (401, 403)
