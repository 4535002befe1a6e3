"""Rules of the craft that the cut can be measured against: its timing, its words and its sound."""

from collections.abc import Iterator
from itertools import pairwise
from statistics import mean

import numpy as np

from beat_trailer.aligner.arrays import Floats
from beat_trailer.messages.base import SAMPLE_RATE
from beat_trailer.messages.cut import Cut
from beat_trailer.messages.node_runs import counted
from beat_trailer.messages.render import MAX_TRUE_PEAK_DB, TARGET_LUFS, Loudness, LoudnessPreset
from beat_trailer.tools.editing.checks import Fault, Verdict
from beat_trailer.tools.editing.grid import shortest_clip
from beat_trailer.tools.editing.guard import hidden, permitted_frames
from beat_trailer.tools.editing.length import reading_s
from beat_trailer.tools.editing.material import Material
from beat_trailer.tools.editing.music.endings import TAIL_S

CLEAR_SPEECH_LU = 8.0
PAUSE_DB = 4.0
SPLICE_SAMPLES = SAMPLE_RATE // 200


def check_timing(material: Material, cut: Cut) -> Iterator[Verdict]:
    facts, frame_s = material.facts.music.facts, cut.rate.seconds(1)
    edges = sorted(
        {edge for clip in cut.clips for edge in (clip.at_frame, clip.end_frame)} - {0, cut.frames}
    )
    faults, worst_s = _off_marks(cut, edges, facts.beats_s, "the cut is off the beat")
    yield Verdict("cuts on the beat", f"at most {worst_s * 1000:.0f} ms off", faults)

    starts = [act.at_frame for act in cut.acts[1:] if act.name != "title"]
    faults, _ = _off_marks(cut, starts, facts.downbeats_s, "the act begins off the downbeat")
    yield Verdict("acts change on downbeats", counted(len(cut.acts), "act"), faults)

    beats = np.array(facts.beats_s) * SAMPLE_RATE
    faults = [
        Fault(cut.rate.frame(after.at_sample / SAMPLE_RATE), "the splice skips a beat")
        for part, after in pairwise(cut.music_parts)
        if any(
            np.abs(beats - at).min() > SPLICE_SAMPLES
            for at in (part.source_sample + part.samples, after.source_sample)
        )
    ]
    yield Verdict("splices keep the beat", counted(len(cut.music_parts) - 1, "splice"), faults)

    permitted = permitted_frames(material, cut.rules)
    faults = [
        Fault(clip.at_frame, "stray or excluded frames", index)
        for index, clip in enumerate(cut.clips)
        if clip.frames < shortest_clip(cut.rate) or not permitted[clip.source_frames].all()
    ]
    shortest_s = cut.rate.seconds(min(clip.frames for clip in cut.clips))
    yield Verdict(
        "no stray frames or spoilers", f"shortest clip {shortest_s:.2f} s", faults, forbids=True
    )

    early, late = (
        [
            cut.rate.seconds(clip.frames)
            for clip in cut.clips[:-1]  # The last image is held.
            if (clip.at_frame > cut.frames / 2) == half
        ]
        for half in (False, True)
    )
    if early and late:
        faults = [Fault(cut.frames // 2, "the pace slackens")] * (mean(late) > 1.1 * mean(early))
        yield Verdict("shots shorten", f"{mean(early):.1f} s, then {mean(late):.1f} s", faults)

    flashes = [clip.at_frame for clip in cut.clips if clip.opens_with == "flash"]
    faults = [
        Fault(b, "too many flashes")
        for a, b in zip(flashes, flashes[3:], strict=False)
        if b - a < cut.rate.fps
    ]
    yield Verdict("restrained effects", f"{len(flashes)} flash{'es' * (len(flashes) != 1)}", faults)

    title = cut.hit_frame
    held_s = cut.rate.seconds(cut.frames - title)
    faults = [Fault(title, "the ending is too short or long")] * (
        not TAIL_S[0] - frame_s <= held_s <= TAIL_S[1] + frame_s
    )
    yield Verdict("the title rides the last hit", f"{held_s:.1f} s of decay", faults)


def check_words(material: Material, cut: Cut) -> Iterator[Verdict]:
    heard = [line.placed(cut.rate) for line in cut.lines]
    faults = [
        Fault(b.at_frame, "two lines overlap")
        for a, b in pairwise(heard)
        if b.at_frame < a.end_frame
    ]
    hides = material.facts.flags(hidden(material, cut.rules))
    faults += [
        Fault(placed.at_frame, "the line comes from the spoiler zone, or is kept out")
        for line, placed in zip(cut.lines, heard, strict=True)
        if hides[material.facts.frames(line.source)].any()
    ]
    yield Verdict("lines are apart and safe", counted(len(heard), "line"), faults)

    if not cut.dialogue_stem:
        sources = (cut.rate.frame(line.source_sample / SAMPLE_RATE) for line in cut.lines)
        levels = (
            material.facts.survey.loudness_db[at:][: placed.frames]
            for at, placed in zip(sources, heard, strict=True)
        )
        faults = [
            Fault(placed.at_frame, "the line is cut in a word")
            for placed, level in zip(heard, levels, strict=True)
            if max(level[:2].min(), level[-2:].min()) > level.max() - PAUSE_DB
        ]
        yield Verdict(
            "lines are whole", f"{len(heard) - len(faults)} begin and end in pauses", faults
        )

    muted = material.facts.speech.copy()
    for line, placed in zip(cut.lines, heard, strict=True):
        source = cut.rate.frame(line.source_sample / SAMPLE_RATE)
        if any(cut.in_sync(clip, line) for clip in cut.clips):
            muted[source : source + placed.frames] = False
    talking_s = [cut.rate.seconds(muted[clip.source_frames].sum()) for clip in cut.clips]
    faults = [
        Fault(clip.at_frame, "talking with no voice")
        for clip, s in zip(cut.clips, talking_s, strict=True)
        if s > 0.25
    ]
    yield Verdict("no talking without a voice", f"{sum(talking_s):.1f} s", faults)

    faults = [
        Fault(card.at_frame, "the card is gone before it can be read")
        for card in cut.cards
        if card.role == "tagline" and cut.rate.seconds(card.frames) < reading_s(card.text)
    ]
    faults += [
        Fault(card.at_frame, "the card lies under speech")
        for card in cut.cards
        if any(card.overlaps(line) for line in heard)
    ]
    yield Verdict("cards are readable", counted(len(cut.cards), "card"), faults)


def check_sound(cut: Cut, loudness: Loudness, preset: LoudnessPreset) -> Iterator[Verdict]:
    missed = (
        abs(loudness.lufs - TARGET_LUFS[preset]) > 1
        or loudness.true_peak_db > MAX_TRUE_PEAK_DB[preset]
    )
    figure = f"{loudness.lufs:.1f} LUFS, {loudness.true_peak_db:.1f} dBTP"
    yield Verdict(f"{preset} loudness", figure, [Fault(0, f"the sound measures {figure}")] * missed)

    if leads := loudness.lines_over_music_lu:
        faults = [
            Fault(line.placed(cut.rate).at_frame, "the music covers the line")
            for line, lead in zip(cut.lines, leads, strict=True)
            if lead < CLEAR_SPEECH_LU
        ]
        yield Verdict("speech is clear", f"{min(leads):.1f} LU or more over the music", faults)


def _off_marks(
    cut: Cut, frames: list[int], marks_s: list[float], text: str
) -> tuple[list[Fault], float]:
    """A fault for each frame that is more than a frame from every mark, and the worst distance."""
    off_s = _distance_s(cut, frames, marks_s)
    late = np.flatnonzero(off_s > cut.rate.seconds(1))
    return [Fault(frames[index], text) for index in late], float(off_s.max(initial=0))


def _distance_s(cut: Cut, frames: list[int], marks_s: list[float]) -> Floats:
    """From each frame to the nearest of these times in the track, as the music edit plays them."""
    marks = np.array(marks_s) * SAMPLE_RATE
    played = np.concatenate(
        [
            part.at_sample + offsets[(offsets > -1) & (offsets < part.samples)]
            for part in cut.music_parts
            for offsets in [marks - part.source_sample]
        ]
    )
    samples = np.array([cut.rate.sample(frame) for frame in frames])
    return np.abs(samples[:, None] - played).min(axis=1, initial=np.inf) / SAMPLE_RATE
