"""What each release stored must open whole. Add a folder for each new format; never edit one."""

import json
import shutil
import sqlite3
from contextlib import closing
from pathlib import Path

import pytest

from beat_trailer import api
from beat_trailer.cli.trace_text import trace_lines
from beat_trailer.errors import InputError
from beat_trailer.graph.checkpoints import FORMAT, checkpointer
from beat_trailer.graph.release_one import where_stopped
from beat_trailer.messages import operations as ops
from beat_trailer.messages.base import Span
from beat_trailer.progress import listening
from beat_trailer.settings import load_settings
from beat_trailer.store import release_one
from beat_trailer.store.cut_file import read_cut
from beat_trailer.store.runs import Run, VersionFolder
from beat_trailer.tools.editing.difference import difference
from beat_trailer.tools.media.probe import probe_film

FIRST = Path(__file__).parent / "released/1"
RUNS = FIRST / "with_media/runs"
REVISED, PAUSED, STOPPED = "20270102-161845-356d", "20270102-161935-9ad5", "20270102-161935-61eb"


@pytest.fixture
def settings(tmp_path):
    return load_settings(home=shutil.copytree(FIRST, tmp_path / "home"))


@pytest.fixture
def with_media(tmp_path, monkeypatch, cache):
    folder = shutil.copytree(FIRST / "with_media", tmp_path / "with_media")
    cache.root.mkdir(exist_ok=True)
    (folder / "cache").symlink_to(cache.root)
    monkeypatch.chdir(folder)
    return load_settings(home=folder)


def frames(cut):
    return [(clip.at_frame, clip.frames, clip.source_frame) for clip in cut.clips]


def shows(cut, at_s):
    return any(clip.source_frame <= at_s * 24 < clip.source_end for clip in cut.clips)


def stopped(run):
    return where_stopped(run, run.unfinished())


def assert_holds(new, old, but=()):
    """Every value of `old` is in the same place in `new`, which may have more fields."""
    if isinstance(old, dict):
        for name in old.keys() - set(but):
            assert_holds(new[name], old[name])
    elif isinstance(old, list):
        for new_item, old_item in zip(new, old, strict=True):
            assert_holds(new_item, old_item, but)
    else:
        assert new == old


@pytest.mark.parametrize(
    "path", sorted(FIRST.rglob("version.json")), ids=lambda path: str(path.parent)[-6:]
)
def test_every_version_opens_whole(path):
    old = json.loads(path.read_bytes())
    new = VersionFolder(path.parent).version().model_dump(mode="json")
    assert_holds(new, old, but=["format", "rounds"])
    for now, was in zip(new["rounds"], old["rounds"], strict=True):
        cut, rules = now["cut"], now["cut"]["rules"]
        controls, plan = was["draft"]["controls"], was["draft"]["plan"]
        assert_holds(cut, was["cut"], but=["version"])
        assert_holds(cut["steps"], plan["steps"], but=["act", "wanted_s"])

        for name in ("spoiler_share", "keep_out", "banned_lines", "subjects", "dialogue", "seen"):
            assert_holds(rules[name], controls[name])
        assert sum(pace["steps"] for pace in rules["paces"]) == controls["pace_steps"]
        by_critic = [each for each in plan["exclusions"] if each["by_critic"]]
        assert_holds(rules["bans"], controls["bans"] + by_critic, but=["by_critic"])

        locked = [clip["source_frame"] for clip in cut["clips"] if clip["locked"]]
        assert locked == pytest.approx(sorted(x["source_frame"] for x in controls["pins"]), abs=12)
        locked = [line["source_sample"] / 48_000 for line in cut["lines"] if line["locked"]]
        assert locked == pytest.approx([x["start_s"] for x in controls["pinned_lines"]], abs=0.1)
        for clip, choice in zip(cut["clips"], was["draft"]["selection"]["choices"], strict=True):
            score = cut["scores"].get(clip["id"], {"terms": {}, "runners_up": []})
            runners_up = [each | {"differs": {}} for each in choice["runners_up"]]
            assert (score["terms"], score["runners_up"]) == (choice["terms"], runners_up)

        findings = now["critique"]["findings"]
        assert_holds(now["critique"], was["critique"], but=["findings"])
        assert_holds(findings, was["critique"]["findings"], but=["ban"])
        assert [x["source"] for x in findings] == [x["ban"] for x in was["critique"]["findings"]]
        clips = {clip["id"]: clip for clip in cut["clips"]}
        for finding in (each for each in findings if each["source"]):
            shown_s = (clips[finding["fix"]["id"]]["source_frame"] + 1) / 24
            assert finding["source"]["start_s"] <= shown_s <= finding["source"]["end_s"]


