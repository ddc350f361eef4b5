"""What the path of a file says about its site, its key and its date."""

from datetime import UTC, datetime

import pytest

from tests.crawl.support import Reading, html, read_files, tarred, warc_record, zipped

FEED = "id,title\n1,Kettle\n"
MAY_DAY = datetime(2024, 5, 1, tzinfo=UTC)


@pytest.mark.parametrize(
    "path",
    [
        "feeds/alder.csv",
        "incoming/Partners/alder_products.csv",
        "alder/export/products.csv",
        "alder/products-page-2.csv",
        "feed_alder (1).csv",
        "alder_01.05.2024.csv",
        "alder May 2024.csv",
        "alder-1714521600.csv",
        "alder-full-2024-05.csv",
        "site=alder/part-00001.csv",
        "alder-2024-5-1.csv",
        "alder 1.5.2024 at 06.30.00.csv",
        "alder - Kopie.csv",
        "alder_v2.csv",
        "alder-0001-of-0004.csv",
        "monday/alder.csv",
        "alder/May.csv",
    ],
)
def test_a_feed_s_site_has_no_date_and_no_common_word(tmp_path, path):
    assert read_files(tmp_path, {path: FEED}).sites == ["alder"]
    assert Reading(tmp_path / path).sites == ["alder"]


@pytest.mark.parametrize(
    "path",
    [
        "alder-2024-05-01.csv",
        "20240501_alder.csv",
        "alder_2024-05-01T000000Z.csv",
        "alder/2024-05-01/products.csv",
        "alder/2024/05/01/products.csv",
        "2024-05-01/feeds/alder.csv",
        "alder/dt=2024-05-01/data.csv",
        "alder-2024-05-01.zip",
    ],
)
def test_a_date_in_a_feed_s_path_is_its_time(tmp_path, path):
    [capture] = read_files(tmp_path, {path: zipped({"products.csv": FEED}) if path.endswith("zip") else FEED}).captures
    assert (capture.site, capture.captured) == ("alder", MAY_DAY)
    assert Reading(tmp_path / path).sites == ["alder"]


@pytest.mark.parametrize("name", ["vendor136", "feed_2", "shop-2", "4711", "corner shop", "toys2000", "mayflower"])
def test_other_names_are_sites_as_they_are(tmp_path, name):
    assert read_files(tmp_path, {f"feeds/{name}.csv": FEED}).sites == [name]


@pytest.mark.parametrize("host", ["alder.co.uk", "www.alder.co.uk", "shop.alder.co.uk", "WWW.Alder.co.uk"])
def test_a_shop_as_a_folder_a_feed_and_a_warc_is_one_site(tmp_path, host):
    files = {f"{host}/p/1.html": html(), f"{host}.csv": FEED, "z.warc": warc_record(f"https://{host}/p/1.html", html())}
    found = read_files(tmp_path, files)
    assert found.sites == ["alder.co.uk"] * 3
    assert found.pages[1].key == found.pages[2].key == Reading(tmp_path / host).pages[0].key


@pytest.mark.parametrize("layout", ["{}/alder/1.html", "alder/{}/1.html", "alder-{}/1.html", "{}/a.example/1.html"])
def test_pages_in_dated_folders_are_captures_of_one_page(tmp_path, layout):
    first, second = read_files(tmp_path, {layout.format(day): html() for day in ("2024-05-01", "2024-05-02")}).captures
    assert (first.site, first.key, first.captured) == (second.site, second.key, MAY_DAY)
    assert first.site in ("alder", "a.example")


@pytest.mark.parametrize("layout", ["a.example/{}/index.html", "a.example/p/2024-05-{}/1.html", "a.example/{}.html"])
def test_a_number_in_a_page_s_own_address_is_no_date(tmp_path, layout):
    numbers = ("01", "02") if "-" in layout else ("20240501", "20240502")
    found = read_files(tmp_path, {layout.format(number): html() for number in numbers})
    assert [(capture.key, capture.captured) for capture in found.captures] == [(name, None) for name in found.names]


