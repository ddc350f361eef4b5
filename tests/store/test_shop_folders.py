"""Files of one name in two folders are one shop's on two days, or two shops'."""

from collections import Counter

import pytest

import raf
from raf.errors import RafError
from tests.crawl.support import tarred, zipped
from tests.crawl.test_sites import feed
from tests.store.days import State, product_html
from tests.store.helpers import Workbench

ALDER = "id,title,price\n1,Brevik KT-200 kettle,20\n2,Brevik KT-300 kettle,30\n"
BIRCH = "id,title,price\n1,Kettle Brevik KT-300,31\n2,Kettle Brevik KT-200,21\n"
CEDAR = "id,title,price\n71,Norda L-10 lamp,31\n72,Norda L-20 lamp,21\n"


@pytest.fixture
def link(tmp_path):
    """Runs a job on crawls, each given with its files. Gives the number of pages of each site."""
    bench = Workbench(tmp_path)

    def run(crawls):
        for crawl, files in crawls.items():
            for name, content in files.items():
                (path := tmp_path / crawl / name).parent.mkdir(parents=True, exist_ok=True)
                path.write_bytes(content.encode() if isinstance(content, str) else content)
        raf.link([tmp_path / crawl for crawl in crawls], bench.out, workers=1)
        return Counter(link.ref.site for link in bench.collection.result().links())

    return run


def pages(numbers):
    return {f"kettles/{at}.html": product_html(number, State("20", "InStock")) for at, number in enumerate(numbers)}


@pytest.mark.parametrize(
    "files",
    [
        lambda text: {"kettles.csv": text},
        lambda text: {"2024-05-01/kettles.csv": text},
        lambda text: {"kitchen/kettles.csv": text},
        lambda text: {"kettles.zip": zipped({"kettles.csv": text.encode()})},
        lambda text: {"export.tar": tarred({"kettles.csv": text.encode()})},
    ],
)
def test_folders_whose_feeds_of_one_name_clash_are_a_shop_each(link, files):
    assert link({"alder": files(ALDER), "birch": files(BIRCH)}) == {"alder": 2, "birch": 2}


def test_so_are_folders_of_pages(link):
    assert link({"alder": pages([1, 2, 3]), "birch": pages([4, 5, 6])}) == {"alder": 3, "birch": 3}


def test_all_feeds_of_such_a_folder_are_the_shop_s(link):
    crawls = {"alder": {"kettles.csv": ALDER, "lamps.csv": CEDAR}, "birch": {"kettles.csv": BIRCH}}
    assert link(crawls) == {"alder": 4, "birch": 2}


def test_later_jobs_know_the_shops_and_take_further_folders_for_shops(link):
    link({"alder": {"kettles.csv": ALDER}, "birch": {"kettles.csv": BIRCH}})
    assert link({"alder/2024-05-02": {"kettles.csv": ALDER.replace(",20", ",19")}}) == {"alder": 2, "birch": 2}
    assert link({"moved/birch": {"kettles.csv": BIRCH}}) == {"alder": 2, "birch": 2}
    assert link({"cedar": {"kettles.csv": CEDAR}}) == {"alder": 2, "birch": 2, "cedar": 2}


def test_the_shop_that_came_first_keeps_its_site(link):
    link({"alder": {"kettles.csv": ALDER}})
    assert link({"birch": {"kettles.csv": BIRCH}}) == {"kettles": 2, "birch": 2}
    assert link({"alder": {"kettles.csv": ALDER}, "birch": {"kettles.csv": BIRCH + "3,Lamp,5\n"}}) == {
        "kettles": 2,
        "birch": 3,
    }


def test_the_folder_above_both_does_not_mix_them_either(link):
    link({"shops/alder": {"kettles.csv": ALDER}})
    assert link({"shops": {"birch/kettles.csv": BIRCH}}) == {"kettles": 2, "birch": 2}


def test_shops_of_one_name_in_two_folders_stay_apart(link):
    crawls = ["de/alder", "de/birch", "fr/alder", "fr/birch"]
    sites = link({crawl: {"kettles.csv": feed(range(at, at + 3))} for at, crawl in enumerate(crawls)})
    assert list(sites.values()) == [3] * 4


@pytest.mark.parametrize("is_one_job", [True, False])
@pytest.mark.parametrize(
    ("first", "second", "later", "count"),
    [
        ("day1", "day2", ALDER, 2),
        ("day1", "day2", CEDAR, 4),
        ("2024-05-01", "2024-05-02", BIRCH, 4),
        ("spring", "summer", CEDAR, 4),
        ("tmp.kxAbQrstUv", "tmp9qa_b1cd", CEDAR, 4),
        ("alder", "alder-fixed", ALDER.replace(",20", ",19") + "3,Lamp,5\n", 3),
        ("mine/range", "yours/range", ALDER, 2),
    ],
)
def test_a_feed_on_two_days_is_one_site(link, is_one_job, first, second, later, count):
    if not is_one_job:
        link({first: {"alpha.csv": ALDER}})
    crawls = {first: {"alpha.csv": ALDER}} if is_one_job else {}
    assert link(crawls | {second: {"alpha.csv": later}}) == {"alpha": count}


@pytest.mark.parametrize("text", [feed(range(3), first_id=5000), feed(range(30))])
def test_folders_that_number_their_goods_alike_are_one_shop_s(link, text):
    link({"ann": {"alpha.csv": text}})
    assert list(link({"bob": {"alpha.csv": text}})) == ["alpha"]


@pytest.mark.parametrize("is_one_job", [True, False])
@pytest.mark.parametrize("text", [ALDER, "title,price\nBrevik KT-200 kettle,20\n"])
def test_the_same_titles_alone_do_not_show_that_two_folders_are_one_shop_s(link, is_one_job, text):
    first = {"alder": {"kettles.csv": text}}
    if not is_one_job:
        link(first)
    with pytest.raises(RafError, match="would both be the site kettles"):
        link((first if is_one_job else {}) | {"birch": {"kettles.csv": text.replace(",20", ",19")}})


def test_folders_of_rival_shops_are_no_shops_themselves(link):
    lamps = feed(range(3), kind="lamp")
    crawls = {"kitchen": {"alder.csv": ALDER, "birch.csv": BIRCH}, "light": {"alder.csv": lamps, "birch.csv": lamps}}
    assert link(crawls) == {"alder": 5, "birch": 5}


def test_feeds_that_name_their_sites_leave_no_doubt(link):
    crawls = {name: {"kettles.csv": f"id,site,title\n1,{name}.example,{name}\n"} for name in ("alder", "birch")}
    assert link(crawls) == {"alder.example": 1, "birch.example": 1}


def test_such_a_feed_does_not_hide_the_clash_of_two_others(link):
    feeds = {"acacia": "id,site,title\n1,acacia.example,Lamp\n", "alder": ALDER, "birch": BIRCH}
    sites = link({name: {"kettles.csv": text} for name, text in feeds.items()})
    assert sites == {"acacia.example": 1, "alder": 2, "birch": 2}


def test_where_the_offers_do_not_tell_the_job_is_refused_and_the_advice_helps(link):
    link({"alder": {"kettles.csv": ALDER}})
    with pytest.raises(RafError, match=r"cedar/kettles.csv and .*alder/kettles.csv would both be the site kettles"):
        link({"cedar": {"kettles.csv": CEDAR}})
    assert link({"alder/2024-05-31": {"kettles.csv": CEDAR}}) == {"kettles": 4}