def test_every_request_opens(settings):
    paths = sorted(FIRST.rglob("order.json"))
    for path in paths:
        old, new = json.loads(path.read_bytes()), VersionFolder(path.parent).job()
        assert (new.parent, new.job.instruction) == (old["parent"], old["job"]["instruction"])
        assert_holds(new.job.brief.model_dump(mode="json"), old["job"]["brief"])
    assert len(paths) == 11
    assert [(each.versions, each.present) for each in api.runs(settings=settings)] == [([1, 2], 2)]


def test_an_item_has_one_id_in_all_versions():
    cuts = [Run(RUNS / REVISED).version(number).cut for number in range(1, 6)]
    for cut in cuts:
        assert len({item.id for item in cut.items()}) == len(list(cut.items()))
    assert len({(x.id, x.text) for cut in cuts for x in cut.cards}) == 3
    shown = {(clip.id, clip.source_frame) for cut in cuts for clip in cut.clips}
    assert len(shown) == len(dict(shown)) == len({frame for _, frame in shown})
    assert cuts[0].lines[0].id == cuts[4].lines[0].id


def test_ranges_with_gaps_and_a_mood_become_rules():
    old = json.loads((RUNS / STOPPED / "1/version.json").read_bytes())
    old["rounds"][old["delivered"]]["draft"]["controls"] |= {
        "only": {"start_s": 0, "end_s": 50},
        "gaps": [{"start_s": 18, "end_s": 27}],
        "mood": "dark",
    }
    rules = release_one.version(old).cut.rules
    assert rules.only == [Span(start_s=0, end_s=18), Span(start_s=27, end_s=50)]
    assert [mood.word for mood in rules.moods] == ["dark"]


def test_a_studios_edit_becomes_operations():
    cut, order = Run(RUNS / REVISED).version().cut, RUNS / REVISED / "5/order.json"
    edit = dict.fromkeys(["number", "at_s", "act", "runner_up"]) | {"of": "shot", "action": "drop"}

    def operations(**wishes):
        old = json.loads(order.read_bytes())
        old["job"]["wishes"] |= wishes
        return release_one.job(old, lambda _: cut).job.operations

    first, pinned, line = cut.clips[0].id, cut.clips[-1].id, cut.lines[1].id
    assert operations(edits=[edit | {"number": -1}]) == [
        ops.Unlock(id=pinned),
        ops.Remove(id=pinned),
    ]
    assert operations(edits=[edit | {"at_s": 0.1, "action": "keep"}]) == [ops.Lock(id=first)]
    assert operations(edits=[edit | {"number": 2, "of": "line"}]) == [ops.Remove(id=line)]
    cut = Run(RUNS / REVISED).version(1).cut
    (swap,) = operations(edits=[edit | {"number": 1, "runner_up": 1}])
    rival_s = cut.scores[cut.clips[0].id].runners_up[0].source_frame / 24
    assert swap.op == "replace" and rival_s <= swap.film_s < rival_s + cut.clips[0].frames / 24
    assert operations(title="", pins_s=[4]) == [
        ops.SetTitle(text=""),
        ops.Insert(film_s=4, lock=True),
    ]


