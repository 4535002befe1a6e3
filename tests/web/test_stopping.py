"""Jobs that are cancelled, repeated, overtaken or cut off from their files, in a real browser."""

import shutil
from threading import Event

import pytest
from PIL import Image
from playwright.sync_api import expect
from support.studio import PATIENCE_S, wait_until

from beat_trailer import api
from beat_trailer.progress import listening, stage
from beat_trailer.web.pages import FONT
from beat_trailer.web.studio import Studio

MUSIC_ANALYSED = ("end", "Checking the inputs")
TAKEN_UP = ("start", "Taking up the job")


class Gate:
    """Holds the studio's worker at an event, so that the page can act at just that moment."""

    def __init__(self, jobs):
        self.event, self.reached, self.opened, work = None, Event(), Event(), jobs.work

        def held(job):
            with listening(self._hear):
                with stage(TAKEN_UP[1]):
                    pass
                work(job)

        jobs.work = held

    def shut_at(self, event):
        self.reached, self.opened, self.event = Event(), Event(), event

    def wait(self):
        assert self.reached.wait(PATIENCE_S)

    def open(self):
        self.event = None
        self.opened.set()

    def _hear(self, event):
        if (event.kind, event.text) == self.event:
            self.reached.set()
            self.opened.wait(PATIENCE_S)


@pytest.fixture
def gate(studio, address):
    gate = Gate(studio.jobs)
    yield gate
    gate.open()


def press(page, name):
    page.get_by_role("button", name=name, exact=True).click()


def cancel(page, gate):
    gate.wait()
    page.locator("#jobs").get_by_role("button", name="Cancel").click()
    expect(page.locator("#jobs")).to_contain_text("Stopping")
    gate.open()
    expect(page.locator("#jobs")).to_contain_text("Cancelled.")


def upload(page, field, file):
    with page.expect_file_chooser() as chooser:
        press(page, f"Upload {field}")
    chooser.value.set_files(file)


def test_a_new_trailer_is_one_run_however_it_is_stopped_and_asked_for_again(
    address, page, gate, studio, settings, folder, tmp_path
):
    def runs():
        return api.runs(settings=settings)

    def back_again():
        folder.with_name("away").rename(folder)

    Image.new("RGB", (64, 32), "orange").save(tmp_path / "mark.png")
    shutil.copy(FONT, folder / "house.ttf")
    page.goto(address)
    page.get_by_label("Film", exact=True).select_option(label="first_light.mp4")
    page.get_by_label("Music", exact=True).select_option(label="track.wav")
    page.get_by_label("Title", exact=True).fill("Dawn")
    page.get_by_label("Length in seconds").fill("12")
    page.get_by_label("Draft picture").check()
    page.locator("#extras summary").click()
    upload(page, "logo", tmp_path / "mark.png")
    expect(page.locator("#logo option:checked")).to_have_text("mark.png (uploaded)")
    page.get_by_label("Font", exact=True).select_option(label="house.ttf")
    page.get_by_label("Dialogue stem", exact=True).select_option(label="track.wav")
    page.get_by_label("Slate").fill("In May")
    page.get_by_label("Music range").fill("soon")
    press(page, "Make trailer")
    expect(page.locator("#alert")).to_contain_text("'soon' is not a range")
    page.get_by_label("Music range").fill("0:04-0:36")

    # Pressed twice, cancelled during the music analysis, and dismissed.
    gate.shut_at(MUSIC_ANALYSED)
    for _ in range(2):
        with page.expect_response(lambda response: response.request.method == "POST"):
            press(page, "Make trailer")
    cancel(page, gate)
    assert (len(studio.jobs.all()), len(runs())) == (1, 1)
    brief = api.stored_requests(settings=settings)[1].brief
    assert brief.dialogue_stem == str(folder / "track.wav")
    expect(page.locator("#runs li")).to_have_count(0)
    press(page, "Dismiss")
    expect(page.locator(".job")).to_have_count(0)
    assert runs() == []
    assert not list(studio.home.glob("trailers/*"))

    # The disk goes while the order is queued.
    page.get_by_label("Dialogue stem", exact=True).select_option(value="")
    gate.shut_at(TAKEN_UP)
    press(page, "Make trailer")
    gate.wait()
    folder.rename(folder.with_name("away"))
    gate.open()
    expect(page.locator(".job")).to_contain_text("first_light.mp4 cannot be found; connect its")
    back_again()
    (kept,) = Studio([folder], settings).jobs.all()
    assert (kept.ask.title, kept.can_continue) == ("Dawn", True)

    gate.shut_at(MUSIC_ANALYSED)
    press(page, "Continue")
    cancel(page, gate)
    folder.rename(folder.with_name("away"))
    press(page, "Continue")
    expect(page.locator(".job")).to_contain_text("cannot be found")
    back_again()
    for button, agent in (("Continue", "Analyzer"), ("Make trailer", "Parser")):
        gate.shut_at(("end", agent))
        press(page, button)
        cancel(page, gate)
        assert (len(studio.jobs.all()), len(runs())) == (1, 1)

    # The command line finishes it while the page is not looking.
    (job,) = studio.jobs.all()
    page.route("**/jobs", lambda route: route.abort())
    cut = api.resume(settings=settings).cut
    press(page, "Continue")
    wait_until(lambda: job.state == "done")
    assert [(run.run, run.versions) for run in runs()] == [(job.run, [1])]
    brief = api.present(settings=settings).version.brief
    assert (brief.music_range.start_s, brief.music_range.end_s) == (4, 36)
    assert (cut.title.text, cut.font) == ("Dawn", str(folder / "house.ttf"))
    assert cut.logo == api.find_uploads(settings=settings)[0].path
    assert "In May" in [card.text for card in cut.cards]


