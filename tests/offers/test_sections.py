from tests.offers.support import offer


def rows(*lines):
    return "".join(f"<tr>{''.join(f'<td>{cell}</td>' for cell in line.split('|'))}</tr>" for line in lines)


def sections_by_value(body):
    found = offer(body)
    return {value: section for section, (_, value) in zip(found.sections, found.specifications, strict=True)}


def test_a_row_has_the_heading_above_it():
    general = rows("Type|Lamp", "Colour|Black", "Height|40 cm", "Width|20 cm", "Depth|15 cm")
    bulb = rows("Type|LED", "Power|5 W", "Socket|E27")
    body = f"<table><tr><th colspan=2>General</th></tr>{general}<tr><th colspan=2>Bulb</th></tr>{bulb}</table>"
    found = sections_by_value(body)
    assert [found[value] for value in ("Lamp", "15 cm", "LED", "E27")] == ["General", "General", "Bulb", "Bulb"]


def test_a_repeated_name_in_a_second_column_stands_under_the_row_before():
    lines = ("Colour|Black", "Power|5 W", "Angle|Across|170°", "|Down|160°", "Pitch|Across|3 mm", "|Down|2 mm", "Age|3")
    found = sections_by_value(f"<table>{rows(*lines)}</table>")
    assert [found[value] for value in ("160°", "2 mm", "3")] == ["Angle", "Pitch", ""]
