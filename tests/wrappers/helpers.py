from raf.page.parse import parse_html, parse_roots
from raf.wrappers.induction import Example, induce_wrapper
from raf.wrappers.mentions import PageText


def page(html, key="page"):
    return parse_html("shop.example", key, key, "", html)


def wrapper_for(labelled, others=(), name=""):
    """`labelled` has pairs of HTML and the value that it shows."""
    pages = [(page(html), value) for html, value in labelled]
    examples = [Example(p, PageText(p.regions).find(value) if value else []) for p, value in pages]
    return induce_wrapper(examples, [page(html) for html in others], trusted=True, name=name)


def value_by_xpath(html, xpath):
    """As docs/attributes.md tells users to read it."""
    found = parse_roots(html.encode())[0].xpath(xpath)
    return found if isinstance(found, str) else " ".join(" ".join(found).split())


def pairs_by_xpath(html, xpath, names_xpath):
    """As docs/attributes.md tells users to read it."""
    tree = parse_roots(html.encode())[0]
    names = {(text.getparent(), text.is_tail) for text in tree.xpath(names_xpath)}
    pairs = []
    for text in tree.xpath(xpath):
        if (text.getparent(), text.is_tail) in names:
            pairs.append([])
        pairs[-1].append(text.strip())
    return pairs