def test_changes_to_an_earlier_version_add_up_and_each_download_has_its_own_name(
    run, address, page, gate, studio, settings, made
):
    def downloaded(role, name):
        page.get_by_role("tab", name="Deliver").click()
        with page.expect_download() as download:
            page.get_by_role(role, name=name).first.click()
        return download.value.suggested_filename

    def show(version):
        page.goto(f"{address.split('?')[0]}runs/{run}?version={version}")
        expect(page.locator("video[src]")).to_be_attached()

    def ban(number):
        page.get_by_role("link", name=f"Clip {number} at").click()
        with page.expect_response(lambda response: response.request.method == "POST"):
            page.keyboard.press("b")

    api.revise(run=run, operations=[{"op": "set_title", "text": "Dawn"}], settings=settings)
    page.goto(address)
    show(1)
    gate.shut_at(("end", "Parser"))
    page.get_by_label("Say what to change").fill('call it "Dusk"')
    page.keyboard.press("Enter")
    cancel(page, gate)
    assert api.present(run, settings=settings).version.number == 2
    press(page, "Dismiss")
    expect(page.locator(".job")).to_have_count(0)
    assert not studio.summary(run).unfinished

    names = [downloaded("link", "The draft"), downloaded("button", "SubRip captions")]
    names.append(downloaded("button", "H.264 trailer"))

    gate.shut_at(TAKEN_UP)
    page.get_by_role("tab", name="Clip").click()
    # The later one first, as a ban renumbers the clips after it once the page has drawn its gap.
    ban(4)
    ban(2)
    gate.open()
    wait_until(lambda: not any(job.active for job in studio.jobs.all()))
    *_, first, second = api.versions(run, settings=settings)
    assert (first.parent, second.parent, second.cut.title) == (1, 3, made.cut.title)
    banned = {made.cut.clips[index].id for index in (1, 3)}
    assert not banned & {clip.id for clip in second.cut.clips}

    show(4)
    names += [downloaded("link", "The draft"), downloaded("button", "SubRip captions")]
    ends = ["v1.draft.mp4", "v1.srt", "v1.mp4", "v4.draft.mp4", "v4.srt"]
    assert [name.rpartition(f"{run[-4:]}-")[2] for name in names] == ends


def test_a_stopped_job_leaves_the_list_once_its_run_is_removed(client, studio, run, settings):
    client.post("/jobs", json={"kind": "say", "run": run, "version": 1, "text": "faster"})
    (job,) = studio.jobs.all()
    assert "being worked on" in client.delete(f"/runs/{run}").json()["detail"]
    studio.jobs.cancel(job)
    assert "Continue" in client.get(f"/jobs?run={run}").text
    api.remove(run, settings=settings)
    client.get("/jobs").raise_for_status()
    assert not studio.jobs.all()
    assert not list(studio.home.glob("jobs/*"))
