"""Invented book sites: one subject, five templates, and known values."""

from random import Random

from raf.page.parse import parse_html
from raf.wrappers.teaching import Label

ATTRIBUTES = ("title", "author", "isbn", "publisher", "published")
MONTHS = ["January", "March", "May", "July", "September", "November"]

TEMPLATES = {
    "rows.example": """<h1 class=name>{title}</h1><p class=byline>by <a href=/a>{author}</a></p><p>{blurb}</p>
        <table class=facts><tr><th>Pages</th><td>{pages}</td></tr>{series_row}
        <tr><th>Publisher</th><td>{publisher}</td></tr><tr><th>Published</th><td>{published}</td></tr>
        <tr><th>ISBN</th><td>{isbn}</td></tr></table>""",
    "terms.example": """<div id=book><h1>{title}</h1><dl><dt>Author:</dt><dd>{author}</dd><dt>ISBN-13:</dt>
        <dd>{isbn}</dd><dt>Publication date:</dt><dd>{published}</dd><dt>Publisher:</dt><dd>{publisher}</dd>
        <dt>Translator:</dt><dd>{translator}</dd></dl><div class=about>{blurb}</div></div>""",
    "lines.example": """<div class=item><h2>{title}</h2><ul class=info><li>Author: {author}</li>
        <li>Illustrator: {translator}</li><li>Publisher: {publisher}</li><li>Date published: {published}</li>
        <li>Order number: {order}</li><li>ISBN: {isbn}</li></ul><p>{blurb}</p></div>""",
    "bold.example": """<main><h1><span>{title}</span></h1><p>{blurb}</p><p class=d><b>Written by</b>: {author}<br>
        <b>ISBN</b>: {isbn}<br><b>Publisher</b>: {publisher}<br><b>Published on</b>: {published}</p></main>""",
    "sparse.example": "<h1 id=t>{title}</h1><p class=author>{author}</p><p>{blurb}</p>",
}


def _words(random, count):
    syllables = ["ka", "lor", "mi", "nes", "to", "var", "ul", "bre", "sha", "den"]
    return " ".join("".join(random.sample(syllables, random.randint(2, 3))) for _ in range(count))


def book(site, number):
    random = Random(f"{site}/{number}")
    return {
        "title": "The " * (number % 2) + _words(random, random.randint(2, 4)).title(),
        "author": _words(random, 2).title(),
        "isbn": f"978{random.randrange(10**10):010}",
        "publisher": f"{_words(random, 1).title()} {random.choice(['Press', 'Books', 'House'])}",
        "published": f"{random.choice(MONTHS)} {random.randint(1, 28)}, {random.randint(1990, 2020)}",
        "translator": _words(random, 2).title(),
        "order": str(random.randrange(10**7, 10**8)),
        "pages": random.randint(90, 900),
        "blurb": _words(random, 40).capitalize() + ".",
        "series_row": f"<tr><th>Series</th><td>{_words(random, 2).title()}</td></tr>" * (number % 4 == 3),
    }


def book_html(site, number, template=None):
    values, others = book(site, number), [book(site, number + step) for step in (100, 200, 300)]
    related = "".join(f"<li><a href=/b>{other['title']}</a> <i>{other['author']}</i></li>" for other in others)
    return (
        f"<html><head><title>{values['title']} | {site}</title></head><body>"
        "<ul class=menu><li><a href=/>Home</a></li><li><a href=/new>New books</a></li></ul>"
        f"{TEMPLATES[template or site].format(**values)}<h3>Readers also liked</h3><ul class=more>{related}</ul>"
        "<p class=foot>Call 0800 555 0100</p></body></html>"
    )


def book_pages(site, numbers, template=None):
    return [parse_html(site, f"{n}.html", f"{site}/{n}.html", "", book_html(site, n, template)) for n in numbers]


def values_of(page):
    values = book(page.site, int(page.key.removesuffix(".html")))
    return {attribute: values[attribute] for attribute in ATTRIBUTES}


def labels_of(pages):
    return [Label(page.ref, attribute, value) for page in pages for attribute, value in values_of(page).items()]