def test_a_revision_changes_only_what_it_names_and_is_undone(with_media):
    assert [x.parent for x in api.versions(REVISED, settings=with_media)] == [None, 1, 2, 3, 3]
    before = api.present(REVISED, settings=with_media).cut
    change = ops.SetCard(id=before.title.id, case="lower")
    result = api.revise(run=REVISED, operations=[change], settings=with_media)
    assert (result.version.number, result.version.parent) == (6, 5)
    assert [each.fields for each in difference(before, result.cut)] == [("case",)]
    assert result.cut.rules == before.rules
    assert read_cut(result.cut_file).clips == before.clips

    assert api.undo(REVISED, settings=with_media).cut == before
    assert result.video.read_bytes() == (RUNS / REVISED / "5/trailer.mp4").read_bytes()
    assert api.undo(REVISED, settings=with_media).version.number == 3


def test_new_clips_respect_the_old_pins_bans_and_ranges(with_media):
    before = api.restore(2, REVISED, settings=with_media).cut
    clip = next(each for each in before.clips if each.reason == "chosen")
    after = api.revise(run=REVISED, operations=[ops.Remove(id=clip.id)], settings=with_media).cut
    assert clip.id not in {each.id for each in after.clips}
    assert (after.lines, after.cards, after.frames) == (before.lines, before.cards, before.frames)
    assert shows(after, 31.5)
    assert not any(shows(after, at_s) for at_s in (13.5, 48.5, 49.5, 50.5))


def test_a_pinned_clip_can_be_banned_where_footage_is_scarce(with_media):
    before = api.present(REVISED, settings=with_media).cut
    (pinned,) = [clip.source(before.rate) for clip in before.clips if clip.locked][-1:]
    ban = ops.BanShot(film_s=pinned.start_s + 0.1)
    after = api.revise(run=REVISED, operations=[ban], review=True, settings=with_media).cut
    assert not any(clip.source(after.rate).overlaps(pinned) for clip in after.clips)
    assert (after.frames, after.gaps, after.title) == (before.frames, [], before.title)


@pytest.mark.parametrize(("run", "number"), [(REVISED, 2), (REVISED, 5), (STOPPED, 1)])
def test_a_version_is_exported_and_traced(with_media, run, number):
    cut = Run(RUNS / run).version(number).cut
    edl, *_ = api.export(["edl"], run, "out/", version=number, settings=with_media)
    assert edl.read_text().count("CLIP NAME: film.mp4") >= len(cut.clips)
    trace = api.trace(run, number, settings=with_media)
    assert (
        len(trace.events)
        == len((RUNS / run / str(number) / "trace.jsonl").read_text().split("\n{")) - 1
    )
    assert len(list(trace_lines(trace))) > len(cut.clips)


def test_the_paused_run_renders_the_cut_that_was_shown(with_media):
    shown = stopped(Run(with_media.runs_dir / PAUSED)).job.unrendered
    result = api.resume(PAUSED, settings=with_media)
    assert frames(result.version.rounds[0].cut) == frames(shown)
    assert probe_film(result.video).duration_s == pytest.approx(15, abs=0.05)
    assert shows(result.cut, 31.5) and not shows(result.cut, 13.5)
    retitled = api.revise(run=PAUSED, operations=[ops.SetTitle(text="Road")], settings=with_media)
    assert (retitled.cut.title.text, frames(retitled.cut)) == ("Road", frames(result.cut))


def test_the_paused_run_takes_a_further_request_and_waits_again(with_media):
    shown = stopped(Run(with_media.runs_dir / PAUSED)).job.unrendered
    waiting = api.resume(PAUSED, instruction='call it "Far Away"', settings=with_media)
    assert waiting.version is None
    assert (waiting.cut.title.text, frames(waiting.cut)) == ("Far Away", frames(shown))
    assert api.resume(PAUSED, settings=with_media).cut.title.text == "Far Away"


