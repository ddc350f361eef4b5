"""Each region's XPath selects that region, in lxml alone, whatever the page's tags and attributes hold."""

from collections import Counter
from html import escape

from hypothesis import example, given, settings
from hypothesis import strategies as st

from raf.page.parse import parse_html, parse_roots
from raf.page.paths import BLANKS, after_label_xpath, literal, region_xpath

seeded = settings(derandomize=True, database=None, deadline=None, max_examples=300)

TAGS = [
    "div",
    "span",
    "a",
    "p",
    "li",
    "table",
    "td",
    "h1",
    "br",
    "script",
    "textarea",
    "svg",
    "o:p",
    "x.y",
    "é",
    "body",
]
names = st.text("ab12 '\"/.#*%[]é\t", max_size=4)
texts = st.text("ab1 \n\xa0\u2003\f'\"<&é", max_size=4).map(escape)
attributes = st.dictionaries(st.sampled_from(["id", "class", "href"]), names, max_size=2).map(
    lambda pairs: "".join(f' {name}="{escape(value)}"' for name, value in pairs.items())
)
fragments = st.recursive(
    texts | st.sampled_from(["<!-- note -->", "</html>", "</body>", "</div>", "<?pi?>"]),
    lambda inner: st.builds(
        lambda tag, attributes, children: f"<{tag}{attributes}>{''.join(children)}</{tag}>",
        st.sampled_from(TAGS),
        attributes,
        st.lists(inner, max_size=4),
    ),
    max_leaves=20,
)
documents = st.lists(fragments, max_size=5).map(lambda parts: f"<p>start</p>{''.join(parts)}")


def as_region(node):
    text = node.strip(BLANKS)
    return " ".join(text.split()) or text


@seeded
@given(documents)
@example(
    '<div id="a1"><p class="b">x</p></div><div id="a"><p class="b">y</p></div><div id="a2"><p class="b">z</p></div>'
)
@example('<p class="a">x</p><div class="b"><p class="a">y</p></div><p class="a">z</p>')
@example('<div class="a"><div class="a"><div class="a">x</div>y</div>z</div>')
@example("<html><body><p>x</p></body></html><p>y</p>")
def test_each_xpath_selects_its_own_region(html):
    regions = parse_html("site", "key", "name", "", html).regions
    root = parse_roots(html.encode())[0]
    nodes = [node for node in root.xpath("//text()[not(parent::script or parent::style)]") if node.strip(BLANKS)]
    assert list(map(as_region, nodes)) == regions.texts
    ranks = Counter()
    for path, node in zip(regions.paths, nodes, strict=True):
        [selected] = root.xpath(region_xpath(path, ranks[path]))
        assert (selected.getparent(), selected.is_tail, selected) == (node.getparent(), node.is_tail, node)
        ranks[path] += 1


@seeded
@given(st.text("ab :'\"]|(é", min_size=1, max_size=8).filter(str.strip))
def test_a_crawled_label_stays_text_in_an_xpath(label):
    html = f"<p>Other<b>1</b></p><dl><dt>{escape(label)}</dt><script>x</script><dd>KT-200</dd></dl>"
    root = parse_roots(html.encode())[0]
    assert root.xpath(literal(label)) == label
    assert root.xpath(after_label_xpath(" ".join(label.split()))) == ["KT-200"]


def test_content_after_the_end_of_the_document_is_read():
    assert parse_html("site", "key", "name", "", "<html><p>a</p></html>b<p>c").regions.texts == ["a", "b", "c"]
