import json

from raf.offers.reading import page_offers
from raf.offers.wrappers import Sampled, learn_wrappers
from raf.page.parse import parse_html, parse_record
from raf.page.summary import summarise

URL = "https://shop.example/lamp"


def source_offers(pages):
    """The offers of each page, as the stage reads them from one source."""
    sample = [Sampled(page, summarise(page).title) for page in pages]
    wrappers = learn_wrappers(sample[:16])
    return [page_offers(page, title, wrappers) for page, title in sample]


def page(body, head="", url=URL, title="Lumo desk lamp"):
    html = f"<html><head><title>{title}</title>{head}</head><body><main><h1>{title}</h1>{body}</main></body></html>"
    return parse_html("shop.example", url, url, url, html)


def offers(*arguments, **options):
    return source_offers([page(*arguments, **options)])[0]


def offer(*arguments, **options):
    return offers(*arguments, **options)[0]


def record_offers(*records):
    pages = [parse_record("feed", str(n), str(n), "", {"title": "Lamp"} | fields) for n, fields in enumerate(records)]
    return [found[0] for found in source_offers(pages)]


def json_ld(block):
    return f'<script type="application/ld+json">{json.dumps(block)}</script>'


def product(**properties):
    return json_ld({"@type": "Product", "name": "Lumo desk lamp", **properties})
