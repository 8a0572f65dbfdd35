import pytest

from pitchcast.domain.errors import InputError
from pitchcast.site.folder import Page, SiteFolder
from tests.support.operator import files_in


def write(folder, pages, owner="ours", look=""):
    listed = [Page(path, text, lambda text=text: text) for path, text in pages.items()]
    return SiteFolder(folder, owner).write(listed, look, stamp="")


def test_only_what_changed_or_went_missing_is_drawn(tmp_path):
    assert write(tmp_path, {"index.html": "1", "a/b.html": "1", "c.html": "1"}) == 3
    (tmp_path / "c.html").unlink()
    assert not SiteFolder(tmp_path, "ours").is_whole()
    assert write(tmp_path, {"index.html": "2", "a/b.html": "1", "c.html": "1"}) == 2
    assert write(tmp_path, {"index.html": "2"}, look="new") == 1
    assert not (tmp_path / "a/b.html").exists()


def test_the_operators_files_stay_even_where_a_page_would_go(tmp_path):
    write(tmp_path, {"index.html": "1"})
    (tmp_path / "CNAME").write_text("mine")
    (tmp_path / "feed.xml").write_text("mine")
    write(tmp_path, {"index.html": "2", "feed.xml": "2"})
    write(tmp_path, {"index.html": "3"})
    assert (tmp_path / "CNAME").read_text() == (tmp_path / "feed.xml").read_text() == "mine"


def test_a_page_that_cannot_be_drawn_changes_nothing(tmp_path):
    write(tmp_path, {"index.html": "1"})
    before = files_in(tmp_path)
    pages = [Page("index.html", "2", lambda: "2"), Page("b.html", "2", lambda: 1 / 0)]
    with pytest.raises(ZeroDivisionError):
        SiteFolder(tmp_path, "ours").write(pages, "", "")
    assert files_in(tmp_path) == before


def test_another_data_folders_site_is_refused(tmp_path):
    write(tmp_path, {"index.html": "1"}, owner="theirs")
    with pytest.raises(InputError, match="another data folder"):
        SiteFolder(tmp_path, "ours")
