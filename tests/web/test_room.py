"""Editing by hand in a real browser. Each edit is checked in the stored cut."""

import re
import shutil
import wave
from zipfile import ZipFile

import numpy as np
import pytest
from playwright.sync_api import expect
from support.room import Room
from support.speech import speak
from support.studio import wait_until

from beat_trailer import api
from beat_trailer.graph import nodes
from beat_trailer.messages.base import SAMPLE_RATE
from beat_trailer.messages.cut import Card, Clip, Cue, Line
from beat_trailer.messages.film import shot_at
from beat_trailer.progress import stage
from beat_trailer.tools.editing.grid import edges_of
from beat_trailer.tools.editing.items import find
from beat_trailer.tools.media.probe import probe_film
from beat_trailer.web.chat import Turn

BEAT = 12
SAID = {16: "Where is the ship?", 29: "It left this morning."}
TAGLINES = ["First light", "Last hope"]
ROW = [7, 11.5, 15.8, TAGLINES[0], 20.5, 25, TAGLINES[1], 33.5, 37, 1]
"""Where in the film each clip starts, or a card's text. All but the last are four beats long."""


def laid_out(cut):
    """So that the tests do not depend on what BEAT chooses. Clip 3 is in sync with a line."""
    sample, clips, cards = cut.rate.sample, [], []
    edges = [*edges_of(cut.steps)[::4][: len(ROW)], cut.title.at_frame]
    for what, first, end in zip(ROW, edges, edges[1:], strict=False):
        place = {"at_frame": first, "frames": end - first, "reason": "chosen"}
        if isinstance(what, str):
            cards.append(Card(**place, text=what, id=f"card{len(cards)}"))
        else:
            clips.append(Clip(**place, source_frame=cut.rate.frame(what), id=f"clip{len(clips)}"))

    def under(clip, beats):
        return {"at_sample": sample(clip.at_frame), "samples": sample(beats * BEAT)}

    line = Line(**under(clips[2], 3), source_sample=sample(clips[2].source_frame), text=SAID[16])
    cues = [Cue(**under(clips[1], 2), kind="hit"), Cue(**under(clips[4], 3), kind="stop")]
    items = {"clips": clips, "cards": [*cards, cut.title], "lines": [line], "cues": cues}
    return cut.model_copy(update=items)


@pytest.fixture(scope="module")
def made(sample_film, sample_track, tmp_path_factory):
    folder, voice = tmp_path_factory.mktemp("spoken"), np.zeros(100 * SAMPLE_RATE)
    for at_s, text in SAID.items():
        voice[at_s * SAMPLE_RATE :][: len(speak(text))] = speak(text)
    with wave.open(str(stem := folder / "voice.wav"), "wb") as file:
        file.setparams((1, 2, SAMPLE_RATE, 0, "NONE", ""))
        file.writeframes((voice * 2**15).astype(np.int16).tobytes())
    options = {"length_s": 24, "title": "Dawn", "taglines": [], "draft": True}
    first = api.make(sample_film, sample_track, folder / "t.mp4", dialogue_stem=stem, **options)
    (folder / "edited.json").write_text(laid_out(first.cut).model_dump_json())
    return api.revise(run=first.run, cut_file=folder / "edited.json")


@pytest.fixture
def room(page, errors, address, studio, made, home, tmp_path):
    shutil.copytree(home / "runs" / made.run, studio.settings.runs_dir / made.run)
    api.restore(2, made.run, tmp_path / "trailer.mp4", settings=studio.settings)
    yield Room(page, address, studio, made.run)
    assert errors == []


@pytest.fixture
def shot_of(sample_film):
    shots = api.shots(sample_film).shots
    return lambda clip: shot_at(shots, clip.source_frame)


def shot(room, number):
    """Its cell in the browser, which must list every shot."""
    room.page.get_by_role("tab", name="Shots").click()
    room.page.locator("#shots-0").wait_for(state="attached")
    room.page.locator("#shots").focus()
    room.press("Home", *["ArrowRight"] * number)
    return room.page.locator(f"#shots-{number}")


def edge(room, item, which):
    return room.item(item).locator(f"[data-edge={which}]")


def lies(cut, item):
    place = cut.place_of(find(cut, item.id))
    return place.at_frame, place.end_frame


def order(cut):
    return [x.id for x in sorted([*cut.clips, *cut.cards], key=lambda item: item.at_frame)]


def played_s(screen):
    return screen.evaluate("video => video.readyState > 1 ? video.currentTime : -1")


