"""The studio over the runs and the jobs that release 0.1 left."""

import json
import shutil
from pathlib import Path

import pytest
from support.studio import Page, wait_until

from beat_trailer import api
from beat_trailer.web.studio import Studio

RELEASED = Path(__file__).parents[1] / "store/released/1/with_media"
RUN = "20270102-161845-356d"


@pytest.fixture
def folder(settings, tmp_path, monkeypatch):
    """Those runs name their files from this folder."""
    folder = shutil.copytree(RELEASED, tmp_path / "media")
    (folder / "runs").rename(settings.runs_dir)
    monkeypatch.chdir(folder)
    return folder


@pytest.fixture
def studio(folder, settings):
    cut = api.present(RUN, settings=settings).cut
    locked = next(clip for clip in cut.clips if clip.locked).source_frame
    asks = [
        {"kind": "clip", "action": "drop", "source_frame": locked, "rival_frame": None},
        {"kind": "clip", "action": "drop", "source_frame": locked, "rival_frame": 24},
        {"kind": "clip", "action": "keep", "source_frame": locked, "rival_frame": None},
        {"kind": "shot", "action": "pin", "at_s": 3.0},
        {"kind": "shot", "action": "ban", "at_s": 3.0},
        {"kind": "cards", "title": "", "taglines": ["One"], "card_style": None},
        {"kind": "say", "text": "faster"},
        {"kind": "clip", "action": "keep", "source_frame": 0, "rival_frame": None, "run": "gone"},
    ]
    (jobs := settings.runs_dir.with_name("studio") / "jobs").mkdir(parents=True)
    for index, ask in enumerate(asks):
        job = {"format": 1, "id": str(index), "words": f"Job {index}", "run": RUN, "number": None}
        job |= {"ask": {"run": RUN, "version": 5, "branch": False} | ask}
        job |= {"state": "waiting", "message": "", "file": None}
        (jobs / f"{index}.json").write_text(json.dumps(job))
    return Studio([folder], settings)


def test_every_version_is_drawn_with_its_chat_and_its_trace(client):
    assert "The Road" in client.get("/").raise_for_status().text
    for number in range(1, 6):
        room = Page(client.get(f"/runs/{RUN}?version={number}").raise_for_status().text)
        assert "Pin the shot at 0:31.5 of the film" in room.text
        assert any(label.endswith(", locked") for label in room.values("aria-label"))
    trace = Page(client.get(f"/runs/{RUN}/5/trace.html").raise_for_status().text)
    assert 'title "The Road"' in trace.text


def test_jobs_become_operations_and_can_be_continued(client, studio):
    *edits, said = studio.jobs.all()
    assert [[op.op for op in job.ask.operations] for job in edits] == [
        ["unlock", "remove"],
        ["unlock", "replace"],
        ["lock"],
        ["insert"],
        ["ban_shot"],
        ["set_title", "set_taglines"],
    ]
    assert (said.ask.text, said.state) == ("faster", "stopped")
    with client:
        client.post(f"/jobs/{edits[-1].id}/continue").raise_for_status()
        wait_until(lambda: not edits[-1].active)
    assert (edits[-1].state, edits[-1].message) == ("done", "")
    now = api.present(RUN, settings=studio.settings).cut
    assert (now.title, [card.text for card in now.taglines]) == (None, ["One"])
