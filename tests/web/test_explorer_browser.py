import re
import shutil

import pytest
from playwright.sync_api import expect, sync_playwright

from raf.server.process import Service
from raf.tabular.read import read_table
from tests.pipeline.jobs import raf_command, run_raf
from tests.web.explorer_market import write_market

pytestmark = pytest.mark.slow


@pytest.fixture
def market(tmp_path):
    market = write_market(tmp_path / "crawl")
    assert run_raf("link", tmp_path / "crawl", "--out", tmp_path / "out").returncode == 0
    assert run_raf("catalog", "--out", tmp_path / "out").returncode == 0
    return market


@pytest.fixture
def page(market, tmp_path):
    command = raf_command("serve", "--out", tmp_path / "out", "--port", 0, "--user", "ann")
    with Service("raf serve", command, tmp_path / "serve.log") as server, sync_playwright() as playwright:
        server.wait_until(lambda: "explorer is at" in server.log.read_text())
        page = playwright.chromium.launch(executable_path=shutil.which("chromium")).new_page()
        complaints = []
        page.on("console", lambda message: complaints.append(message.text))
        page.goto(re.search(r"http://\S+", server.log.read_text())[0])
        yield page
        assert complaints == []


def open_product(page, query):
    page.get_by_role("searchbox").fill(query)
    page.keyboard.press("Enter")
    expect(page.get_by_role("heading", level=1)).to_contain_text(query)
    page.locator("a.hit").first.click()


def test_a_wrong_link_is_split_and_stays_split(page, market, tmp_path):
    out, offers = tmp_path / "out", page.locator("#offers tbody tr")
    open_product(page, market.product.part_number)
    expect(offers).to_have_count(4)
    expect(page.locator("#values .conflict").first).to_be_visible()
    page.screenshot(path=tmp_path / "before.png", full_page=True)

    offers.filter(has_text=market.wrong_site).get_by_role("checkbox").check()
    page.get_by_role("button", name="Split off the ticked pages").click()
    expect(page.get_by_role("status")).to_contain_text("1 decision waits for the next run")

    assert run_raf("link", tmp_path / "crawl", "--out", out).returncode == 0
    open_product(page, market.product.part_number)
    expect(offers).to_have_count(3)
    expect(offers.filter(has_text=market.wrong_site)).to_have_count(0)
    expect(page.locator(".log tbody tr")).to_contain_text(re.compile("Different products.*ann.*applied", re.DOTALL))
    page.screenshot(path=tmp_path / "after.png", full_page=True)
    products = {row["page"]: row["product"] for row in read_table(out / "links.csv", ("page", "product"))}
    assert len({products[name] for name in market.right_pages}) == 1
    assert products[market.wrong_page] != products[market.right_pages[0]]

    page.get_by_role("button", name="Undo").click()
    expect(page.get_by_role("status")).to_contain_text("The decision is undone")
    assert run_raf("link", "--out", out).returncode == 0
    page.reload()
    expect(offers).to_have_count(4)


def test_two_products_are_compared_joined_and_the_join_applied(page, market, tmp_path):
    open_product(page, market.product.part_number)
    page.locator("#relations").get_by_role("link", name="Compare").first.click()
    expect(page.locator("#outcome")).to_contain_text("Kept apart: different barcodes")
    expect(page.locator(".pair mark").first).to_be_visible()
    assert page.locator("#waterfall rect.against").first.bounding_box()["width"] > 10

    page.keyboard.press("s")
    page.get_by_role("button", name="Apply now").click()
    expect(page.locator("#changes")).to_contain_text("4 pages of", timeout=120_000)
    page.screenshot(path=tmp_path / "changes.png")
    page.locator("#changes a").last.click()
    expect(page.locator("#offers tbody tr")).to_have_count(8)
    expect(page.locator(".log tbody tr")).to_contain_text("applied")
    page.set_viewport_size({"width": 375, "height": 700})
    for part in (page.locator("#offers .price").first, page.get_by_role("button", name="Undo")):
        box = part.bounding_box()
        assert box["x"] + box["width"] <= 375
    page.screenshot(path=tmp_path / "phone.png", full_page=True)


def test_an_audit_is_answered_by_keyboard(page):
    page.get_by_role("link", name="Audit").click()
    page.get_by_label("Pairs").fill("4")
    page.get_by_role("button", name="Draw a sample").click()
    for judged, key in enumerate("sssd"):
        expect(page.locator("#count")).to_have_text(f"{judged} of 4 pairs judged")
        page.wait_for_load_state()
        page.keyboard.press(key)
    expect(page.locator("#estimates")).to_contain_text("75.0%")
    expect(page.locator("#estimates")).to_contain_text("19.4% to 99.4%")
