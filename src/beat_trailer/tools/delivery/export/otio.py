"""The OpenTimelineIO timeline."""

import tempfile
from fractions import Fraction
from pathlib import Path

import opentimelineio as otio
from opentimelineio import schema
from opentimelineio.opentime import RationalTime, TimeRange

from beat_trailer.messages.base import SAMPLE_RATE
from beat_trailer.messages.cut import Cut
from beat_trailer.store.cache import Cache
from beat_trailer.store.files import write_text
from beat_trailer.tools.delivery.export.timeline import Item, Timeline, Track, lay_out


def write_otio(cut: Cut, output: Path, cache: Cache | None = None) -> None:
    """Write the timeline, and its cards beside it. With the render's cache none is drawn again."""
    with tempfile.TemporaryDirectory() as scratch:
        write_text(output, otio_text(lay_out(cut, output, cache or Cache(Path(scratch)))))


def otio_text(timeline: Timeline) -> str:
    fps = timeline.rate.fraction
    result = schema.Timeline(timeline.name, global_start_time=RationalTime(0, float(fps)))
    for track in timeline.tracks:
        if track.kind == "picture":
            result.tracks.append(_track(track, fps, timeline.frames))
        else:
            samples = timeline.rate.sample(timeline.frames)
            result.tracks.append(_track(track, Fraction(SAMPLE_RATE), samples))
    for act in timeline.acts:
        result.tracks.markers.append(schema.Marker(act.name, _range(act.at_frame, 0, fps)))
    return str(otio.core.serialize_json_to_string(result))


def _track(track: Track, rate: Fraction, length: int) -> schema.Track:
    kind = schema.TrackKind.Video if track.kind == "picture" else schema.TrackKind.Audio
    result = schema.Track(track.name, kind=kind)
    result.enabled = track.enabled
    done, faded = 0, False
    for item in track.items:
        # A fade is a dissolve with a gap, so it needs one even where that takes no time.
        if item.at > done or (done and (faded or item.fade_in)):
            result.append(schema.Gap(source_range=_range(0, item.at - done, rate)))
        if item.dissolve or item.fade_in:
            lead = item.dissolve // 2
            result.append(_dissolve(lead, item.dissolve - lead + item.fade_in, rate))
        result.append(_clip(item, rate))
        if item.fade_out:
            result.append(_dissolve(item.fade_out, 0, rate))
        done, faded = item.end, bool(item.fade_out)
    if done < length:
        result.append(schema.Gap(source_range=_range(0, length - done, rate)))
    return result


def _clip(item: Item, rate: Fraction) -> schema.Clip:
    first = round(item.medium.header.start_s * rate)
    available = _range(first, round(item.medium.length_s * rate), rate)
    clip = schema.Clip(
        item.name,
        # A plain path, with nothing escaped: Resolve 20.2 fails on a file URL.
        schema.ExternalReference(str(item.medium.path), available),
        _range(first + item.source, item.length, rate),
    )
    if item.speed != 1:
        clip.effects.append(schema.LinearTimeWarp("Slow motion", time_scalar=item.speed))
    if item.gain_db or item.ramp_db:
        # OTIO has no standard for a level, so it is shown to the editor.
        to = f" to {item.gain_db + item.ramp_db:+g}" * bool(item.ramp_db)
        level = schema.Marker(f"{item.gain_db:+g}{to} dB", _range(first + item.source, 0, rate))
        clip.markers.append(level)
    if item.flash:
        clip.markers.append(schema.Marker("Flash", _range(first + item.source, item.flash, rate)))
    return clip


def _dissolve(before: int, after: int, rate: Fraction) -> schema.Transition:
    return schema.Transition(
        "Cross Dissolve",
        schema.TransitionTypes.SMPTE_Dissolve,
        RationalTime(before, float(rate)),
        RationalTime(after, float(rate)),
    )


def _range(start: int, length: int, rate: Fraction) -> TimeRange:
    return TimeRange(RationalTime(start, float(rate)), RationalTime(length, float(rate)))
