"""The notes of runs, and messages in the words of the form."""

import pytest
from msgspec.structs import replace

from raf import link
from raf.airflow.form import in_form_words
from raf.airflow.notes import NOTE_CHARACTERS, failure_note, idle_note, job_note, without_failure
from raf.store.model import Request
from tests.store.helpers import write_feed


@pytest.fixture(scope="module")
def summary(tmp_path_factory):
    folder = tmp_path_factory.mktemp("notes")
    return link(write_feed(folder / "feed.jsonl", {"a/1": "Orla X100", "a/2": "Venn K72"}), folder / "out", workers=1)


def test_a_note_names_the_crawls_the_pages_added_and_the_warnings(summary):
    note = job_note(Request("/out", ("/in/2024-05-01", "/in/2024-05-02"), ("/in/old",)), summary, {})
    assert note.startswith("Job 1 read `2024-05-01`, `2024-05-02` and withdrew `old`: 2 pages added. 0 of 2 pages")
    assert note.splitlines()[0].endswith(" 1 warning.")
    assert "Warning: `Nothing was linked: all pages are of one site" in note


def test_a_note_fits_airflows_column_and_quotes_stay_text(summary):
    long = "`[x](y)\n\n" * 500
    names = tuple(f"{number}{long}" for number in range(50))
    left = dict.fromkeys(names, "has no date")
    done = job_note(Request("/out", names, names), replace(summary, warnings=names), left, is_earlier=True)
    for note in (done, idle_note(left), failure_note(long), failure_note(long, done)):
        assert len(note) <= NOTE_CHARACTERS
        assert "[x]" not in "".join(note.split("`")[::2])
    assert without_failure(failure_note(long, "Job 1 read")) == "Job 1 read"


@pytest.mark.parametrize(
    ("message", "worded"),
    [
        ("choose another --out, or make room", "choose another “Output folder”, or make room"),
        ("give them with --seeds", "give them with “Seed file”"),
        ("There is no crawl at /in/a--out", "There is no crawl at /in/a--out"),
        ("The disk is full. Run the same command again", "The disk is full. Clear the run to resume"),
    ],
)
def test_advice_names_fields_and_not_options(message, worded):
    assert in_form_words(message) == worded
