"""The OpenTimelineIO timeline."""

import tempfile
from fractions import Fraction
from itertools import groupby
from pathlib import Path

import opentimelineio as otio
from opentimelineio import schema
from opentimelineio.opentime import RationalTime, TimeRange

from beat_trailer.messages.base import SAMPLE_RATE
from beat_trailer.messages.cut import Cut
from beat_trailer.messages.render import LoudnessPreset
from beat_trailer.store.cache import Cache
from beat_trailer.store.files import write_text
from beat_trailer.tools.delivery.export.timeline import LOUDEST_DB, Item, Timeline, Track, lay_out
from beat_trailer.tools.delivery.render.soundtrack import mixed_levels

RESOLVE_SILENT_DB = -100.0


def write_otio(
    cut: Cut, output: Path, cache: Cache | None = None, loudness: LoudnessPreset | None = None
) -> None:
    """Write the timeline, and its cards beside it. The render's cache has all that it needs."""
    with tempfile.TemporaryDirectory() as scratch:
        cache = cache or Cache(Path(scratch))
        levelling = mixed_levels(cut, loudness or cut.loudness, cache)
        write_text(output, otio_text(lay_out(cut, output, cache, levelling)))


def otio_text(timeline: Timeline) -> str:
    fps, timeline = timeline.rate.fraction, timeline.fitted_to("otio")
    start = RationalTime(timeline.start, float(fps))
    result = schema.Timeline(timeline.name, global_start_time=start)
    for track in timeline.tracks:
        if track.kind == "picture":
            result.tracks.append(_track(timeline, track, fps, timeline.frames))
        else:
            samples = timeline.rate.sample(timeline.frames)
            result.tracks.append(_track(timeline, track, Fraction(SAMPLE_RATE), samples))
    for act in timeline.acts:
        result.tracks.markers.append(schema.Marker(act.name, _range(act.at_frame, 0, fps)))
    return str(otio.core.serialize_json_to_string(result))


def _track(timeline: Timeline, track: Track, rate: Fraction, length: int) -> schema.Track:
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
        result.append(_clip(timeline, item, rate))
        if item.fade_out:
            result.append(_dissolve(item.fade_out, 0, rate))
        done, faded = item.end, bool(item.fade_out)
    if done < length:
        result.append(schema.Gap(source_range=_range(0, length - done, rate)))
    return result


def _clip(timeline: Timeline, item: Item, rate: Fraction) -> schema.Clip:
    first = round(item.medium.header.start_s * rate)
    available = _range(first, round(item.medium.length_s * rate), rate)
    clip = schema.Clip(
        item.name,
        # A plain path, with nothing escaped: Resolve 20.2 fails on a file URL.
        schema.ExternalReference(
            timeline.relative(item.medium) or str(item.medium.path), available
        ),
        _range(first + item.source, item.length, rate),
    )
    if item.speed != 1:
        clip.effects.append(schema.LinearTimeWarp("Slow motion", time_scalar=item.speed))
    if item.gain_db or item.keys:
        clip.effects.append(_resolves_level(item, item.length / rate * timeline.rate.fraction))
        # OTIO has no standard for a level, so for other programs it is shown to the editor.
        levels = groupby(level for _, level in item.keys or [(0, item.gain_db)])
        said = " to ".join(f"{level:+g}" for level, _ in levels)
        clip.markers.append(schema.Marker(f"{said} dB", _range(first + item.source, 0, rate)))
    if item.flash:
        clip.markers.append(schema.Marker("Flash", _range(first + item.source, item.flash, rate)))
    return clip


def _resolves_level(item: Item, frames: Fraction) -> schema.Effect:
    """As Resolve writes a clip's volume. Its keys are frames from the clip's start."""

    def held(level_db: float) -> float:
        return max(float(level_db), RESOLVE_SILENT_DB)

    keys = {
        str(round(share * frames)): {"Value": held(level), "Variant Type": "Double"}
        for share, level in item.keys
    }
    volume = {
        "Parameter ID": "volume",
        "Parameter Value": held(item.gain_db),
        "Default Parameter Value": 0.0,
        "Key Frames": keys,
        "Variant Type": "Double",
        "minValue": RESOLVE_SILENT_DB,
        "maxValue": LOUDEST_DB["otio"],
    }
    effect = {
        "Effect Name": "Fairlight Clip Volume and Fades",
        "Name": "Volume",
        "Type": 62,
        "Display Type": 1,
        "Enabled": True,
        "Parameters": [volume],
    }
    return schema.Effect("", "Resolve Effect", {"Resolve_OTIO": effect})


def _dissolve(before: int, after: int, rate: Fraction) -> schema.Transition:
    return schema.Transition(
        "Cross Dissolve",
        schema.TransitionTypes.SMPTE_Dissolve,
        RationalTime(before, float(rate)),
        RationalTime(after, float(rate)),
    )


def _range(start: int, length: int, rate: Fraction) -> TimeRange:
    return TimeRange(RationalTime(start, float(rate)), RationalTime(length, float(rate)))
