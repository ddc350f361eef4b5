import pytest

from raf.values.packs import find_pack_count, is_bundle, net_quantity

COUNTS = {
    "Cola 6 x 330ml": 6, "Cola 330 ml x 6": 6, "Cola 6×0,33 l": 6, "Socks, Pack of 3": 3, "Socks 3-pack": 3,
    "Soap Twin Pack": 2, "Socken 3er Pack": 3, "Lot de 2 draps": 2, "Baterie 4 szt.": 4, "Яйца 12 шт": 12,
    "お茶 500ml×24本": 24, "ビール24本": 24, "라면 6개입": 6, "Dishwasher 80 tablets": 80, "2x Water filter": 2,
    "Filter x 2": 2, "Wipes 4 x 56 wipes": 224, "Wipes 80 ct (pack of 2)": 160, "Çorap 3'lü": 3, "RAM 2x8GB": 2,
    "Camera 10x zoom": None, "10x Zoom camera": None, "1920 x 1080": None, "Truck 4x4": None, "Frame 30 x 40 cm": None,
    "Box of 500 g": None, "Battery NB-6 pack": None, "Plain": None, "Lens 2.5x": None,
    "SDXC 633x 64GB": None, "Honor 6x 64GB": None, "1st grade": None, "All in 1 Pods": None, "LCDV461PC": None,
    "Dishwasher 44db": None, "Mosogatógép 44 dB": None, "Papírzsebkendő 100 db": 100, "Monitor 2560x1440 PC": None,
    "Pelenka 52 db": 52, "Papírtörlő 4db": 4, "Cell CR2032 x 4 pcs": 4, "Tissues 200 x 6 pack": 6,
    "1920 x 1080 PC": None,
}  # fmt: skip


@pytest.mark.parametrize(("text", "count"), COUNTS.items())
def test_pack_counts(text, count):
    found = find_pack_count(text)
    assert (found and found.count) == count


@pytest.mark.parametrize(
    ("text", "expected"),
    [("Cola 6 x 330ml", (330, "ml")), ("Bar 20 g protein, 60 g", (60, "g")), ("Tea 40 g (20 x 2 g)", (2, "g")),
     ("Disk 2 TB", None)],
)  # fmt: skip
def test_net_quantity_is_that_of_one_item(text, expected):
    assert net_quantity(text) == expected


@pytest.mark.parametrize("text", ["Camera Kit", "Phone + Case", "Konsole inkl. Tasche", "Набор ножей", "レンズキット"])
def test_bundles(text):
    assert is_bundle(text)


@pytest.mark.parametrize("text", ["Galaxy S8+ black", "Phone case", "Kitchen scale", "Wi-Fi + Cellular"])
def test_single_products(text):
    assert not is_bundle(text)
