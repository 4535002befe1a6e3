"""Reading an unpacked package as an editing program would: from its timelines and files alone."""

from fractions import Fraction
from pathlib import Path
from urllib.parse import unquote
from xml.etree import ElementTree

import av
import opentimelineio as otio


def first_frame(video, fps):
    """The file's own start timecode, as a count of frames."""
    with av.open(video) as file:
        return otio.opentime.from_timecode(file.streams.video[0].metadata["timecode"], fps).value


def links(path):
    """Every file that a timeline names, as it names it. An EDL has only names."""
    if path.suffix == ".edl":
        rows = (row.partition(" CLIP NAME: ") for row in path.read_text().splitlines())
        return {f"media/{name}" for _, _, name in rows if name}
    if path.suffix == ".fcpxml":
        return {unquote(asset.get("src")) for asset in ElementTree.parse(path).iter("asset")}
    clips = otio.adapters.read_from_file(str(path)).find_clips()
    return {unquote(clip.media_reference.target_url) for clip in clips}


def conformed(path, rate):
    """The timeline's first frame of timecode, and by frame from there, the file and the frame of
    it that the film's track shows."""
    start, edits = (_fcpxml if path.suffix == ".fcpxml" else _by_adapter)(path, rate)
    shown = {}
    for at, link, source, frames in edits:
        file = path.parent / unquote(link)
        first = round(source - first_frame(file, rate.fps))
        shown |= {at + step: (file, first + step) for step in range(frames)}
    return start, shown


def _by_adapter(path, rate):
    def frames(time):
        return round(time.to_seconds() * rate.fps)

    is_edl = path.suffix == ".edl"
    timeline = otio.adapters.read_from_file(str(path), **{"rate": rate.fps} if is_edl else {})
    track = timeline.video_tracks()[0]
    start = -frames(track.source_range.start_time) if is_edl else frames(timeline.global_start_time)
    return start, [
        (
            frames(clip.range_in_parent().start_time),
            f"media/{clip.name}" if is_edl else clip.media_reference.target_url,
            frames(clip.source_range.start_time),
            frames(clip.duration()),
        )
        for clip in track.find_clips()
        if not isinstance(clip.media_reference, otio.schema.GeneratorReference)
    ]


def _fcpxml(path, rate):
    """OpenTimelineIO's parser takes 29.97 for 29, and fails on a still as Final Cut writes it."""

    def frames(element, name):
        return int(Fraction(element.get(name).removesuffix("s")) * rate.fraction)

    root = ElementTree.parse(path)
    start = frames(root.find(".//sequence"), "tcStart")
    files = {asset.get("id"): Path(asset.get("src")).as_posix() for asset in root.iter("asset")}
    return start, [
        (
            frames(x, "offset") - start,
            files[x.get("ref")],
            frames(x, "start"),
            frames(x, "duration"),
        )
        for x in root.iterfind(".//spine/asset-clip")
    ]