@pytest.mark.parametrize("columns", ["sku,title,price", "ean,title,price", "note,title,price"])
def test_a_record_with_no_id_keeps_its_key_when_rows_and_prices_change(tmp_path, columns):
    before = read_files(tmp_path, {"a.csv": f"{columns}\n4006381333931,Kettle,9\n"})
    after = read_files(tmp_path, {"a.csv": f"{columns}\n4007113204178,Pot,5\n4006381333931,Kettle,8\n"})
    assert after.pages[0].key != after.pages[1].key == before.pages[0].key


def test_the_folders_inside_one_shop_s_crawl_are_no_sites(tmp_path):
    page = '<link rel="canonical" href="https://www.alder.example/1"><p>Kettle'
    files = {"tea/1.html": page, "pots/1.html": page}
    assert read_files(tmp_path / "alder", files).sites == ["alder.example"] * 2
    assert read_files(tmp_path / "may", {"alder/1.html": page}).sites == ["alder"]


def gzipped_tar(files):
    return tarred(files, "gz")


def feed(numbers, first_id=1, kind="kettle"):
    return "id,title\n" + "".join(
        f"{first_id + at},Brevik {kind} {kind[0]}X-{100 + n}\n" for at, n in enumerate(numbers)
    )


@pytest.mark.parametrize("layout", ["kitchen/{}.csv", "kitchen/{}/products.csv", "kitchen/2024-05-01/{}_feed.csv"])
def test_feeds_that_offer_the_same_goods_in_one_folder_are_rival_shops(tmp_path, layout):
    feeds = {"alder": feed(range(9)), "birch": feed(range(6, 20)), "cedar": feed(range(5), kind="lamp")}
    assert set(read_files(tmp_path, {layout.format(name): text for name, text in feeds.items()}).sites) == set(feeds)


@pytest.mark.parametrize(
    "feeds",
    [
        {"kettles": feed(range(9)), "lamps": feed(range(9), kind="lamp")},
        {"kettles": feed(range(9), 5000), "bestsellers": feed(range(4), 5000)},
        {"kettle": feed([1]), "kettle-again": feed([1], 2)},
    ],
)
def test_feeds_that_divide_or_repeat_their_goods_are_one_shop_s(tmp_path, feeds):
    assert set(read_files(tmp_path, {f"alder/{name}.csv": text for name, text in feeds.items()}).sites) == {"alder"}


@pytest.mark.parametrize("layout", ["kitchen/{}.csv", "kitchen/{}/products.csv"])
@pytest.mark.parametrize(("archive", "pack"), [("may.zip", zipped), ("may.tar", tarred), ("may.tar.gz", gzipped_tar)])
@pytest.mark.parametrize("is_crawl", [True, False])
def test_a_folder_in_an_archive_is_told_apart_as_a_plain_one(tmp_path, layout, archive, pack, is_crawl):
    files = {layout.format(name): feed(range(9)).encode() for name in ("alder", "birch")}
    files |= {"cedar/kettles.csv": feed(range(9)).encode(), "cedar/lamps.csv": feed(range(9), kind="lamp").encode()}
    (tmp_path / archive).write_bytes(pack(files))
    assert set(Reading(tmp_path / archive if is_crawl else tmp_path).sites) == {"alder", "birch", "cedar"}


@pytest.mark.parametrize(("archive", "member"), [("{}.zip", "products.csv"), ("{}.csv.zip", "{}.csv")])
def test_rival_shops_in_one_folder_may_each_send_an_archive(tmp_path, archive, member):
    content = feed(range(9)).encode()
    files = {f"kitchen/{archive.format(name)}": zipped({member.format(name): content}) for name in ("alder", "birch")}
    assert set(read_files(tmp_path, files).sites) == {"alder", "birch"}
