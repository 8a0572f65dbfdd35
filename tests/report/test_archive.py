import html
import posixpath
import re
from datetime import datetime, timedelta
from xml.etree import ElementTree

import pytest
from markdown_it import MarkdownIt

from pitchcast.domain.match import Score, Status
from pitchcast.store import archive, forecasts
from pitchcast.store.competition import load_competition
from pitchcast.store.problems import OpenProblem, save_problem
from tests.support.reports import CUP, FIRST_CYCLE, HOSTILE, LEAGUE, MONDAY, PREVIEWED, REVIEWED, report_pages

pytestmark = pytest.mark.slow

ROUND = f"{LEAGUE}/rounds/{REVIEWED}"
REPORTS = [ROUND, f"{LEAGUE}/rounds/{PREVIEWED}", f"weeks/{MONDAY}"]


def as_html(path, content):
    return MarkdownIt("commonmark").enable("table").render(content) if path.endswith(".md") else content


def read(path, content):
    """The text that a reader sees."""
    return " ".join(html.unescape(re.sub("<[^>]*>", " ", as_html(path, content))).split())


def revise_first_round(db, change, **update):
    round_ = archive.load_rounds(db, LEAGUE)[0]
    matches = (change(round_.matches[0]), *round_.matches[1:])
    archive.save_round(db, round_.model_copy(update={"matches": matches, "revision": 9, **update}))
    return matches[0]


def entries(feed):
    return ElementTree.fromstring(feed.encode()).findall("{http://www.w3.org/2005/Atom}entry")


@pytest.mark.parametrize(
    "path",
    [f"{LEAGUE}/report.md", *(f"{report}.{suffix}" for report in REPORTS for suffix in ("html", "md"))],
)
def test_hostile_names_stay_text(files, path):
    text = read(path, files[path])

    assert all(name in text for name in (*HOSTILE, "R&D <League>"))
    assert "$x$" not in files[path] or path.endswith(".html")  # many renderers would set it as a formula


def test_every_link_leads_to_a_file_that_lasts(files):
    elsewhere = {"index.html", "clubs.html", f"{LEAGUE}/index.html", f"{CUP}/index.html"}
    for path in (path for path in files if path.endswith((".html", ".md"))):
        for link in re.findall('(?:href|src)="([^"#:]+)"', as_html(path, files[path])):
            target = posixpath.normpath(posixpath.join(posixpath.dirname(path), link))
            assert target in files or target in elsewhere or target.startswith("assets/"), path
            assert path.endswith("report.md") or "/figures/" not in target


@pytest.mark.parametrize(
    ("key", "figures"),
    [
        (LEAGUE, {"attack-defence", "effect-pairs", "win-draw-loss", "traces", "prior-check"}),
        (CUP, {"strengths", "win-draw-loss", "attack-defence"}),
    ],
)
def test_the_current_report_has_its_models_figures_and_diagnostics(db, files, key, figures):
    report = files[f"{key}/report.md"]

    assert figures <= set(re.findall(r"\(figures/(.+)\.svg\)", report))
    assert f"R-hat) | {load_competition(db, key).forecast.diagnostics.max_rhat:.3f} |" in report


@pytest.mark.parametrize("suffix", ["html", "md"])
def test_a_review_grades_the_chances_of_its_own_preview(db, files, suffix):
    round_ = archive.load_rounds(db, LEAGUE)[0]
    said = {each.key: each.chances for each in forecasts.load_forecast(db, round_.preview_forecast).fixtures}
    marked = r'class="happened">(\d+)%' if suffix == "html" else r"\*\*(\d+)%\*\*"

    shown = sorted(map(int, re.findall(marked, files[f"{ROUND}.{suffix}"])))

    assert shown == pytest.approx(sorted(100 * said[m.key][m.score.outcome] for m in round_.matches), abs=1)


def test_a_later_forecast_leaves_a_rounds_report_as_it_was(db, files):
    latest = load_competition(db, LEAGUE)
    later = latest.forecast.model_copy(update={"teams": latest.forecast.teams[::-1], "matches_fitted": 999})
    forecasts.save_forecast(
        db, later, forecasts.load_inputs(db, latest.entry.id), "", FIRST_CYCLE + timedelta(weeks=3), live=True
    )

    pages = report_pages(db)

    lasting = [path for path in files if "/rounds/" in path or path.startswith("weeks/")]
    assert all(pages[path].draw() == files[path] for path in lasting)
    assert "999" in pages[f"{LEAGUE}/report.md"].draw()


def test_a_report_says_whether_it_was_sealed(db, files):
    db.execute("UPDATE forecasts SET sealed = 1")

    pages = report_pages(db)

    for path in (f"{ROUND}.md", f"{ROUND}.html", f"weeks/{MONDAY}.md"):
        assert "Reconstructed:" in files[path]
        assert "Reconstructed:" not in pages[path].draw()
    assert "Sealed: this forecast was stored on 2 May 2025, 12:00 UTC" in pages[f"{ROUND}.md"].draw()


def test_a_correction_is_said_and_redraws_only_what_shows_it(db):
    before = report_pages(db)
    revise_first_round(db, lambda match: match._replace(score=Score(9, 8)), corrected=True)

    after = report_pages(db)

    changed = {path for path in after if after[path].fingerprint != before[path].fingerprint}
    indexes = {"archive.html", "feed.xml", f"{LEAGUE}/archive/2025.html"}
    assert changed == {f"{ROUND}.html", f"{ROUND}.md", f"{ROUND}.json", *indexes}
    for path in (f"{ROUND}.html", f"{ROUND}.md", "feed.xml"):
        assert "9–8" in after[path].draw()
        assert "corrected" in after[path].draw().lower()


