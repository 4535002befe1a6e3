"""Each format is read back by OpenTimelineIO's parser for it, which shares no code with ours."""

import re
import subprocess
import sys
from fractions import Fraction
from pathlib import Path
from urllib.parse import urlsplit
from urllib.request import url2pathname
from xml.etree import ElementTree

import opentimelineio as otio
import pytest
from hypothesis import given
from hypothesis import strategies as st
from support.cuts import plain_frames, sample_cut

from beat_trailer.messages.base import SAMPLE_RATE, Rate
from beat_trailer.messages.cut import Cue, Levels
from beat_trailer.messages.render import DELIVERABLES
from beat_trailer.store.cut_file import write_cut
from beat_trailer.tools.delivery.export.deliver import export_cut
from beat_trailer.tools.delivery.export.otio import write_otio
from beat_trailer.tools.delivery.export.timecode import frame_of, timecode_of

FILMS = {
    "24": ("24", None, 0),
    "23.976": ("24000/1001", "01:00:00:00", 86_400),
    "29.97 drop-frame": ("30000/1001", "10:00:58;10", 1_078_920 + 1_750),
}


@pytest.fixture(scope="module", params=FILMS)
def filmed(request, tmp_path_factory):
    """A cut, and the frame count of its film's start timecode."""
    rate, timecode, start = FILMS[request.param]
    return sample_cut(tmp_path_factory.mktemp("media"), rate, timecode), start


def exported(cut, kind, cache, tmp_path):
    output = tmp_path / f"trailer{DELIVERABLES[kind].suffix}"
    assert export_cut(cut, kind, output, cache)[0] == output
    return output


def edits(track, rate):
    """Each film or sound clip's place, source and length, in units of 1 / rate."""
    return [
        tuple(
            round(time.to_seconds() * rate)
            for time in (c.range_in_parent().start_time, c.source_range.start_time, c.duration())
        )
        for c in track.find_clips()
        if not isinstance(c.media_reference, otio.schema.GeneratorReference)
    ]


def picture_edits(cut, start):
    return [(clip.at_frame, start + clip.source_frame, clip.frames) for clip in cut.clips]


def sound_edits(sounds, start=0):
    return [(sound.at_sample, start + sound.source_sample, sound.samples) for sound in sounds]


def linked(url):
    return Path(url2pathname(urlsplit(url).path))


def test_otio(filmed, tmp_path):
    cut, start = filmed
    write_otio(cut, tmp_path / "trailer.otio")
    timeline = otio.adapters.read_from_file(str(tmp_path / "trailer.otio"))
    tracks, fps = {track.name: track for track in timeline.tracks}, cut.rate.fps
    assert edits(tracks["Picture"], fps) == picture_edits(cut, start)
    assert edits(tracks["Titles"], fps) + edits(tracks["Titles 2"], fps) == [
        (90, 0, 30),
        (100, 0, 20),
    ]
    assert edits(tracks["Music"], SAMPLE_RATE) == sound_edits(cut.music_parts)
    assert edits(tracks["Dialogue"], SAMPLE_RATE) == sound_edits(cut.lines, cut.rate.sample(start))
    assert edits(tracks["Effects"], SAMPLE_RATE) == sound_edits(cut.effects, cut.rate.sample(start))
    assert {round(track.duration().to_seconds() * fps, 2) for track in tracks.values()} == {120}
    transitions = tracks["Picture"].find_children(otio.schema.Transition)
    offsets = [(t.in_offset.value, t.out_offset.value) for t in transitions]
    assert offsets == [(0, 4), (3, 4), (3, 0), (0, 3)]
    markers = [(m.name, m.marked_range.start_time.value) for m in timeline.tracks.markers]
    assert markers == [("opening", 0), ("title", 90)]
    for clip in timeline.find_clips():
        assert Path(clip.media_reference.target_url).is_file()
        whole, used = clip.available_range(), clip.source_range
        assert whole.start_time <= used.start_time
        assert used.end_time_exclusive() <= whole.end_time_exclusive()


