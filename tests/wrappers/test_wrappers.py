import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from raf.wrappers.rules import Rule, apply_wrapper
from raf.wrappers.xpaths import rule_xpath
from tests.wrappers.helpers import page, value_by_xpath, wrapper_for


def table(**rows):
    return "<table>" + "".join(f"<tr><td>{name}</td><td>{value}</td></tr>" for name, value in rows.items()) + "</table>"


def extract(wrapper, html):
    value = apply_wrapper(wrapper, page(html).regions)
    assert value == next(filter(None, (value_by_xpath(html, rule_xpath(rule)) for rule in wrapper)), "")
    return value


def test_a_label_holds_where_rows_shift_and_gives_nothing_where_its_row_is_missing():
    wrapper = wrapper_for([(table(Size=n, Colour=c, Ports=2), c) for n, c in enumerate(["Amber", "Black", "Cream"])])
    assert extract(wrapper, table(Maker="Lumo", Size=9, Colour="Green")) == "Green"
    assert extract(wrapper, table(Size=9, Ports=4)) == ""


@pytest.mark.parametrize(
    "template",
    [
        "<li>Weight: 2 kg</li><li>Maker: {}</li>",
        "<p><b>Maker</b>: {} |</p>",
        "<h1>Buy {} today</h1>",
        """<p>It's "made" by</p><p>{}</p>""",
        "<div class='box-17'>\n  {}&nbsp;</div>",
    ],
)
def test_the_templates_own_text_is_cut_off(template):
    wrapper = wrapper_for([(template.format(maker), maker) for maker in ("Lumo", "Karvex", "Ostrel Labs")])
    assert extract(wrapper, template.format("Brindle")) == "Brindle"


def test_a_value_runs_to_the_end_of_its_element():
    def html(*lines):
        return f"<div><p class=where>{'<br>'.join(lines)}</p><p>Open daily</p></div>"

    addresses = [("1 High St", "Leeds"), ("Unit 4", "2 Mill Rd", "York"), ("3 Quay", "Hull")]
    wrapper = wrapper_for([(html(*lines), ", ".join(lines)) for lines in addresses])
    assert extract(wrapper, html("Flat 1", "Block B", "9 Row", "Bath")) == "Flat 1 Block B 9 Row Bath"


def test_a_sale_price_goes_before_the_regular_one():
    def html(regular, sale=""):
        return f"<p class=regular>{regular}</p>" + f"<p class=sale>{sale}</p>" * bool(sale)

    wrapper = wrapper_for([(html("$10.50"), "$10.50"), (html("$20.50", "$15.50"), "$15.50"), (html("$7.25"), "$7.25")])
    assert [extract(wrapper, html("$9.00")), extract(wrapper, html("$9.00", "$8.00"))] == ["$9.00", "$8.00"]
    assert extract(wrapper, html("Call us")) == ""


def test_one_slip_among_many_labels_does_not_favour_a_narrow_rule():
    def html(n):
        return f"<h1>Lamp number {n}</h1><p>Shade {n}</p>" + f"<b>Lamp number {n}</b>" * (n % 2)

    wrapper = wrapper_for([(html(0), "Shade 0"), *((html(n), f"Lamp number {n}") for n in range(1, 30))])
    assert wrapper[0].path.endswith("/h1")


def test_the_attributes_name_decides_between_rows_that_agree_by_chance():
    labelled = [(table(Alarm="Yes", Size=n, Wifi="Yes"), "Yes") for n in range(3)]
    assert extract(wrapper_for(labelled, name="wifi"), table(Alarm="Yes", Size=1, Wifi="No")) == "No"


def test_unlabelled_pages_show_which_place_is_always_there():
    def html(price, repeated):
        return f"<p class=also>{price}</p>" * repeated + f"<p class=own>{price}</p>"

    labelled = [(html(f"${n}1.99", True), f"${n}1.99") for n in (1, 2, 3)]
    assert wrapper_for(labelled, others=[html("$5.00", False)] * 3)[0].path.endswith("p.own")


ELEMENTS = st.recursive(
    st.sampled_from(["A:", "b 1", 'it\'s "c"', "d: 2 | e", "&nbsp;", "<br>", "<!-- x -->", "<script>A:</script>"]),
    lambda inner: st.builds(
        lambda tag, parts: f"<{tag}>{''.join(parts)}</{tag.split()[0]}>",
        st.sampled_from(["div", "span", "b", "div class=x1", "span id=y"]),
        st.lists(inner, min_size=1, max_size=4),
    ),
    max_leaves=14,
)


@settings(derandomize=True, max_examples=300, deadline=None)
@given(st.lists(ELEMENTS, min_size=2, max_size=4), st.data())
def test_every_rule_and_its_xpath_give_the_same_value(elements, data):
    html = f"<html><body><p>start</p>{''.join(elements)}</body></html>"
    regions = page(html).regions
    length = data.draw(st.sampled_from([1, 1, 3, 10_000]))
    cuts = st.sampled_from(["", ":", " |"] if length < 10 else [""])
    label, path = data.draw(st.sampled_from(["", *regions.texts])), data.draw(st.sampled_from(["", *regions.paths]))
    rule = Rule(
        path=path,
        label=label,
        offset=data.draw(st.sampled_from([1, 2, -1])) if label else 0,
        rank=data.draw(st.integers(0, 1)),
        sole=bool(path) and data.draw(st.booleans()),
        after=data.draw(cuts),
        before=data.draw(cuts),
        length=length,
        reach=data.draw(st.integers(0, 1)),
        needs_digit=data.draw(st.booleans()),
    )
    assert value_by_xpath(html, rule_xpath(rule)) == " ".join(rule.value(regions).split())


@pytest.mark.parametrize("row", ["<tr><th>{}</th><td>{}</td></tr>", "<tr><td>{}</td><td>:</td><td>{}</td></tr>"])
def test_unlabelled_pages_that_lack_the_row_do_not_teach_a_rule_for_its_neighbour(row):
    def html(**rows):
        return "<table>" + "".join(row.format(*pair) for pair in rows.items()) + "</table>"

    labelled = [(html(Price=f"£{n}0", Rating=f"{n}.5", Rooms=n), f"{n}.5") for n in (6, 7, 8)]
    others = [html(Price="£55", Rating="9.1", Rooms=4), html(Price="£99", Rooms=5)]
    assert extract(wrapper_for(labelled, others), html(Price="£70", Rooms=3)) == ""


def test_the_next_rows_name_finds_a_value_whose_own_name_varies():
    labelled = [(table(Size=n, Rating=f"{n}.5", Rooms=n), f"{n}.5") for n in (6, 7, 8)]
    others = [table(Size=1, Rating="9.1", Rooms=4), table(Size=2, Score="4.2", Rooms=5)]
    assert extract(wrapper_for(labelled, others), table(Size=2, Score="3.3", Rooms=5)) == "3.3"