def test_everything_on_the_timeline_is_dragged_to_a_beat(room, shot_of):
    page, cut = room.page, room.cut
    clips, (hit, stop), line, card = cut.clips, cut.cues, cut.lines[0], cut.taglines[1]

    first, end = lies(cut, clips[0])
    cut = room.done(room.drag, edge(room, clips[0], "end"), by_frames=-BEAT - 4)
    assert lies(cut, clips[0]) == (first, end - BEAT)
    first, end = lies(cut, clips[4])
    cut = room.done(room.drag, edge(room, clips[4], "start"), by_frames=-BEAT + 4)
    assert lies(cut, clips[4]) == (first - BEAT, end)
    assert find(cut, clips[4].id).source_frame == clips[4].source_frame - BEAT
    first, end = lies(cut, stop)
    cut = room.done(room.drag, edge(room, stop, "end"), by_frames=-BEAT)
    assert lies(cut, stop) == (first, end - BEAT)
    first, end = lies(cut, card)
    cut = room.done(room.drag, edge(room, card, "end"), by_frames=BEAT)
    assert lies(cut, card) == (first, end + BEAT)

    first, _ = lies(cut, hit)
    cut = room.done(room.drag, room.item(hit), by_frames=-2 * BEAT + 3)
    assert lies(cut, hit)[0] == first - 2 * BEAT
    cut = room.done(room.drag, room.item(line), by_frames=-4 * BEAT - 3)
    assert lies(cut, line)[0] == clips[2].at_frame - 4 * BEAT
    cut = room.done(room.drag, room.item(card), to_frame=lies(cut, clips[6])[0] + 3)
    assert order(cut).index(card.id) + 1 == order(cut).index(clips[6].id)

    slipped, screens = find(cut, clips[3].id), page.locator("#source video")

    def shows_its_ends():
        wait_until(lambda: min(played_s(screens.first), played_s(screens.last)) > 0)
        apart_s = played_s(screens.last) - played_s(screens.first)
        assert cut.rate.frame(apart_s) == slipped.frames - 1

    page.keyboard.down("Alt")
    cut = room.done(room.drag, room.item(slipped), by_frames=-7, before_the_drop=shows_its_ends)
    page.keyboard.up("Alt")
    assert find(cut, slipped.id).source_frame == slipped.source_frame + 7

    old = find(cut, clips[4].id)
    cut = room.done(room.drag, shot(room, 10), to_frame=old.at_frame + old.frames / 2)
    assert [shot_of(x) for x in cut.clips if x.at_frame == old.at_frame] == [10]
    assert old.id not in order(cut)
    cut = room.done(room.drag, shot(room, 12), to_frame=lies(cut, clips[6])[0] + 2)
    new = next(clip for clip in cut.clips if shot_of(clip) == 12)
    assert new.end_frame == lies(cut, clips[6])[0]

    page.get_by_role("tab", name="Lines").click()
    page.get_by_role("button", name="Listen to It left").click()
    wait_until(lambda: screens.first.evaluate("video => video.webkitAudioDecodedByteCount"))
    wanted = lies(cut, clips[3])[0]
    cut = room.done(room.drag, page.locator("#lines q").last, to_frame=wanted + 2)
    assert "morning" in cut.lines[-1].text
    assert lies(cut, cut.lines[-1])[0] == wanted


def test_edits_by_keyboard_show_before_their_render_and_add_up(room, shot_of):
    page, before = room.page, room.cut
    clips, line = before.clips, before.lines[0]
    with room.queue_held():
        room.sent(room.press, "g", "ArrowRight", "Enter")
        expect(room.item(clips[0])).to_have_text("2")
        expect(page.locator("#ahead")).to_contain_text("until it is rendered")
        room.sent(room.press, "PageDown", "Delete")
        expect(room.item(before.cues[1])).to_have_count(0)
        room.press("PageUp")
        expect(room.item(clips[4])).to_have_attribute("aria-current", "true")
        room.sent(room.press, "o", "ArrowLeft", "Enter")
        expect(room.item(clips[4])).to_have_attribute("data-frames", str(3 * BEAT))
        room.sent(room.press, "p")
        expect(room.item(clips[4])).to_contain_class("locked")
        shot(room, 10)
        room.press("i")
        room.sent(room.press, "Home", "Enter")
        expect(page.locator(".picture a").first).to_contain_class("pending")
        assert room.cut == before
    room.settle()
    cut = room.cut
    assert [shot_of(clip) for clip in cut.clips[:3]] == [10, 2, 1]
    assert (find(cut, clips[4].id).frames, find(cut, clips[4].id).locked) == (3 * BEAT, True)
    assert before.cues[1].id not in [cue.id for cue in cut.cues]

    room.item(clips[4]).focus()
    room.press("Enter")
    assert not find(room.done(room.press, "p"), clips[4].id).locked
    room.press("s")
    expect(page.get_by_role("slider")).to_be_focused()
    slipped = find(room.done(room.press, "ArrowRight", "ArrowRight", "Enter"), clips[4].id)
    assert slipped.source_frame == find(cut, clips[4].id).source_frame + 2

    room.item(line).click()
    room.press("g", "ArrowRight", "Escape")
    expect(page.get_by_role("slider")).to_be_hidden()
    cut = room.done(room.button("Louder").click)
    assert cut.lines[0].gain_db == 3
    assert cut.in_sync(find(cut, clips[2].id), cut.lines[0])
    room.item(clips[6]).click()
    assert order(room.done(room.press, "Delete")) == [x for x in order(cut) if x != clips[6].id]


