"""The FCPXML timeline, for Final Cut Pro. One unknown attribute makes it reject the whole file."""

from bisect import bisect_right
from dataclasses import dataclass
from fractions import Fraction
from urllib.parse import quote
from xml.etree.ElementTree import Element

from beat_trailer.tools.delivery.export.linked import Medium
from beat_trailer.tools.delivery.export.markup import add, document
from beat_trailer.tools.delivery.export.timeline import (
    Item,
    Timeline,
    Track,
    on_frames,
)

CROSS_DISSOLVE = "FxPlug:4731E73A-8DAC-4113-9A30-AE85B1761265"
SILENT_DB = -96
"""Written bare: Final Cut takes either form, and Resolve is reported to drop one with a unit."""


@dataclass(frozen=True)
class _Host:
    """A clip or gap of the spine. What hangs from it is timed on its clock, not the trailer's."""

    element: Element
    at_s: Fraction
    start_s: Fraction


def fcpxml_text(timeline: Timeline) -> str:
    frame, timeline = 1 / timeline.rate.fraction, timeline.fitted_to("fcpxml")
    root = Element("fcpxml", version="1.7")
    assets = _resources(add(root, "resources"), timeline)
    event = add(add(root, "library"), "event", name=timeline.name)
    sequence = add(
        add(event, "project", name=timeline.name),
        "sequence",
        format="trailer",
        duration=_time(timeline.frames * frame),
        tcStart=_time(timeline.start * frame),
        tcFormat=_timecode_format(timeline),
        audioLayout="stereo",
        audioRate="48k",
    )
    hosts = _spine(add(sequence, "spine"), timeline, assets)

    def hang(tag: str, at_s: Fraction, time_name: str, **attributes: object) -> Element:
        host = hosts[bisect_right(hosts, at_s, key=lambda host: host.at_s) - 1]
        attributes[time_name] = _time(host.start_s + at_s - host.at_s)
        return add(host.element, tag, **attributes)

    above = [track for track in timeline.tracks[1:] if track.kind == "picture"]
    for lane, track in enumerate(above, 1):
        for item in track.items:
            length = _time(item.length * frame)
            clip = hang(
                "clip", item.at * frame, "offset", lane=lane, name=item.name, duration=length
            )
            _fades(clip, item, frame)
            add(clip, "video", ref=assets[item.medium], offset="0s", duration=length)
    below = [track for track in timeline.tracks if track.kind == "sound"]
    for lane, track in enumerate(below, 1):
        for item, source_s in on_frames(track, timeline.rate):
            clip = hang(
                "clip",
                item.at * frame,
                "offset",
                lane=-lane,
                name=item.name,
                start=_time(_start_s(item.medium) + source_s),
                duration=_time(item.length * frame),
                enabled=int(track.enabled),
            )
            if item.gain_db or item.keys:
                _volume(clip, item, _start_s(item.medium) + source_s, frame)
            _sound_only(clip, item.medium, assets[item.medium], _role(track))
    # Markers come last, as the format orders them after everything that is anchored.
    flashes = [(item.at, "Flash") for item in timeline.tracks[0].items if item.flash]
    for at, name in [*((act.at_frame, act.name) for act in timeline.acts), *flashes]:
        hang("marker", at * frame, "start", duration=_time(frame), value=name)
    return document(root)


def _resources(resources: Element, timeline: Timeline) -> dict[Medium, str]:
    def add_format(format_id: str, size: tuple[int, int], still: bool = False) -> None:
        frame = f"{timeline.rate.den}/{timeline.rate.num}s"
        timing = {"name": "FFVideoFormatRateUndefined"} if still else {"frameDuration": frame}
        add(resources, "format", id=format_id, **timing, width=size[0], height=size[1])

    add_format("trailer", timeline.size)
    add(resources, "effect", id="dissolve", name="Cross Dissolve", uid=CROSS_DISSOLVE)
    media = dict.fromkeys(item.medium for track in timeline.tracks for item in track.items)
    assets = {medium: f"r{number}" for number, medium in enumerate(media, 1)}
    for medium, asset_id in assets.items():
        streams: dict[str, object] = {}
        if medium.size:
            streams |= {"hasVideo": 1, "format": f"{asset_id}-format"}
            add_format(f"{asset_id}-format", medium.size, medium.still)
        if tracks := medium.header.sound_tracks:
            streams |= {
                "hasAudio": 1,
                "audioSources": len(tracks),
                "audioChannels": medium.channels,
                "audioRate": tracks[0].sample_rate,
            }
        relative = timeline.relative(medium)
        add(
            resources,
            "asset",
            id=asset_id,
            name=medium.path.stem,
            src=f"./{quote(relative)}" if relative else medium.path.as_uri(),
            start=_time(_start_s(medium)),
            duration="0s" if medium.still else _time(medium.length_s),
            **streams,
        )
    return assets


