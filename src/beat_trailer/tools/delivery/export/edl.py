"""The CMX 3600 edit decision list. It has one picture track, so cards are only locators."""

import re
from dataclasses import dataclass, replace

from beat_trailer.progress import note
from beat_trailer.tools.delivery.export.linked import Medium
from beat_trailer.tools.delivery.export.markup import one_line
from beat_trailer.tools.delivery.export.timecode import timecode_of
from beat_trailer.tools.delivery.export.timeline import Item, Timeline, in_frames

CHANNELS = {"Dialogue": "A", "Music": "A2"}
EFFECT_CHANNELS = ("A3", "A4")


@dataclass(frozen=True)
class _Event:
    channel: str
    medium: Medium | None
    """None is black."""
    source: int
    at: int
    end: int
    dissolve: int = 0
    """From the event before, starting at `at`."""
    levels: tuple[tuple[int, float], ...] = ()
    """Frames from `at`, and the level at each."""


def edl_text(timeline: Timeline) -> str:
    timecode = timeline.timecode

    def row(number: int, event: _Event) -> str:
        source = event.source + (event.medium.start_frame(timeline.rate) if event.medium else 0)
        sources = (source, source + event.end - event.at)
        stamps = [timecode_of(frame, timeline.rate, timeline.drop_frame) for frame in sources]
        edit = f"D    {event.dissolve:03}" if event.dissolve else "C       "
        times = " ".join([*stamps, timecode(event.at), timecode(event.end)])
        return f"{number:03}  {reels[event.medium]:8} {event.channel:5} {edit} {times}"

    note(f"An EDL holds no frame rate: import it at {timeline.rate.fps:.5g} frames a second.")
    channels = _channels(timeline)
    for track in timeline.tracks:
        if track.kind == "sound" and track.enabled and track.name not in channels:
            note(f'An EDL has four sound channels, so the track "{track.name}" is left out.')
    picture = _picture_events(timeline.tracks[0].items, timeline.frames)
    events = picture + [
        _Event(channels[track.name], x.medium, x.source, x.at, x.end, 0, _levels(x))
        for track in timeline.tracks
        if track.name in channels
        for x in in_frames(track, timeline.rate)
    ]
    reels, locators = _reels(events), _locators(timeline)
    lines = [
        f"TITLE: {one_line(timeline.name)[:70]}",
        f"FCM: {'' if timeline.drop_frame else 'NON-'}DROP FRAME",
    ]
    for number, event in enumerate(events, 1):
        lines.append("")
        names = [("FROM", event.medium)]
        if event.dissolve:
            before = events[number - 2]
            source = before.source + before.end - before.at if before.medium else 0
            lines.append(row(number, replace(before, source=source, at=before.end, dissolve=0)))
            names = [("FROM", before.medium), ("TO", event.medium)]
        lines.append(row(number, event))
        lines += [f"* {side} CLIP NAME: {one_line(m.path.name)}" for side, m in names if m]
        for frames, level_db in event.levels:
            lines.append(f"* AUDIO LEVEL AT {timecode(event.at + frames)} IS {level_db:+.2f} DB")
        lines += [
            f"* LOC: {timecode(at)} YELLOW {one_line(text)}"
            for at, text in locators
            if event.channel == "V" and event.at <= at < event.end
        ]
    return "\n".join(lines) + "\n"


def _levels(item: Item) -> tuple[tuple[int, float], ...]:
    return tuple(item.keys_on_frames().items()) or ((0, item.gain_db),) * bool(item.gain_db)


def _channels(timeline: Timeline) -> dict[str, str]:
    """By track. The film's sounds and the made ones each get a channel before either gets two."""
    names = [x.name for x in timeline.tracks if x.kind == "sound" and "effects" in x.name.lower()]
    names.sort(key=lambda name: name[-1].isdigit())
    return CHANNELS | dict(zip(names, EFFECT_CHANNELS, strict=False))


def _picture_events(items: list[Item], frames: int) -> list[_Event]:
    """An event starts where its dissolve does, and a fade is a dissolve from or to black."""
    events: list[_Event] = []
    done = 0
    for item, following in zip(items, [*items[1:], None], strict=True):
        lead = item.dissolve // 2
        if done < item.at - lead or (item.fade_in and (not events or events[-1].medium)):
            events.append(_Event("V", None, 0, done, item.at))
        done = item.end - item.fade_out - (following.dissolve // 2 if following else 0)
        dissolve = item.dissolve or item.fade_in
        events.append(_Event("V", item.medium, item.source - lead, item.at - lead, done, dissolve))
        if item.fade_out:
            black_until = following.at if following else frames
            events.append(_Event("V", None, 0, done, black_until, item.fade_out))
            done = black_until
    return events + [_Event("V", None, 0, done, frames)] * (done < frames)


def _reels(events: list[_Event]) -> dict[Medium | None, str]:
    """A different name of at most 8 characters for each file."""
    reels: dict[Medium | None, str] = {None: "BL"}
    for medium in (event.medium for event in events):
        if medium and medium not in reels:
            name = re.sub("[^A-Z0-9]", "", medium.path.stem.upper())[:8]
            taken = name in ("", "AX", "BLACK", "BARS", *reels.values())
            reels[medium] = f"{name[:4]}_{len(reels)}" if taken else name
    return reels


def _locators(timeline: Timeline) -> list[tuple[int, str]]:
    film, *others = timeline.tracks
    cards = [item for track in others if track.kind == "picture" for item in track.items]
    return sorted(
        [(act.at_frame, f"Act: {act.name}") for act in timeline.acts]
        + [(item.at, "Flash") for item in film.items if item.flash]
        + [(item.at, f"Card, {item.length} frames: {item.name}") for item in cards]
    )
