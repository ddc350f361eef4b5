"""Crawls on a web server that fails now and then."""

import threading
import time
from collections import defaultdict
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import aiohttp
import pytest

from raf.crawl import reasons, remote
from raf.crawl.files import Root
from raf.errors import RafError
from tests.crawl.support import Reading, html, json_lines

FEED = json_lines(*({"id": str(number), "title": "Kettle"} for number in range(20))).encode()
SORT_LINKS = ["?C=N;O=D", "?C=M&amp;O=A", "/", "../", "./", "#top", "mailto:admin@a.example", "../other/"]


def index(*links):
    return "".join(f'<a href="{link}">link</a>' for link in [*SORT_LINKS, *links]).encode()


class Handler(BaseHTTPRequestHandler):
    def do_GET(self):
        faults = self.server.faults[self.path]
        fault, body = faults.pop() if faults else None, self.server.files.get(self.path)
        if fault == "reset":
            return
        if isinstance(fault, int) or body is None:
            self.send_error(fault or 404)
            return
        self.send_response(200)
        self.send_header("Content-Type", "text/html")
        self.send_header("Content-Length", str(len(body)))
        self.end_headers()
        if self.command == "GET":
            for start in range(0, len(body) // (2 if fault == "cut" else 1), 100):
                self.wfile.write(body[start : start + 100])
                time.sleep(0.05 if fault == "slow" else 0)

    do_HEAD = do_GET

    def log_message(self, *arguments):
        pass


@pytest.fixture
def server(monkeypatch):
    monkeypatch.setattr(remote, "RETRY_SECONDS", (0, 0))
    with ThreadingHTTPServer(("127.0.0.1", 0), Handler) as server:
        server.url, server.faults = f"http://127.0.0.1:{server.server_port}", defaultdict(list)
        server.files = {
            "/crawl/": index("a.example/", "b.example/?C=N&O=A", "_SUCCESS"),
            "/crawl/_SUCCESS": b"",
            "/crawl/a.example/": index("1.html"),
            "/crawl/b.example/": index("/crawl/b.example/2.html"),
            "/crawl/a.example/1.html": html(),
            "/crawl/b.example/2.html": html(),
            "/feeds/alder.jsonl": FEED,
        }
        thread = threading.Thread(target=server.serve_forever, args=(0.01,))
        thread.start()
        yield server
        server.shutdown()
        thread.join()


@pytest.mark.parametrize("path", ["/crawl/", "/crawl/b.example/", "/crawl/b.example/2.html"])
@pytest.mark.parametrize("fault", ["reset", 503, 429])
def test_a_passing_fault_is_tried_again_and_a_lasting_one_fails_the_run(server, path, fault):
    server.faults[path] = [fault] * 2
    found = Reading(f"{server.url}/crawl/")
    assert (found.names, found.skips) == (["a.example/1.html", "b.example/2.html"], [])
    server.faults[path] = [fault] * 100
    with pytest.raises(RafError, match="Cannot read the crawl" + ("" if fault == "reset" else f".*answers {fault}")):
        Reading(f"{server.url}/crawl/")


@pytest.mark.parametrize(("fault", "message"), [(503, "answers 503"), (403, "answers 403"), (404, "There is no crawl")])
def test_only_a_404_means_that_there_is_no_crawl(server, fault, message):
    server.faults["/feed.jsonl?token=secret"] = [fault] * 100
    with pytest.raises(RafError, match=message) as raised:
        Reading(f"{server.url}/feed.jsonl?token=secret")
    assert "secret" not in str(raised.value)


def test_a_dead_link_of_an_index_is_counted_and_read_once_it_is_mended(server):
    page = server.files.pop("/crawl/b.example/2.html")
    found = Reading(f"{server.url}/crawl/")
    assert (found.names, found.reasons) == (["a.example/1.html"], {reasons.UNREADABLE: 1})
    server.files["/crawl/b.example/2.html"] = page
    assert Reading(f"{server.url}/crawl/").shards[0].fingerprint != found.shards[0].fingerprint


def test_a_download_that_breaks_off_fails_the_run(server):
    server.faults["/feeds/alder.jsonl"] = ["cut"] * 100
    with pytest.raises(RafError, match=r"Cannot read .*alder\.jsonl"):
        Reading(f"{server.url}/feeds/alder.jsonl")


def test_a_steady_download_may_outlast_the_client_s_usual_limit(server, monkeypatch):
    monkeypatch.setattr(aiohttp.client, "DEFAULT_TIMEOUT", aiohttp.ClientTimeout(total=0.1))
    server.faults["/feeds/alder.jsonl"] = ["slow"] * 100
    assert len(Reading(f"{server.url}/feeds/alder.jsonl").pages) == 20


def test_feeds_that_differ_in_their_query_are_two_crawls_and_two_shops(server):
    server.files |= {f"/feeds/alder.jsonl?shop={number}": FEED for number in (1, 2)}
    one, other = (Reading(f"{server.url}/feeds/alder.jsonl?shop={number}") for number in (1, 2))
    assert one.shards[0].key != other.shards[0].key
    assert (one.sites[0], other.sites[0]) == ("alder?shop=1", "alder?shop=2")


def test_a_crawl_is_known_without_its_signature_and_shown_without_its_secrets():
    def shown(query):
        return Root.of(f"https://me:secret@a.example/feed.csv?{query}").shown

    assert shown("X-Amz-Signature=1&X-Amz-Date=2") == shown("sv=1&se=2&sig=3") == "https://a.example/feed.csv"
    assert shown("token=secret") != shown("token=secret2")
    assert "secret" not in shown("token=secret&secret")
    assert Root.of(shown("token=secret&secret")).shown == shown("token=secret&secret")
