import pytest

from raf.values.variants import find_colours, find_size, read_size

COLOURS = {
    "Shirt BLACK/White": ["black", "white"], "weiße Bluse": ["white"], "WEISS": ["white"], "dunkelblau": ["blue"],
    "Kurtka żółta": ["yellow"], "kurtka zolta": ["yellow"], "Чёрная куртка": ["black"], "ΜΑΥΡΟ": ["black"],
    "قميص أسود": ["black"], "シャツブラック": ["black"], "블루투스 화이트": ["white"], "Rose Gold": ["rose gold"],
    "Blu-ray Bluetooth Brot": [], "蓝牙耳机": [], "navy": ["blue"],
}  # fmt: skip
SIZES = {
    "Shirt size M": ("M", ""), "Schuh Gr. 42": ("42", ""), "Shoe EU 42": ("42", "EU"), "Shoe UK 9": ("9", "UK"),
    "Shoe Size 9.5 US": ("9.5", "US"), "Shoe UK size 8½": ("8.5", "UK"), "Shirt - XL": ("XL", ""),
    "Shirt 2XL blue": ("XXL", ""), "Платье размер 44": ("44", ""), "シャツMサイズ": ("M", ""),
    "Jeans W32 L34": ("32/34", ""),
    "Winter Grip 205/55 R16 91H": ("205/55 R16", ""), "Sport 225/45ZR17": ("225/45 R17", ""),
    "Snow 205/55-16 91 V": ("205/55 R16", ""), "Van 195/75 R16C": ("195/75 R16C", ""),
    "Платье 164/88-96 размер 44": ("44", ""),
    "Jeans size 32x34": ("32/34", ""), "Shirt (Large)": ("L", ""), "Boot Size 10 M": ("10", ""),
    "Pixel 2 XL": None, "Screen size 24": None, "Size 500 ml": None, "Pasta 500 gr 12 pz": None, "Plug EU 2 pin": None,
    "Men's shirt": None, "Assorted sizes": None, "kokos": None, "1 user(s)": None, "Pop 4 UK sim free": None,
}  # fmt: skip


@pytest.mark.parametrize(("text", "colours"), COLOURS.items())
def test_colours(text, colours):
    assert [mention.colour for mention in find_colours(text)] == colours


@pytest.mark.parametrize(("text", "size"), SIZES.items())
def test_sizes_in_titles(text, size):
    found = find_size(text)
    assert (found and (found.size, found.system)) == size


@pytest.mark.parametrize(
    ("value", "size"),
    [("m", "M"), ("Extra Large", "XL"), (" 42,5", "42.5"), ("32/34", "32/34"), ("256 GB", None), ("", None)],
)
def test_size_fields(value, size):
    found = read_size(value)
    assert (found and found.size) == size