def test_a_postponed_match_is_named_as_such_and_not_graded(db):
    revise_first_round(db, lambda match: match._replace(score=None, status=Status.POSTPONED))

    report = report_pages(db)[f"{ROUND}.md"].draw()

    assert "| Postponed |" in report
    assert "Our likeliest outcome came up in" in report


def test_only_the_current_report_says_that_it_is_out_of_date(db):
    before = report_pages(db)[f"{LEAGUE}/report.md"].fingerprint
    save_problem(db, OpenProblem(LEAGUE, "gate", "Refused.", FIRST_CYCLE, outdates=True))

    pages = report_pages(db)

    assert pages[f"{LEAGUE}/report.md"].fingerprint != before
    assert "Out of date" in pages[f"{LEAGUE}/report.md"].draw()
    assert "Out of date" not in pages[f"{LEAGUE}/rounds/{PREVIEWED}.md"].draw()


def test_listing_the_archive_opens_no_old_forecast(db):
    latest = [load_competition(db, key).entry.id for key in (LEAGUE, CUP)]
    db.execute("UPDATE forecasts SET document = x'00' WHERE id NOT IN (?, ?)", latest)

    pages = report_pages(db)

    assert f"{ROUND}.html" in pages["archive.html"].draw()
    assert f"{ROUND}.html" in pages["feed.xml"].draw()


def test_earlier_seasons_and_dropped_competitions_keep_their_addresses(db):
    round_ = archive.load_rounds(db, LEAGUE)[0]
    old = {"season": "2024", "first_day": round_.first_day.replace(year=2024)}
    archive.save_round(db, round_.model_copy(update=old))

    pages = report_pages(db, keys=[CUP])

    assert f'"{LEAGUE}/archive/2024.html"' in pages["archive.html"].draw()
    assert "rounds/2024-05-03.html" in pages[f"{LEAGUE}/archive/2024.html"].draw()
    assert "R&amp;D &lt;League&gt;" in pages[f"{ROUND}.html"].draw()
    assert f"{LEAGUE}/report.md" not in pages


def test_a_report_links_to_its_neighbours_and_a_new_one_redraws_only_the_last(db):
    *_, earlier, last = archive.load_rounds(db, LEAGUE)
    before = report_pages(db)
    new = last.model_copy(update={"first_day": last.first_day + timedelta(weeks=1)})
    archive.save_round(db, new)

    pages = report_pages(db)

    links = f"[← Previous round]({earlier.id}.md) · [Next round →]({new.id}.md)"
    assert links in pages[f"{LEAGUE}/rounds/{last.id}.md"].draw()
    assert "Next round →" not in pages[f"{LEAGUE}/rounds/{new.id}.html"].draw()
    assert f'{MONDAY - timedelta(weeks=1)}.html">← Previous week' in pages[f"weeks/{MONDAY}.html"].draw()
    reports = [path for path in before if "/rounds/" in path or path.startswith(f"weeks/{MONDAY}")]
    redrawn = [path for path in reports if pages[path].fingerprint != before[path].fingerprint]
    assert redrawn == [f"{LEAGUE}/rounds/{last.id}.{suffix}" for suffix in ("html", "md")]


def test_an_empty_archive_says_so_and_the_current_report_is_there(db):
    db.executescript("DELETE FROM rounds; DELETE FROM weeks")

    pages = report_pages(db)

    assert "There are no reports yet" in pages["archive.html"].draw()
    assert entries(pages["feed.xml"].draw()) == []
    assert entries(report_pages(db, keys=[])["feed.xml"].draw()) == []
    assert "## Coming matches" in pages[f"{LEAGUE}/report.md"].draw()


def test_the_feed_has_what_atom_requires(files):
    feed, found = ElementTree.fromstring(files["feed.xml"].encode()), entries(files["feed.xml"])

    assert feed.findtext("{*}author/{*}name")
    for element in (feed, *found):
        assert element.findtext("{*}id").startswith("urn:uuid:")
        assert element.findtext("{*}title")
        assert datetime.fromisoformat(element.findtext("{*}updated")).tzinfo
    assert len({entry.findtext("{*}id") for entry in found}) == len(found) == 2 * (3 + 2) + 3
    assert all(entry.find("{*}link").get("href") in files for entry in found)
    assert all(name in "".join(feed.itertext()) for name in HOSTILE)


def test_moving_the_site_changes_the_feeds_links_but_not_its_entries(db, files):
    moved = entries(report_pages(db, site={"base_url": "https://example.org/a"})["feed.xml"].draw())

    assert all(entry.find("{*}link").get("href").startswith("https://example.org/a/") for entry in moved)
    assert [e.findtext("{*}id") for e in moved] == [e.findtext("{*}id") for e in entries(files["feed.xml"])]


def test_reports_follow_the_language_and_the_time_zone(db):
    pages = report_pages(db, language="nb", timezone="Europe/Oslo")

    drawn = {path: page.draw() for path, page in pages.items() if path.endswith((".md", ".html"))}

    assert "lør. 3. mai 17:00" in drawn[f"{ROUND}.md"]
    assert "Ukerapport" in drawn[f"weeks/{MONDAY}.html"]
