import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from raf.crawl.urls import is_host, page_key, site_of


@pytest.mark.parametrize(
    ("url", "site"),
    [
        ("https://a.myshopify.com/p", "a.myshopify.com"),
        ("https://b.myshopify.com/p", "b.myshopify.com"),
        ("https://www.shop.co.uk/p", "shop.co.uk"),
        ("http://SHOP.co.uk.:8080/p", "shop.co.uk"),
        ("https://m.shop.com/p", "shop.com"),
        ("www.shop.com/p", "shop.com"),
        ("http://192.0.2.7/p", "192.0.2.7"),
        ("http://[2001:db8::1]:81/p", "2001:db8::1"),
        ("https://www.shop.example/p", "shop.example"),
        ("http://localhost/p", "localhost"),
        ("https://www.bücher.de/p", "xn--bcher-kva.de"),
        ("https://www.xn--bcher-kva.de/p", "xn--bcher-kva.de"),
        ("https://shop.公司.cn/p", "shop.xn--55qx5d.cn"),
        ("/p/1", ""),
        ("http://[broken/p", ""),
    ],
)
def test_site_of_a_url(url, site):
    assert site_of(url) == site


@pytest.mark.parametrize(
    "url",
    [
        "http://www.shop.example/p?a=1&b=2",
        "https://SHOP.example:443/p?b=2&a=1",
        "https://shop.example/p?utm_source=x&a=1&gclid=y&b=2&fbclid=z&srsltid=1",
        "https://shop.example/p?a=1&b=2#reviews",
        "https://shop.example/%70;jsessionid=AB12?a=1&b=2&PHPSESSID=3",
    ],
)
def test_spellings_of_one_page_have_one_key(url):
    assert page_key(url) == "shop.example/p?a=1&b=2"


def test_what_chooses_the_content_stays_in_the_key():
    endings = ["p", "P", "p?variant=1", "p?variant=2", "p?ref=AB-1", "p?ref=AB-2", "#!/p/1", "#!/p/2", "#/p/3"]
    assert len({page_key(f"https://shop.example/{ending}") for ending in endings}) == len(endings)


@pytest.mark.parametrize("name", ["shop.example", "www.shop.co.za", "Shop.DE", "127.0.0.1:8000"])
def test_names_of_hosts(name):
    assert is_host(name)


@pytest.mark.parametrize("name", ["index.php", "page.html", "2026.01.15", "v1.2", "cameras"])
def test_other_names(name):
    assert not is_host(name)


@settings(derandomize=True, database=None, deadline=None)
@given(st.text("ab/.%2F~é ?=&#:[]@\0", max_size=20))
def test_any_url_has_a_key_that_tracking_does_not_change(tail):
    page_key(f"http://{tail}")
    site_of(f"http://{tail}")
    url = f"https://shop.example/{tail.partition('#')[0].strip()}"
    assert page_key(f"{url}{'&' if '?' in url else '?'}utm_medium=mail") == page_key(url)
