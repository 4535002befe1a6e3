"""Keeping each cue with what it is on, through a change to the cut."""

from beat_trailer.messages.cut import Cue, Cut
from beat_trailer.tools.analysis.music.analysis import MusicAnalysis
from beat_trailer.tools.editing.items import changed
from beat_trailer.tools.editing.sound.design import (
    TITLE_SWELL,
    cue_for,
    is_own,
    with_design,
    withdrawn,
)
from beat_trailer.tools.editing.sound.places import (
    accent_frame,
    cue_on,
    moment_of,
    nearest_beat,
    placed_as,
)


def with_cues_following(before: Cut, cut: Cut, music: MusicAnalysis, new_edit: bool) -> Cut:
    """`cut` with each cue as far moved as its act, line, card or clip has since `before`.

    A cue goes when its line or card does, and the swell into the title keeps out of the stop. With
    `new_edit`, the music has been edited afresh: then locked cues move too, and BEAT's own are made
    to suit it.
    """
    was = {cue.id: cue for cue in before.cues}
    purposes = {id_: purpose for purpose, id_ in cut.designed.items()}
    words = {each.id for each in before.words}
    for cue in cut.cues:
        old = was.get(cue.id)
        if old is None or (not new_edit and (cue.locked or cue != old)):
            continue
        then, now = moment_of(before, cue.on), moment_of(cut, cue.on)
        own = is_own(cue) and cue.id in purposes
        if then is None or now is None:
            if (own or cue.on in words) and then is not None and not cue.locked:
                cut = withdrawn(cut, cue)
            elif new_edit and cue.is_sound:
                by = accent_frame(cut, cue) - accent_frame(before, old)
                cut = _with(cut, cue, _shifted(cut, old, by))
        elif now != then or new_edit or (own and purposes[cue.id] == TITLE_SWELL):
            afresh = cue_for(cut, purposes[cue.id], cue.on) if own else None
            cut = _with(cut, cue, afresh or _shifted(cut, old, now - then))
    return with_design(cut, music) if new_edit and cut.designed else cut


def _with(cut: Cut, cue: Cue, place: Cue) -> Cut:
    return changed(cut, placed_as(cue, place))


def _shifted(cut: Cut, cue: Cue, by: int) -> Cue:
    """A sound keeps its length, and a change to the music stays on beats. A rise from the very
    start still begins there."""
    lies = cue.placed(cut.rate)
    first, end = lies.at_frame + by, lies.end_frame + by
    if cue.kind == "rise" and not lies.at_frame:
        first = 0
    if not cue.is_sound and nearest_beat(cut, first) < nearest_beat(cut, end):
        first, end = nearest_beat(cut, first), nearest_beat(cut, end)
    return cue_on(cut, cue.kind, first, end, cue.on)
