"""Whether the mix has the shape that the cut's rules ask for, and the film is heard in it."""

from collections.abc import Iterator

from beat_trailer.messages.cut import Cut, Levels
from beat_trailer.messages.node_runs import counted
from beat_trailer.messages.render import Loudness
from beat_trailer.tools.editing.checks import Fault, Verdict

JUDGED_FROM_S = 29.5
"""A shorter trailer has no time for a low start, so its range is given but not judged."""
LEAST_RANGE_LU, LEAST_DROP_DB = 8.0, 15.0
LEAST_EFFECT_LU = -6.0


def check_shape(cut: Cut, loudness: Loudness) -> Iterator[Verdict]:
    """Only what the rules have on is measured, and what the user has set is never a fault."""
    range_lu, drop_db = loudness.range_lu, loudness.drop_db
    if "shape" in cut.rules.sound and range_lu is not None and drop_db is not None:
        judged = _is_as_designed(cut)
        flat = judged and range_lu < LEAST_RANGE_LU and cut.length_s >= JUDGED_FROM_S
        faults = [Fault(0, "the level is flat")] * flat
        yield Verdict("the sound has a shape", f"loudness range {range_lu:.1f} LU", faults)
        faults = [Fault(cut.hit_frame, "nothing drops before a hit")]
        yield Verdict(
            "a drop and a hit", f"{drop_db:.0f} dB", faults * (judged and drop_db < LEAST_DROP_DB)
        )

    if "effects" in cut.rules.sound:
        faults = [
            Fault(effect.placed(cut.rate).at_frame, "the music covers the film's sound")
            for effect, lead in zip(cut.effects, loudness.effects_over_music_lu, strict=False)
            if effect.reason == "chosen"
            and lead - effect.gain_db - cut.levels.effects_db + cut.levels.music_db
            < LEAST_EFFECT_LU
        ]
        heard = len(cut.effects) - len(faults)
        yield Verdict("the film is heard", f"{heard} of its own sounds", faults)

    if hits := [cue for cue in cut.cues if cue.kind == "hit"]:
        faults = [
            Fault(lies.at_frame, "a hit falls on a word")
            for lies in (hit.placed(cut.rate) for hit in hits if hit.reason == "chosen")
            if any(x.at_frame < lies.at_frame < x.end_frame for x in map(cut.place_of, cut.lines))
        ]
        yield Verdict("hits are clear of speech", counted(len(hits), "hit"), faults)


def _is_as_designed(cut: Cut) -> bool:
    """Whether the user has left the shape alone: its cues, the levels, and the stop's silence."""
    own = {cue.id for cue in cut.cues if cue.reason == "chosen"}
    stops = [cue.placed(cut.rate) for cue in cut.cues if cue.kind == "stop"]
    asked = [x.placed(cut.rate) for x in (*cut.lines, *cut.effects) if x.reason == "request"]
    return (
        cut.rules.sound["shape"] >= 1
        and cut.levels == Levels()
        and own >= {*cut.designed.values(), *(cue.id for cue in cut.cues if not cue.is_sound)}
        and not any(stop.overlaps(lies) for stop in stops for lies in asked)
    )
