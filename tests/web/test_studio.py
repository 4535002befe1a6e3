"""The studio over real runs, without a browser."""

import io
import json
import shutil
from concurrent.futures import ThreadPoolExecutor
from zipfile import ZipFile

import pytest
from fastapi.testclient import TestClient
from support.studio import ADDRESS, MARKUP, PORT, TOKEN, Page, finished, wait_until

from beat_trailer import api
from beat_trailer.progress import listening
from beat_trailer.web.app import create_app
from beat_trailer.web.chat import Turn
from beat_trailer.web.studio import Studio


def ask(client, run, kind, version=1, **fields):
    return client.post("/jobs", json={"kind": kind, "run": run, "version": version, **fields})


def edit(client, run, *operations, **fields):
    return ask(client, run, "edit", operations=operations, **fields)


def title(text):
    return {"op": "set_title", "text": text}


def chat(studio, run):
    """Each turn's words, and the number of the version that it made."""
    return [(turn.words, turn.version and turn.version.number) for turn in studio.turns(run)[1:]]


def test_markup_stays_text_on_every_page(client, studio, run):
    edit(client, run, title(MARKUP)).raise_for_status()
    studio.chats.add(run, Turn(after=1, words=MARKUP, answer=[MARKUP], notes=[MARKUP]))
    for address in ("/", f"/runs/{run}", f"/jobs?run={run}", f"/runs/{run}/1/trace.html"):
        page = Page(client.get(address).raise_for_status().text)
        assert MARKUP in page.text
        assert "hostile" not in page.values("id")


def test_requests_at_once_each_build_on_the_last(client, studio, run, made):
    ids = [clip.id for clip in made.cut.clips[:2]]
    operations = [*({"op": "lock", "id": id_} for id_ in ids), title("B")]
    with client, ThreadPoolExecutor(3) as pool:
        answers = list(pool.map(lambda op: edit(client, run, op), operations))
        assert client.get(f"/runs/{run}").status_code == 200
        assert [finished(studio, answer).state for answer in answers] == ["done"] * 3
    versions = api.versions(run, settings=studio.settings)
    assert [each.parent for each in versions] == [None, 1, 2, 3]
    cut = versions[-1].cut
    assert ([clip.id for clip in cut.clips if clip.locked], cut.title.text) == (ids, "B")


def test_a_click_means_the_clip_and_the_version_that_were_shown(client, studio, run, made):
    clip = made.cut.clips[1]
    clicks = [json.loads(each) for each in Page(client.get(f"/runs/{run}").text).values("data-ask")]
    lock, ban, _, swap, *_ = (
        c for c in clicks if c.get("operations", [{}])[0].get("id") == clip.id
    )
    with client:
        jobs = [ask(client, run, **click) for click in (lock, ban, ban)]
        assert [finished(studio, job).state for job in jobs] == ["done", "done", "refused"]
        finished(studio, ask(client, run, **swap, version=2, branch=True))
    _, locked, banned, swapped = api.versions(run, settings=studio.settings)
    assert locked.cut.clips[1].locked
    assert clip.id not in [each.id for each in banned.cut.clips]
    assert (swapped.parent, swapped.cut.rules.bans) == (2, [])
    runner_up = made.cut.scores[clip.id].runners_up[0]
    assert swapped.cut.clips[1].source_frame == runner_up.source_frame
    assert chat(studio, run)[:3] == [("Lock clip 2", 2), ("Ban clip 2", 3), ("Ban clip 2", None)]
    assert "no longer in the cut" in Page(client.get(f"/runs/{run}").text).text


def test_answers_that_make_no_version_keep_their_place_in_the_chat(client, studio, run, folder):
    with client:
        finished(studio, ask(client, run, "say", text="why is clip 2 there?"))
        finished(studio, edit(client, run, title("B")))
        finished(studio, ask(client, run, "say", text="make it smell of lavender"))
        finished(studio, ask(client, run, "say", text="undo"))
    restarted = Studio([folder], studio.settings)
    assert chat(restarted, run) == [
        ("why is clip 2 there?", None),
        ("Title: B", 2),
        ("make it smell of lavender", None),
        ("undo", None),
    ]
    turns, text = restarted.turns(run), Page(client.get(f"/runs/{run}").text).text
    assert all(turn.answer and turn.answer[-1] in text for turn in turns[1:])
    assert turns[-1].answer[0] == "Version 1 is the present one again."


