"""One sitting at the studio, in a real browser."""

import opentimelineio as otio
import pytest
from playwright.sync_api import expect
from support.studio import MARKUP, wait_until

from beat_trailer import api


def test_a_trailer_is_made_watched_directed_inspected_and_delivered(
    address, page, errors, settings, sample_track
):
    newest = page.locator(".turn").last

    def cut():
        return api.present(settings=settings).cut

    def sources():
        return [clip.source_frame for clip in cut().clips]

    def say(words):
        page.keyboard.press("c")
        page.keyboard.type(f"{words}\n")
        expect(newest.locator(".said")).to_have_text(words)
        page.keyboard.press("Escape")

    def playhead_s():
        return page.locator("#trailer").evaluate("video => video.currentTime")

    def shows(version, of):
        expect(page.get_by_role("group", name="Versions")).to_have_text(
            f"Version {version} of {of}"
        )
        expect(page.locator(".job:is(.running, .waiting)")).to_have_count(0)

    page.goto(address)
    page.get_by_label("Film", exact=True).select_option(label="first_light.mp4")
    with page.expect_file_chooser() as chooser:
        page.get_by_role("button", name="Upload music").click()
    chooser.value.set_files(sample_track)
    expect(page.locator("#music option:checked")).to_have_text("track.wav (uploaded)")
    page.get_by_label("Title", exact=True).fill(MARKUP)
    page.get_by_label("Length in seconds").fill("15")
    page.get_by_label("Draft picture").check()
    page.reload()
    page.get_by_role("button", name="Make trailer").click()
    shows(1, of=1)
    expect(page.get_by_role("heading", level=1)).to_contain_text(MARKUP)
    assert "token" not in page.url
    assert page.evaluate("document.documentElement.scrollWidth <= innerWidth")

    # The page is drawn before its scripts arrive, and they set the video's source last.
    expect(page.locator("#trailer[src]")).to_be_attached()
    page.keyboard.press("Space")
    wait_until(lambda: playhead_s() > 0.5)
    page.get_by_role("button", name="Pause").click()
    third = page.get_by_role("link", name="Clip 3 at")
    third.click()
    box, playhead = third.bounding_box(), page.locator(".playhead").bounding_box()
    assert playhead["x"] == pytest.approx(box["x"] + box["width"] / 2, abs=2)
    page.keyboard.press("ArrowUp")
    assert int(playhead_s() * cut().rate.fps) == cut().clips[1].at_frame

    say("make it 12 seconds")
    shows(2, of=2)
    expect(newest).to_contain_text("from 15 s to 12 s")
    wait_until(lambda: 11.9 < page.locator("#trailer").evaluate("video => video.duration") < 12.1)

    before = sources()
    page.get_by_role("link", name="Clip 2 at").click()
    page.keyboard.press("p")
    shows(3, of=3)
    expect(page.get_by_role("link", name="locked")).to_have_text("2")
    page.get_by_role("button", name="Unlock").click()
    shows(4, of=4)
    assert not any(clip.locked for clip in cut().clips)

    runner_up = cut().scores[cut().clips[1].id].runners_up[0]
    page.get_by_role("button", name="Swap for").first.click()
    shows(5, of=5)
    assert sources() == [before[0], runner_up.source_frame, *before[2:]]

    page.locator(".log").evaluate("log => log.scrollTop = 0")
    say("why is clip 3 there?")
    shows(5, of=5)
    expect(newest.get_by_role("listitem").last).to_be_in_viewport(ratio=1)
    answer = newest.text_content()
    assert "clip 3" in newest.locator(".answer").inner_text().lower()
    page.reload()
    expect(newest).to_have_text(answer)
    expect(newest).to_be_in_viewport(ratio=1)
    expect(page.get_by_text("Swap clip 2 for the shot at")).to_be_visible()

    expect(page.locator("#trailer[src]")).to_be_attached()
    say("put it back")
    assert sources() == before
    page.get_by_role("tab", name="Cards").click()
    page.get_by_label("Title", exact=True).fill("Dawn")
    page.get_by_role("button", name="Update the cards").click()
    expect(page.get_by_role("heading", level=1)).to_contain_text("Dawn")
    page.get_by_role("button", name="Undo").click()
    expect(page.get_by_role("heading", level=1)).to_contain_text(MARKUP)

    page.keyboard.press("/")
    page.keyboard.type("a cat\n")
    expect(page.get_by_role("search")).to_contain_text("show")
    expect(page.get_by_role("listbox", name="Shots").get_by_role("option").first).to_be_visible()

    page.get_by_role("tab", name="Trace").click()
    with page.context.expect_page() as opened:
        page.get_by_role("link", name="Open the full trace").click()
    expect(opened.value.get_by_role("article")).to_have_count(len(before))
    opened.value.close()

    page.get_by_role("tab", name="Deliver").click()
    with page.expect_download() as download:
        page.get_by_role("button", name="OpenTimelineIO").click()
    timeline = otio.adapters.read_from_string(download.value.path().read_text("utf-8"))
    assert timeline.duration().to_seconds() == pytest.approx(12, abs=0.05)
    assert errors == []
    expect(page.get_by_role("alert")).to_have_count(0)
