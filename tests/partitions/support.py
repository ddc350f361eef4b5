import json

import raf
from raf.evaluation.scoring import Judged, Score, score
from raf.resolve.partition import partition_and_number


def links(out):
    return {link.name: link for link in raf.open_result(out).links()}


def partition_of(link):
    return partition_and_number(link.offer)[0]


def agreement(found, wanted, names=None):
    """The F1 of one result's products against another's, over the pairs that have one of the pages, or over all."""
    judged = [Judged(name, link.ref.site, wanted[name].product, link.product) for name, link in found.items()]
    whole, rest = score(judged), score([own for own in judged if names and own.page not in names])
    return Score(whole.right - rest.right, whole.found - rest.found, whole.true - rest.true).f1


def records(crawl):
    return {
        row["url"]: row for file in sorted(crawl.iterdir()) for row in map(json.loads, file.read_text().splitlines())
    }


def write_feed(path, rows):
    path.write_text("".join(f"{json.dumps(row)}\n" for row in rows))
    return path


def largest_product(out, basis="identifier"):
    """Its pages."""
    result = raf.open_result(out)
    products = {link.product for link in result.links() if link.basis == basis}
    return max(map(result.product, sorted(products)), key=len)