def test_words_about_an_earlier_version_start_from_it(client, studio, run):
    with client:
        for text in "BC":
            finished(studio, edit(client, run, title(text)))
        finished(studio, ask(client, run, "say", text="why is clip 2 there?", branch=True))
        assert studio.summary(run).present == 3
        finished(studio, ask(client, run, "say", text="undo", version=2, branch=True))
    assert studio.summary(run).present == 1


def test_a_make_that_a_restart_cut_short_is_continued_not_begun_again(folder, settings):
    fields = {"film": f"{folder}/first_light.mp4", "music": f"{folder}/track.wav", "length_s": 12}
    before = Studio([folder], settings)
    work = before.jobs.work

    def stop_after_the_aligner(job):
        with listening(lambda _: "Aligner" in job.progress.spent_s and before.jobs.cancel(job)):
            return work(job)

    before.jobs.work = stop_after_the_aligner
    with TestClient(create_app(before, TOKEN, PORT), base_url=ADDRESS) as client:
        answer = client.post(f"/jobs?token={TOKEN}", json={"kind": "make", "draft": True, **fields})
        assert finished(before, answer).state == "stopped"

    after = Studio([folder], settings)
    (job,) = after.jobs.all()
    with TestClient(create_app(after, TOKEN, PORT), base_url=ADDRESS) as client:
        client.post(f"/jobs/{job.id}/continue?token={TOKEN}").raise_for_status()
        wait_until(lambda: not job.active)
    assert [(each.run, each.versions) for each in api.runs(settings=settings)] == [(job.run, [1])]
    assert "Assembler" in job.progress.spent_s
    assert not {"Analyzer", "Parser"} & job.progress.spent_s.keys()


def test_a_run_whose_folder_is_gone_is_delivered_in_the_studios_own(client, studio, run, tmp_path):
    (tmp_path / "old").mkdir()
    api.restore(1, run, tmp_path / "old" / "trailer.mp4", settings=studio.settings)
    shutil.rmtree(tmp_path / "old")
    with client:
        finished(studio, edit(client, run, title("B")))
    assert "is gone" in Page(client.get(f"/runs/{run}").text).text
    assert api.present(run, settings=studio.settings).video.is_relative_to(studio.home)


def test_a_search_finds_its_subject_and_then_reaches_the_spoiler_zone(client, run):
    def search(text):
        return client.get(f"/runs/{run}/1/shots", params={"text": text}).json()

    with client:
        shots = search("")["shots"]
        assert not search("a cat")["whole_story"]
        wait_until(lambda: search("a cat")["whole_story"])
        cats, submarines = search("a cat")["shots"], search("a submarine")["shots"]
    assert [shot["shot"] for shot in shots] == list(range(len(shots)))
    assert [s["spoiler"] for s in shots] == [s["at_s"] >= 0.75 * shots[-1]["end_s"] for s in shots]
    assert cats[0]["sure"]
    assert len(cats) < len(shots) / 3
    assert not any(shot["sure"] for shot in submarines)


def test_exports_and_ranges_of_the_video_download(client, studio, run, made):
    part = client.get(f"/runs/{run}/1/trailer.mp4", headers={"Range": "bytes=100-199"})
    assert (part.status_code, part.content) == (206, made.video.read_bytes()[100:200])
    with client:
        job = finished(studio, ask(client, run, "export", format="stems"))
        stems = ZipFile(io.BytesIO(client.get(f"/jobs/{job.id}/file").content))
    assert len(stems.namelist()) == 4


@pytest.mark.parametrize(
    ("fields", "sentence"),
    [
        ({"kind": "export", "format": "gif"}, "choose from otio"),
        ({"kind": "say", "text": " "}, "The request's text cannot be used"),
        ({"kind": "say", "text": "faster", "version": 9}, "no finished version 9"),
        ({"kind": "edit", "operations": [{"op": "lock", "id": "c999"}]}, "no longer in the cut"),
        ({"kind": "edit", "operations": [{"op": "lock"}]}, "The request's id cannot be used"),
        ({"kind": "edit", "operations": []}, "The request's operations cannot be used"),
    ],
)
def test_a_bad_request_is_refused_before_the_queue(client, studio, run, fields, sentence):
    assert sentence in ask(client, run, **fields).json()["detail"]
    assert not studio.jobs.all()
