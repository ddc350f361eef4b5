import pytest

from raf.values.quantities import find_quantities

FOUND = {
    "Flour 1.5 kg": [(1500, "g")], "Flour 15 KG": [(15000, "g")], "Woda 0,5 l": [(500, "ml")],
    "Water 500ml": [(500, "ml")], "Disk 2TB": [(2e12, "B")], "Disk 2000 GB": [(2e12, "B")],
    "Disque 2 To": [(2e12, "B")],
    'Screen 24"': [(609.6, "mm")], "Monitor 24 Zoll": [(609.6, "mm")], "24-inch screen": [(609.6, "mm")],
    "Soap 12 fl. oz.": [(354.882, "ml")], "Rice 1 1/2 lb": [(680.389, "g")], "Rice ½ kg": [(500, "g")],
    "Oil 1,000 ml": [(1000, "ml")], "Öl 1.000 ml": [(1000, "ml")], "Olej 1,500 l": [(1500, "ml")],
    "Frame 30x40 cm": [(300, "mm"), (400, "mm")], "Frame 30cmx40cm": [(300, "mm"), (400, "mm")],
    "Lens 18-55mm": [(18, "mm"), (55, "mm")], "100-240V": [(100, "V"), (240, "V")], "Cola 6x330ml": [(330, "ml")],
    "Cola 330mlx6": [(330, "ml")], "Yeast 5 g": [(5, "g")], "Milk 3,2% 1L": [(3.2, "%"), (1000, "ml")],
    "8GB/128GB": [(8e9, "B"), (128e9, "B")], "5000mAh 18W": [(5000, "mAh"), (18, "W")], "12.1 MP": [(12.1e6, "px")],
    "Сок 2 литра": [(2000, "ml")], "ГельAcryl750млЛимон": [(750, "ml")], "Sok 5 litrów": [(5000, "ml")],
    "ΛΆΔΙ 2 ΛΊΤΡΑ": [(2000, "ml")], "زيت ١٫٥ لتر": [(1500, "ml")], 'שמן 750 מ"ל': [(750, "ml")],
    "น้ำ 600 มล.": [(600, "ml")], "お茶５００ｍｌ入り": [(500, "ml")], "大米5公斤装": [(5000, "g")],
    "생수 2리터": [(2000, "ml")],
    "Series 5 - 500 g": [(500, "g")], "Protein500g": [(500, "g")], "Paint 20 m²": [(20, "m²")],
}  # fmt: skip
CODES = [
    "D3200", "SM-G930F", "U2412M", "EOS 550D", "Nokia 3310 3G", "nokia 3310 3g", "2 in 1", "3-in-1", "2 в 1",
    "205 Shot", "alcatel 1016g", "12H x 16W", "21 5 inch", "WPSM54G",
    "iPhone 6s", "4K", "KX-200G", "2412M", "223V5", "f/2.8L", "1920 x 1080", "Календарь 2021 г.", "from 2 to 4", "",
]  # fmt: skip


@pytest.mark.parametrize(("text", "expected"), FOUND.items())
def test_quantities_are_read_in_base_units(text, expected):
    assert [(round(amount, 3), unit) for (amount, unit), _, _ in find_quantities(text)] == expected


@pytest.mark.parametrize("text", CODES)
def test_a_code_is_no_quantity(text):
    assert find_quantities(text) == []


def test_spans_are_those_of_the_given_text():
    text = "İNCE Straße ５００ｍｌ 30x40 cm"
    assert [text[mention.start : mention.end] for mention in find_quantities(text)] == ["５００ｍｌ", "30", "40 cm"]