def test_keys_act_on_what_is_shown_and_pins_hold(room, shot_of):
    page, clips, line = room.page, room.cut.clips, room.cut.lines[0]
    room.item(clips[0]).click()
    room.press("Space")
    wait_until(
        lambda: played_s(page.locator("#trailer")) > room.cut.rate.seconds(clips[1].at_frame)
    )
    # It plays on, but too slowly for a busy machine to miss the clip.
    page.locator("#trailer").evaluate(
        "video => [video.playbackRate, video.currentTime] = [0.07, 3]"
    )
    expect(room.item(clips[1])).to_have_attribute("aria-current", "true")
    cut = room.done(room.press, "b", "Space")
    assert [clip.id for clip in clips if clip.id not in order(cut)] == [clips[1].id]

    room.item(cut.clips[1]).click()
    page.get_by_role("button", name="Preview the shot").first.click()
    wait_until(lambda: played_s(page.locator("#source video").first) > 0)

    page.get_by_role("tab", name="Shots").click()
    room.press("b", "p")
    shot(room, shot_of(clips[0]))
    room.press("Enter")
    expect(page.locator("#source")).to_contain_text(f"Film shot {shot_of(clips[0])}")
    page.get_by_role("tab", name="Shots").click()
    pinned = room.done(room.press, "p")
    assert pinned.clips == [cut.clips[0].model_copy(update={"locked": True}), *cut.clips[1:]]
    assert pinned.rules.bans == cut.rules.bans

    shot(room, shot_of(clips[2]))
    room.done(room.button("Pin").click)
    page.get_by_label("Say what to change").fill("make it 12 seconds")
    cut = room.done(room.button("Send").click)
    assert cut.length_s == 12
    assert cut.in_sync(find(cut, clips[2].id), find(cut, line.id))


def test_cards_the_outline_and_names_are_changed_and_versions_compared(room, sample_film):
    page = room.page
    page.get_by_role("tab", name="Cards").click()
    page.get_by_label("Cards before the title").fill("\n".join(TAGLINES[::-1]))
    cut = room.done(room.button("Update the cards").click)
    assert [card.text for card in cut.taglines] == TAGLINES[::-1]
    expect(page.get_by_label("Cards before the title")).to_have_value("\n".join(TAGLINES[::-1]))
    expect(page.locator(".turn").last).not_to_contain_text("Nothing changed")

    page.get_by_role("tab", name="Story").click()
    page.get_by_label("Name of character 1").fill("Ada")
    room.press("Enter")
    expect(page.locator("#character option").nth(1)).to_have_text("Ada")
    story = api.story(sample_film, settings=room.studio.settings).story
    assert story.lead.name == "Ada"
    page.locator("[data-shots-of]").first.click()
    expect(page.locator(".shot")).to_have_count(len(story.lead.shots))
    page.get_by_label("Character", exact=True).select_option("")
    page.get_by_label("Scene", exact=True).select_option(index=len(story.scenes))
    expect(page.locator(".shot")).to_have_count(len(story.scenes[-1].shots))

    # A part changes only the clips that BEAT chose, as it does in a banned clip's place.
    room.item(cut.clips[-1]).click()
    room.done(room.button("Ban").click)
    page.get_by_role("tab", name="Story").click()
    part = page.locator(".part").last
    part.get_by_text("Change").click()
    for box in part.get_by_role("checkbox").all():
        box.uncheck()
    part.get_by_role("checkbox", name=f"Scene {len(story.scenes)}").check()
    last = room.done(part.get_by_role("button").click).outline.parts[-1]
    assert last.asked
    assert [cut.rate.frame(scene.start_s) for scene in last.scenes] == [
        story.scenes[-1].first_frame
    ]
    expect(part).to_contain_text("Kept")

    room.press("x")
    page.get_by_label("Compare with").select_option("2")
    expect(page.get_by_role("list", name="Differences")).to_contain_text('now reads "Last hope"')
    page.get_by_role("link", name="Clip 4 of version 2").click()
    at_s = pytest.approx(cut.rate.seconds(cut.clips[3].at_frame), abs=0.03)
    wait_until(lambda: all(played_s(page.locator(x)) == at_s for x in ("#trailer", "#other video")))
    assert "/2/trailer.mp4" in page.locator("#other video").get_attribute("src")