def test_the_stopped_revision_is_finished_from_the_cut_that_it_had_reached(with_media):
    run = Run(with_media.runs_dir / STOPPED)
    first, reached = run.version().cut, stopped(run).job.unrendered
    assert api.trace(STOPPED, settings=with_media).version is None
    result = api.resume(STOPPED, settings=with_media)
    assert (result.version.parent, result.version.instruction) == (1, "drop the second clip")
    assert frames(result.version.rounds[0].cut) == frames(reached)
    assert first.clips[1].id not in {clip.id for clip in result.cut.clips}
    assert result.cut.clips[0] == first.clips[0] and first.clips[0].opens_with == "fade"
    assert api.undo(STOPPED, settings=with_media).cut == first


def test_a_run_whose_film_has_changed_is_not_resumed(with_media):
    with Path("film.mp4").open("ab") as film:
        film.write(b"\0")
    with pytest.raises(InputError, match="has changed since"):
        api.resume(PAUSED, settings=with_media)


def test_a_paused_checkpoint_loads_without_its_media(settings):
    job, analysis, waiting = stopped(Run(settings.home / "paused"))
    cut = job.unrendered
    assert (waiting, job.review, analysis.film.rate.fps) == (True, True, 24)
    assert (cut.frames, cut.title.text, cut.rules.subjects[0].phrase) == (
        240,
        "First Light",
        "snow",
    )
    assert cut.clips and cut.steps


def test_a_cut_file_of_version_one_opens_whole_and_renders(with_media):
    for path in (FIRST / "trailer.json", Path("trailer.json")):
        old = json.loads(path.read_bytes())
        assert_holds(read_cut(path).model_dump(mode="json"), old, but=["version", "film", "music"])
    video = api.render("trailer.json", "again.mp4", draft=True, settings=with_media)
    assert probe_film(video).duration_s == pytest.approx(26, abs=0.05)


def test_a_cut_file_of_version_one_that_is_edited_becomes_the_next_version(with_media):
    before, fields = (
        Run(RUNS / REVISED).version().cut,
        json.loads(Path("trailer.json").read_bytes()),
    )
    fields["clips"][4]["source_frame"] += 2
    Path("trailer.json").write_text(json.dumps(fields))
    result = api.revise(run=REVISED, settings=with_media)
    assert (result.version.number, result.version.parent) == (6, 5)
    assert result.cut.clips[4].source_frame == before.clips[4].source_frame + 2
    changed = {(each.new or each.old).at_frame for each in difference(before, result.cut)}
    assert changed == {before.clips[4].at_frame}
    assert (result.cut.rules, result.cut.steps) == (before.rules, before.steps)


@pytest.mark.parametrize(
    ("name", "spoil", "message"),
    [
        ("head.json", lambda text: text.replace('"format":1', '"format":9'), "newer BEAT"),
        ("2/order.json", lambda text: text.replace('"format":1', '"format":9'), "newer BEAT"),
        ("2/version.json", lambda text: text.replace('"format":1', '"format":9'), "newer BEAT"),
        ("2/version.json", lambda text: text[:999], "is damaged"),
        ("2/version.json", lambda text: '{"format": 1, "rounds": [3]}', "is damaged"),
        ("2/order.json", lambda text: "[]", "is damaged"),
    ],
)
def test_a_later_format_and_a_damaged_file_are_refused_by_name(settings, name, spoil, message):
    (path,) = settings.runs_dir.glob(f"*/{name}")
    path.write_text(spoil(path.read_text()))
    with pytest.raises(InputError, match=f"{name} .*{message}"):
        api.trace(settings=settings)
    if "version" not in name:
        with listening((events := []).append):
            assert api.runs(settings=settings) == []
        assert message in events[0].text


def test_checkpoints_of_a_later_format_and_damaged_ones_are_refused(settings):
    run = Run(settings.home / "paused")
    with closing(sqlite3.connect(run.checkpoints)) as database:
        database.execute(f"PRAGMA user_version = {FORMAT + 1}")
    with pytest.raises(InputError, match="newer BEAT"), checkpointer(run.checkpoints):
        pass
    run.checkpoints.write_bytes(b"no database" * 100)
    with pytest.raises(InputError, match=r"checkpoints\.sqlite is damaged"):
        stopped(run)
    run.checkpoints.unlink()
    assert stopped(run).job == run.unfinished().job().job
