"""Where cues lie: their frames, and the moments that they follow."""

from beat_trailer.messages.cut import Card, Clip, Cue, CueKind, Cut
from beat_trailer.tools.editing.grid import edges_of


def cue_on(cut: Cut, kind: CueKind, first: int, end: int, on: str, gain_db: float = 0.0) -> Cue:
    """A cue on these frames, or on as many of them as the trailer has."""
    first = min(max(first, 0), cut.frames - 1)
    at_sample, end = cut.rate.sample(first), min(max(end, first + 1), cut.frames)
    samples = cut.rate.sample(end) - at_sample
    return Cue(kind=kind, at_sample=at_sample, samples=samples, on=on, gain_db=gain_db)


def placed_as(cue: Cue, other: Cue) -> Cue:
    return cue.model_copy(update=other.model_dump(include={"at_sample", "samples", "on"}))


def moment_of(cut: Cut, on: str) -> int | None:
    """The frame at which the act with this name, or else the item with this id, begins."""
    acts = (act.at_frame for act in cut.acts if act.name == on)
    items = (cut.place_of(item).at_frame for item in cut.items() if on and item.id == on)
    return next(acts, next(items, None))


def begun_at(cut: Cut, frame: int) -> str:
    """What a cue at this frame should follow: the title, or the card or clip that begins there."""
    shown: list[Card | Clip] = [*cut.cards, *cut.clips]
    found = next((item.id for item in shown if item.at_frame == frame), "")
    return "title" if frame == cut.hit_frame else found


def nearest_beat(cut: Cut, frame: int) -> int:
    """After the last hit there are no beats, and the frame is taken as it is."""
    if frame > cut.hit_frame:
        return frame
    return min(edges_of(cut.steps), key=lambda edge: abs(edge - frame))


def before_any_stop(cut: Cut, frame: int, otherwise: int | None = None) -> int:
    """Where a swell into this frame ends: at the start of a stop that leads to it, if one does."""
    stops = (cue.placed(cut.rate) for cue in cut.cues if cue.kind == "stop")
    starts = (x.at_frame for x in stops if x.at_frame and x.end_frame == frame)
    return min(starts, default=frame if otherwise is None else otherwise)


def accent_frame(cut: Cut, cue: Cue) -> int:
    """The moment that a cue is for: where a hit begins, and where any other ends."""
    lies = cue.placed(cut.rate)
    return lies.at_frame if cue.kind == "hit" else lies.end_frame