def test_warnings_progress_and_buttons_stay_on_screen_at_every_size(room):
    page, newest = room.page, room.page.locator(".turn").last
    for width, height in [(1366, 768), (820, 1180), (390, 844)]:
        page.set_viewport_size({"width": width, "height": height})
        for count in (4, 4, 4, 40):
            answer = [f"Sentence {number}." for number in range(count)]
            turn = Turn(after=9, words="A request", answer=answer, notes=[f"Mind {width}."])
            room.studio.chats.add(room.run, turn)
        with room.queue_held():
            room.item(room.cut.cards[0]).click()
            page.get_by_label("Say what to change").fill("move clip 90 first")
            job = room.sent(room.button("Send").click)
            expect(page.locator(".job").get_by_role("button")).to_be_in_viewport(ratio=1)
            room.button("Cancel").click()
        wait_until(lambda job=job: not job.active)
        expect(page.locator(".job").get_by_role("alert")).to_be_in_viewport(ratio=1)
        room.button("Dismiss").click()
        expect(newest.get_by_text(f"Mind {width}.")).to_be_in_viewport(ratio=1)
        expect(shot(room, 1)).to_be_in_viewport(ratio=0.9)
        for name in ("Preview", "Ban", "Send"):
            expect(room.button(name)).to_be_in_viewport(ratio=0.99)
        assert page.evaluate("document.documentElement.scrollHeight <= innerHeight")
        assert page.evaluate("document.documentElement.scrollWidth <= innerWidth")


def test_a_crop_is_dragged_and_a_cut_down_and_a_package_delivered(room):
    page, clip = room.page, room.cut.clips[3]
    room.item(clip).click()
    room.press("v")
    expect(page.locator("#source.crop:not(.loading)")).to_be_visible()
    frame, picture = (
        page.locator(each).first.bounding_box() for each in ("#crop", "#source video")
    )
    assert frame["width"] / frame["height"] == pytest.approx(9 / 16, abs=0.02)

    def drag_the_crop():
        page.locator("#crop").hover()
        page.mouse.down()
        page.mouse.move(picture["x"] + 0.8 * picture["width"], frame["y"] + 50, steps=3)
        page.mouse.up()

    assert find(room.done(drag_the_crop), clip.id).focus == pytest.approx(0.8, abs=0.01)

    def download(name):
        with page.expect_download() as found:
            page.get_by_role("button", name=name).click()
        return found.value

    page.get_by_role("tab", name="Deliver").click()
    page.get_by_label("Cut down to").fill("12")
    for label in ("Burn in captions", "Small and quick", "Start at 01:00:00:00"):
        page.get_by_label(label).check()
    video = download("H.264 trailer")
    assert video.suggested_filename.endswith("-v3-12s.captioned.draft.mp4")
    assert round(probe_film(video.path()).duration_s) == 12
    package = ZipFile(download("finishing editor").path())
    (edl,) = (name for name in package.namelist() if name.endswith(".edl"))
    assert "01:00:00:00" in package.read(edl).decode()
    assert room.cut.length_s == 24


def test_an_edit_plays_while_it_is_checked_and_is_taken_back_if_it_is_cancelled(room, monkeypatch):
    page, clips, held, criticise = room.page, room.cut.clips, [True], nodes.criticise
    screen = page.locator("#trailer")

    def slowly(*arguments, **options):
        wait_until(lambda: not held)
        with stage("Checking"):
            return criticise(*arguments, **options)

    def trim(clip):
        job = room.sent(room.drag, edge(room, clip, "end"), by_frames=-BEAT)
        expect(screen).to_have_attribute("src", re.compile("^blob:"))
        wait_until(lambda: played_s(screen) >= 0)
        assert room.studio.summary(room.run).present == 2
        return job

    monkeypatch.setattr(nodes, "criticise", slowly)
    job = trim(clips[0])
    room.button("Cancel").click()
    wait_until(lambda: job.cancelled)
    held.clear()
    expect(screen).to_have_attribute("src", f"/runs/{room.run}/2/trailer.mp4")
    room.button("Dismiss").click()
    room.settle()

    held.append(True)
    trim(clips[1])
    source = screen.get_attribute("src")
    held.clear()
    room.settle()
    assert screen.get_attribute("src") == source
    room.press("[")
    expect(screen).to_have_attribute("src", f"/runs/{room.run}/2/trailer.mp4")