def test_fcp7(filmed, cache, tmp_path):
    cut, start = filmed
    path = exported(cut, "fcp7", cache, tmp_path)
    timeline, fps = otio.adapters.read_from_file(str(path), "fcp_xml"), cut.rate.fps
    film, titles, _ = timeline.video_tracks()
    assert edits(film, fps) == picture_edits(cut, start)
    assert edits(titles, fps) == [(90, 0, 30)]
    # This parser joins a pair of tracks into one if they are marked as Premiere marks them.
    _, _, mono_music, ducked = timeline.audio_tracks()
    assert edits(ducked, fps) == [(0, 0, 120)]
    for (at, source, _), part in zip(edits(mono_music, fps), cut.music_parts, strict=True):
        drift_s = (source - at) / fps - (part.source_sample - part.at_sample) / SAMPLE_RATE
        assert abs(drift_s) <= 0.5 / fps
    assert all(linked(c.media_reference.target_url).is_file() for c in timeline.find_clips())

    root = ElementTree.parse(path)
    ids = [clip.get("id") for clip in root.iter("clipitem")]
    assert len(set(ids)) == len(ids)
    rate = root.find("sequence/media/video/format/samplecharacteristics/rate")
    assert rate.findtext("timebase") == str(round(fps))
    assert rate.findtext("ntsc") == ("TRUE" if start else "FALSE")

    left, right, _, _, mono, *_ = root.findall("sequence/media/audio/track")
    pair = [left.find("clipitem"), right.find("clipitem")]
    for channel, (track, clip) in enumerate(zip((left, right), pair, strict=True), 1):
        assert track.get("premiereTrackType") == "Stereo"
        assert track.get("currentExplodedTrackIndex") == str(channel - 1)
        assert track.get("totalExplodedTrackCount") == "2"
        assert clip.get("premiereChannelType") == "stereo"
        assert clip.findtext("sourcetrack/trackindex") == str(channel)
        assert [ref.text for ref in clip.iter("linkclipref")] == [each.get("id") for each in pair]
        assert clip.findtext("in") == pair[0].findtext("in")
    assert mono.get("totalExplodedTrackCount") == "1"
    assert mono.find("clipitem").get("premiereChannelType") == "mono"
    stills = root.findall(".//clipitem[stillframe='TRUE']")
    assert [still.findtext("file/media/video/duration") for still in stills] == ["120", "120"]


def test_edl(filmed, cache, tmp_path):
    cut, start = filmed
    path = exported(cut, "edl", cache, tmp_path)
    timeline, fps = otio.adapters.read_from_file(str(path), rate=cut.rate.fps), cut.rate.fps
    (film,) = timeline.video_tracks()
    shown = {
        at + n: source + n - start for at, source, size in edits(film, fps) for n in range(size)
    }
    assert plain_frames(cut).items() <= shown.items()
    assert not shown.keys() & {*range(66, 70), *range(90, 120)}
    assert film.duration().to_frames() == 120
    dissolves = [
        (t.range_in_parent().start_time.value, t.out_offset.value)
        for t in film.find_children(otio.schema.Transition)
    ]
    assert dissolves == [(0, 4), (17, 7), (51, 3), (54, 3)]
    assert [len(track.find_clips()) for track in timeline.audio_tracks()] == [1, 1, 2]
    assert ("FCM: DROP FRAME" in path.read_text()) == (cut.rate.num == 30_000)


def test_fcpxml(filmed, cache, tmp_path):
    """OpenTimelineIO's parser takes 23.976 for 23, so the times are read here as fractions."""
    cut, start = filmed
    path = exported(cut, "fcpxml", cache, tmp_path)
    root, fps = ElementTree.parse(path), cut.rate.fraction

    def time(element, name):
        return Fraction(element.get(name, "0s").removesuffix("s"))

    def times(element, rate, shift=0):
        at_s = time(element, "offset") + shift
        return at_s * rate, time(element, "start") * rate, time(element, "duration") * rate

    spine = root.find(".//spine")
    assert [times(clip, fps) for clip in spine.findall("asset-clip")] == picture_edits(cut, start)
    assert [times(transition, fps) for transition in spine.findall("transition")] == [(17, 0, 7)]
    hosts = [host for host in spine if host.tag != "transition"]
    assert sum(time(host, "duration") for host in hosts) * fps == 120

    def lane(number, rate):
        return [
            times(clip, rate, time(host, "offset") - time(host, "start"))
            for host in hosts
            for clip in host.findall(f"*[@lane='{number}']")
        ]

    assert lane(1, fps) + lane(2, fps) == [(90, 0, 30), (100, 0, 20)]
    for number, sounds, first in ((-1, cut.lines, start / fps), (-3, cut.music_parts, 0)):
        for (at, source, length), sound in zip(lane(number, fps), sounds, strict=True):
            assert (at.denominator, length.denominator) == (1, 1)
            assert abs(at / fps - Fraction(sound.at_sample, SAMPLE_RATE)) <= 1 / fps / 2
            sync_s = Fraction(sound.source_sample - sound.at_sample, SAMPLE_RATE)
            assert (source - at) / fps == first + sync_s
    assert lane(-4, fps) == [(0, 0, 120)]
    volumes = [clip.find("adjust-volume").get("amount") for clip in spine.findall("asset-clip")]
    assert volumes == ["-96"] * len(cut.clips)
    stills = [root.find(f".//asset[@id='{video.get('ref')}']") for video in root.iter("video")]
    formats = [root.find(f".//format[@id='{still.get('format')}']") for still in stills]
    assert [(each.get("name"), each.get("frameDuration")) for each in formats] == [
        ("FFVideoFormatRateUndefined", None)
    ] * 2
    assert time(root.find(".//asset"), "start") * fps == start
    assert all(linked(asset.get("src")).is_file() for asset in root.iter("asset"))
    if fps == 24:
        # That parser fails on a format with no rate, which is how Final Cut describes a still.
        path = exported(cut.model_copy(update={"cards": []}), "fcpxml", cache, tmp_path)
        (timeline,) = otio.adapters.read_from_file(str(path))
        film = next(track for track in timeline.tracks if track.name == "0")
        assert edits(film, 24) == picture_edits(cut, start)
        assert [track.kind for track in timeline.tracks].count("Audio") == 4


