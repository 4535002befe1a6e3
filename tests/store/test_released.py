"""What each release stored must open whole. Add a folder for each new format; never edit one."""

import json
import shutil
import sqlite3
from contextlib import closing
from pathlib import Path

import pytest

from beat_trailer import api
from beat_trailer.errors import InputError
from beat_trailer.graph.checkpoints import checkpointer
from beat_trailer.graph.wiring import build_graph
from beat_trailer.messages.run import Draft
from beat_trailer.progress import listening
from beat_trailer.settings import load_settings
from beat_trailer.store.cut_file import read_cut
from beat_trailer.store.runs import Run

FIRST = Path(__file__).parent / "released/1"


@pytest.fixture
def settings(tmp_path):
    return load_settings(home=shutil.copytree(FIRST, tmp_path / "home"))


def test_a_run_and_a_cut_file_of_format_one_open_whole(settings):
    stored = [json.loads(path.read_text()) for path in sorted(FIRST.rglob("version.json"))]
    versions = api.versions(settings=settings)
    assert [each.model_dump(mode="json", exclude_unset=True) for each in versions] == stored
    assert api.stored_orders(settings=settings)[2].job.instruction == "drop the last shot"
    assert [e.node for e in api.trace(settings=settings).events if e.kind == "node"][-1] == "critic"
    assert read_cut(FIRST / "trailer.json") == versions[1].best.cut


def test_checkpoints_of_format_one_still_wait_for_their_review(settings):
    run = Run(settings.home / "paused")
    order = run.unfinished().order()
    with checkpointer(run.checkpoints) as saver:
        graph = build_graph().compile(saver)
        snapshot = graph.get_state({"configurable": {"thread_id": order.thread}})
    assert (snapshot.next, len(snapshot.interrupts)) == (("review",), 1)
    assert snapshot.values["job"] == order.job
    assert snapshot.values["analysis"].film.rate.fps == 24
    draft = snapshot.values["draft"]
    assert Draft.model_validate_json(draft.model_dump_json()) == draft
    assert (draft.plan.frames, draft.controls.subjects[0].phrase) == (240, "snow")

    with closing(sqlite3.connect(run.checkpoints)) as database:
        database.execute("PRAGMA user_version = 2")
    with pytest.raises(InputError, match="newer BEAT"), checkpointer(run.checkpoints):
        pass


def test_a_later_format_is_refused_by_name(settings):
    (head,) = settings.runs_dir.glob("*/head.json")
    head.write_text(head.read_text().replace('"format":1', '"format":2'))
    with pytest.raises(InputError, match="newer BEAT"):
        api.trace(settings=settings)
    with listening((events := []).append):
        assert api.runs(settings=settings) == []
    assert "newer BEAT" in events[0].text
