import pytest

from raf.values.goods import goods_of, same_goods, tell_apart

KETTLE = {"title": "Brevik KT-200 kettle red", "price": "9.99", "scraped_at": "09:00"}


def goods(**fields):
    record = KETTLE | fields
    return goods_of([f"/{name}" for name in record], list(record.values()))


@pytest.mark.parametrize(
    ("before", "after", "is_same"),
    [
        ({}, {"title": "Brevik kettle KT200, red, 1.7 l"}, True),
        ({}, {"title": "NEW: Brevik KT-200 Wasserkocher red", "ean": "4006381333931"}, True),
        ({"ean": "4006381333931"}, {"ean": "04006381333931", "title": "Bouilloire"}, True),
        ({"ean": "4006381333931"}, {"ean": "4007113204178"}, False),
        ({}, {"title": "Brevik KT-300 kettle red"}, False),
        ({"title": "Brevik kettle red"}, {"title": "Brevik lamp red"}, False),
        ({"mpn": "N/A"}, {"mpn": "N/A", "title": "Lumex lamp"}, False),
        ({"condition": "new"}, {"condition": "used"}, False),
    ],
)
def test_an_edit_keeps_the_goods(before, after, is_same):
    assert same_goods(goods(**before), goods(**after)) is is_same


def test_a_row_that_was_crawled_twice_is_one_offer_and_another_flavour_is_not():
    rows = [goods(), goods(price="8.99", scraped_at="10:00"), goods(flavour="mint")]
    first, again, mint = tell_apart([("may.csv", row) for row in rows])
    assert first == again != mint


def test_two_rows_of_one_file_never_go_on_with_one_offer():
    plain, edited = goods(), goods(title="Brevik KT-200 kettle red set")
    told = tell_apart([("may.csv", plain), ("june.csv", edited), ("july.csv", edited), ("july.csv", plain)])
    assert told[:3] == [""] * 3 != told[1:]