def test_every_format_shows_a_stop_the_users_levels_and_a_cards_case(cache, tmp_path):
    cut = sample_cut(tmp_path)
    cues = [
        Cue(at_sample=72_000, samples=48_000, kind="stop"),
        Cue(at_sample=144_000, samples=48_000, gain_db=-6),
    ]
    cut = cut.model_copy(
        update={
            "cues": cues,
            "levels": Levels(dialogue_db=1),
            "lines": [cut.lines[0].model_copy(update={"gain_db": 2})],
            "cards": [cut.cards[0].model_copy(update={"text": "The Road", "case": "lower"})],
        }
    )
    paths = {k: exported(cut, k, cache, tmp_path) for k in ("otio", "fcp7", "fcpxml", "edl")}
    assert all("the road" in path.read_text() for path in paths.values())
    pieces = [(0, 12, 36), (60, 156, 12), (72, 168, 24), (96, 192, 24)]

    dialogue, _, music, _ = otio.adapters.read_from_file(str(paths["otio"])).audio_tracks()
    line_db = float(dialogue.find_clips()[0].markers[0].name[:-3])
    assert edits(music, 24) == pieces
    usual, lowered = (float(clip.markers[0].name[:-3]) for clip in music.find_clips()[1:3])
    assert lowered - usual == pytest.approx(-6)

    music = otio.adapters.read_from_file(str(paths["fcp7"]), "fcp_xml").audio_tracks()[2]
    assert edits(music, 24) == pieces
    levels = ElementTree.parse(paths["fcp7"]).iterfind(".//parameter[parameterid='level']/value")
    factors = [float(each.text) for each in levels]

    root = ElementTree.parse(paths["fcpxml"])
    lengths = [clip.get("duration") for clip in root.iterfind(".//clip[@lane='-3']")]
    assert lengths == ["3/2s", "1/2s", "1s", "1s"]
    line, *_ = root.iterfind(".//clip[@lane='-1']/adjust-volume")
    _, second, third, _ = root.iterfind(".//clip[@lane='-3']/adjust-volume")
    amounts = [float(each.get("amount")) for each in (line, second, third)]
    # The faint line needs more than these formats hold, so all is lowered and the balance stays.
    assert max(amounts) <= 12 and amounts[1] - amounts[2] == pytest.approx(6)
    assert amounts[0] - amounts[1] == pytest.approx(line_db - usual, abs=0.02)
    for amount in amounts:
        assert pytest.approx(10 ** (amount / 20), abs=0.001) in factors

    tracks = otio.adapters.read_from_file(str(paths["edl"]), rate=24).audio_tracks()
    assert pieces in [edits(track, 24) for track in tracks]
    levels = re.findall(r"AUDIO LEVEL AT 00:00:0(?:2:12|3:00) IS (\S+)", paths["edl"].read_text())
    assert float(levels[-1]) - float(levels[-2]) == pytest.approx(-6)


@given(st.integers(0, 2_500_000), st.sampled_from([30_000, 60_000]), st.booleans())
def test_timecode_agrees_with_opentimelineio(frame, num, drop_frame):
    rate = Rate(num=num, den=1001)
    timecode = timecode_of(frame, rate, drop_frame)
    assert otio.opentime.from_timecode(timecode, rate.fps).value == frame
    assert frame_of(timecode, rate) == frame


def test_odd_text_stays_text_and_no_heavy_library_is_imported(tmp_path):
    cut = sample_cut(tmp_path)
    lines = [cut.lines[0].model_copy(update={"text": 'a\x00\x1b "<b>"'})]
    cards = [cut.cards[0].model_copy(update={"text": "Two\n001 lines"})]
    write_cut(cut.model_copy(update={"lines": lines, "cards": cards}), tmp_path / "cut.json")
    script = """
import sys
from pathlib import Path
from beat_trailer.store.cache import Cache
from beat_trailer.store.cut_file import read_cut
from beat_trailer.tools.delivery.export.deliver import export_cut
for kind in ("otio", "fcp7", "fcpxml", "edl"):
    export_cut(read_cut("cut.json"), kind, Path(kind), Cache(Path("cache")))
print({"torch", "scipy", "transformers", "langgraph"} & set(sys.modules))
"""
    assert subprocess.check_output([sys.executable, "-c", script], cwd=tmp_path).strip() == b"set()"
    assert 'a "<b>"' in [name.text for name in ElementTree.parse(tmp_path / "fcp7").iter("name")]
    assert ElementTree.parse(tmp_path / "fcpxml").find(""".//*[@name='a "<b>"']""") is not None
    assert "Card, 30 frames: Two 001 lines\n" in (tmp_path / "edl").read_text()