def _spine(spine: Element, timeline: Timeline, assets: dict[Medium, str]) -> list[_Host]:
    frame, hosts, done = 1 / timeline.rate.fraction, [], 0

    def offset(at: int) -> str:
        """The spine counts from the sequence's start timecode."""
        return _time((timeline.start + at) * frame)

    def gap_until(end: int) -> None:
        if done < end:
            gap = add(spine, "gap", offset=offset(done), duration=_time((end - done) * frame))
            hosts.append(_Host(gap, done * frame, Fraction(0)))

    for item in timeline.tracks[0].items:
        gap_until(item.at)
        if item.dissolve:
            transition = add(
                spine,
                "transition",
                name="Cross Dissolve",
                offset=offset(item.at - item.dissolve // 2),
                duration=_time(item.dissolve * frame),
            )
            add(transition, "filter-video", ref="dissolve", name="Cross Dissolve")
        start_s = _start_s(item.medium) + item.source * frame
        clip = add(
            spine,
            "asset-clip",
            ref=assets[item.medium],
            name=item.name,
            offset=offset(item.at),
            start=_time(start_s),
            duration=_time(item.length * frame),
            srcEnable="video",
            tcFormat=_timecode_format(timeline),
        )
        _fades(clip, item, frame)
        # Resolve is reported to ignore srcEnable, and would play the film's sound under every clip.
        if item.medium.channels:
            add(clip, "adjust-volume", amount=SILENT_DB)
        hosts.append(_Host(clip, item.at * frame, start_s))
        done = item.end
    gap_until(timeline.frames)
    return hosts


def _sound_only(clip: Element, medium: Medium, asset_id: str, role: str) -> None:
    """As Final Cut writes detached sound, which brings no picture whatever reads it."""
    start, length = _time(_start_s(medium)), _time(medium.length_s)
    whole = {"offset": start, "start": start, "duration": length}
    channels = ", ".join(str(channel + 1) for channel in range(medium.channels))
    gap = add(clip, "gap", **whole)
    add(gap, "audio", ref=asset_id, lane=-1, **whole, role=role, srcCh=channels)


def _start_s(medium: Medium) -> Fraction:
    """Final Cut rejects every edit of a file if they count from a timecode that it cannot read."""
    return medium.header.start_s if medium.header.final_cut_reads_start else Fraction(0)


def _fades(clip: Element, item: Item, frame: Fraction) -> None:
    if item.fade_in or item.fade_out:
        opacity = add(add(clip, "adjust-blend"), "param", name="amount")
        for tag, frames in (("fadeIn", item.fade_in), ("fadeOut", item.fade_out)):
            if frames:
                add(opacity, tag, type="linear", duration=_time(frames * frame))


def _volume(clip: Element, item: Item, start_s: Fraction, frame: Fraction) -> None:
    """Keyframes are timed as the clip's `start` is."""
    volume = add(clip, "adjust-volume", amount=f"{item.gain_db:g}")
    if item.keys:
        keys = add(add(volume, "param", name="amount"), "keyframeAnimation")
        for at, level_db in item.keys_on_frames().items():
            add(keys, "keyframe", time=_time(start_s + at * frame), value=f"{level_db:g}dB")


def _role(track: Track) -> str:
    return next(role for role in ("dialogue", "effects", "music") if role in track.name.lower())


def _timecode_format(timeline: Timeline) -> str:
    return "DF" if timeline.drop_frame else "NDF"


def _time(seconds: Fraction) -> str:
    return f"{seconds}s"
