import csv
import re
import shutil
from functools import cache as once
from pathlib import Path
from zipfile import ZipFile

import numpy as np
import opentimelineio as otio
import pytest
from support.conform import conformed, first_frame, links
from support.cuts import plain_frames, sample_cut
from support.films import read_numbers

from beat_trailer.errors import InputError
from beat_trailer.messages.base import SAMPLE_RATE, Rate
from beat_trailer.messages.cut import Cue, Levels
from beat_trailer.messages.render import Handover, RenderOptions
from beat_trailer.progress import listening
from beat_trailer.tools.delivery.export.deliver import export_cut
from beat_trailer.tools.delivery.export.headers import read_header
from beat_trailer.tools.delivery.export.timecode import start_frame
from beat_trailer.tools.media.probe import probe_sound
from beat_trailer.tools.media.sound import read_sound

ONE_HOUR = 107_892
"""In frames, at 29.97 with drop frame."""


def unpacked(cut, folder, cache, **handover):
    path, options = folder / "my cut.package.zip", RenderOptions(draft=True)
    assert export_cut(cut, "package", path, cache, options, Handover(**handover)) == [path]
    with ZipFile(path) as archive:
        archive.extractall(folder / "elsewhere")
    return folder / "elsewhere" / "my cut"


@pytest.fixture(scope="module")
def package(tmp_path_factory, cache):
    """A cut, and its package unpacked in another place once the film and the track are gone."""
    cut = sample_cut(media := tmp_path_factory.mktemp("media"), "30000/1001", "10:00:58;10")
    line = cut.lines[0].model_copy(update={"text": "=1+1", "gain_db": -2, "duck_db": -3})
    cues = [Cue(at_sample=144_000, samples=24_000, gain_db=-6)]
    cut = cut.model_copy(update={"lines": [line], "cues": cues, "levels": Levels(music_db=-2)})
    handover = {"start_timecode": "01:00:00:00", "handles_s": 0.2}
    folder = unpacked(cut, tmp_path_factory.mktemp("out"), cache, **handover)
    shutil.rmtree(media)
    return cut, folder


def test_each_timeline_resolves_and_gives_the_cuts_frames(package):
    (cut, folder), numbers = package, once(read_numbers)
    for ending in ("otio", "xml", "fcpxml", "edl"):
        path = folder / f"my cut.{ending}"
        assert len(links(path)) >= 10
        assert all(not Path(x).is_absolute() and (folder / x).is_file() for x in links(path))
        start, shown = conformed(path, cut.rate)
        assert start == ONE_HOUR
        for at, number in plain_frames(cut).items():
            file, frame = shown[at]
            assert numbers(file)[frame] == number
    footage = [numbers(file) for file in sorted(folder.glob("media/*.mov"))]
    # Handles of 6 frames lie beyond a dissolve's own, and end where the film does.
    ends = [(94, 129), (0, 33), (54, 66), (0, 17), (24, 47), (124, 149)]
    assert footage == [list(range(first, last + 1)) for first, last in ends]


def test_the_rest_is_there_with_the_same_timecode(package):
    cut, folder = package
    assert first_frame(folder / "my cut.reference.mp4", cut.rate.fps) == ONE_HOUR
    starts = [read_header(file).start_s * cut.rate.fraction for file in folder.glob("stems/*")]
    assert starts == pytest.approx([ONE_HOUR] * 4, abs=0.01)
    assert "=1+1" in (folder / "my cut.srt").read_text() and (folder / "my cut.vtt").exists()
    assert "120 frames from 01:00:00;00 (drop frame)" in (folder / "README.txt").read_text()
    with (folder / "shot_list.csv").open(encoding="utf-8-sig") as file:
        rows = {(row["Kind"], row["Number"]): row for row in csv.DictReader(file)}
    clip = rows["Clip", "1"]
    assert [clip[name] for name in ("Record in", "Record out", "Source in", "Source out")] == [
        *("01:00:00;00", "01:00:00;20"),
        *("10:01:01;22", "10:01:02;12"),
    ]
    assert clip["Source"] == "film & co.mov" and (folder / clip["Linked file"]).is_file()
    assert (rows["Line", "1"]["Notes"], rows["Title", "1"]["Notes"]) == ("'=1+1", "Tom & <Jerry>")
    texts = [file for file in folder.iterdir() if file.is_file() and file.suffix != ".mp4"]
    assert not any(str(Path(cut.film).parent) in file.read_text() for file in texts)


def test_the_timelines_levels_play_as_the_stems_do(package):
    cut, folder = package
    timeline = otio.adapters.read_from_file(str(folder / "my cut.otio"))
    offs_db = []
    for track in timeline.audio_tracks()[:3]:
        stem = read_sound(probe_sound(folder / "stems" / f"my cut.{track.name.lower()}.wav"))
        played = np.zeros_like(stem)
        for clip in track.find_clips():
            first = round((clip.source_range.start_time - clip.available_range().start_time).value)
            at, samples = (
                round(clip.range_in_parent().start_time.value),
                round(clip.duration().value),
            )
            sound = read_sound(
                probe_sound(folder / clip.media_reference.target_url), first, samples
            )
            (volume,) = clip.effects[0].metadata["Resolve_OTIO"]["Parameters"]
            keys = sorted((int(at), key["Value"]) for at, key in volume["Key Frames"].items())
            frames = np.arange(samples) / SAMPLE_RATE * cut.rate.fps
            level_db = np.interp(frames, *np.transpose(keys or [(0, volume["Parameter Value"])]))
            played[at : at + samples] = sound * 10 ** (level_db[:, None] / 20)
        # Before the line, under it, after it and under the cue, each clear of limited beats.
        times = {"Music": (0.15, 0.8, 2.25, 3.15), "Dialogue": (0.8,), "Effects": (2.6,)}
        for at_s in times[track.name]:
            during = slice(round(at_s * SAMPLE_RATE), round((at_s + 0.07) * SAMPLE_RATE))
            # A file of one channel is read 3 dB down on each side.
            spread_db = 3 * (track.name == "Dialogue")
            offs_db.append(20 * np.log10(played[during].std() / stem[during].std()) + spread_db)
    # This track is too faint for Resolve's highest level.
    said = re.search(r"otio .* is (\S+) dB lower", (folder / "README.txt").read_text())
    assert offs_db == pytest.approx([-float(said[1])] * 6, abs=1)


def test_a_package_says_what_it_lacks(cache, tmp_path):
    cut = sample_cut(tmp_path)
    clips = [*cut.clips[:-1], cut.clips[-1].model_copy(update={"speed": 0.5})]
    with listening((heard := []).append):
        folder = unpacked(cut.model_copy(update={"clips": clips}), tmp_path, cache, handles_s=None)
    assert not list(folder.glob("media/*.mov")) and not (folder / "my cut.edl").exists()
    assert [x for x in links(folder / "my cut.otio") if not (folder / x).exists()] == [
        "media/film & co.mov"
    ]
    for words in ("put film & co.mov in its media folder", "only timeline is the .otio"):
        assert words in (folder / "README.txt").read_text() and words in str(heard)


@pytest.mark.parametrize("timecode", ["1:00", "24:00:00:00", "01:00:00:30", "01:01:00;01", ""])
def test_a_start_that_is_no_timecode_is_refused(timecode):
    with pytest.raises(InputError, match="timecode"):
        start_frame(timecode, Rate(num=30_000, den=1001), drop_frame=True)
