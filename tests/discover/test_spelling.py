import pytest

from raf.offers.titles.codes import mentions, title_tokens
from raf.offers.titles.spelling import learn_parts


@pytest.mark.parametrize(
    ("title", "prefix", "core"),
    [
        ("Velmora DSC-W370/B", "DSC", "W370"),
        ("Velmora DSCW370", "", "DSCW370"),
        ("Velmora DSi\u0307-W370-B", "DSI", "W370"),
    ],
)
def test_a_code_is_cut_where_it_is_written_apart(title, prefix, core):
    assert list(learn_parts([mentions(title_tokens(title), (), ())]).values()) == [(prefix, core)]
