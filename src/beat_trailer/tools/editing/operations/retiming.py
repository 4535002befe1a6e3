"""Operations that give the cut new beats: its length and its music. The clips keep their order."""

from collections.abc import Iterator
from contextlib import suppress
from dataclasses import replace
from math import inf

import numpy as np

from beat_trailer.errors import InputError
from beat_trailer.messages import operations as ops
from beat_trailer.messages.base import SAMPLE_RATE
from beat_trailer.messages.cut import Card, Clip, Cue, Cut, Gap, Line
from beat_trailer.progress import note
from beat_trailer.tools.editing.grid import edges_of, jitter, with_music
from beat_trailer.tools.editing.items import with_rules
from beat_trailer.tools.editing.length import check_length, suited_lines, suited_taglines
from beat_trailer.tools.editing.material import Material
from beat_trailer.tools.editing.music.edit import edit_music
from beat_trailer.tools.editing.music.passages import edit_of, with_passage
from beat_trailer.tools.editing.operations import entries as gives
from beat_trailer.tools.editing.operations.entries import SHORTEST_TITLE_S, Entry, Give, Tie
from beat_trailer.tools.editing.operations.footage import talks
from beat_trailer.tools.editing.operations.needs import clip_ranks, exchanges, words_by_need
from beat_trailer.tools.editing.operations.places import closing_cards, frames_of, opening_cards
from beat_trailer.tools.editing.operations.row import Row
from beat_trailer.tools.editing.operations.slots import Filler
from beat_trailer.tools.editing.operations.words import NoRoom, Words, words_at
from beat_trailer.tools.editing.planning.key_clips import key_clips, with_parts_moved

SAME_LENGTH = 0.03
"""A trailer that grows by less than this share is stretched, and takes no new clips if it can."""
NEAR_TITLE_S = 6.0
"""A cue this near the last hit keeps its distance from it."""
BRISK_S = 1.0
"""A cut-down shortens only the clips that last longer than this."""
KEY_CLIP_DROPS = (40.0, 25.0, 20.0, 9.0, 8.0)
"""What it costs a cut-down to lose each of the story's key clips. The clip that a card leads into
costs the last of these, and any other about 2."""

RETIMED = Give(move=0, drift=0.15, resize=0, stretch=2, grow=0.1, scrap=4, drop=14)
AS_IT_WAS = RETIMED._replace(stretch=10, drop=30)


def set_length(cut: Cut, op: ops.SetLength, material: Material) -> Cut:
    """A longer trailer also waits for the further lines and taglines that suit it."""
    check_length(op.seconds)
    if (frames := cut.rate.frame(op.seconds)) == cut.frames:
        return cut
    if op.during and not cut.mostly_gaps:
        within = frames_of(cut, op.during)
        if cut.frames - frames >= len(within):
            raise InputError("That range is shorter than the time that it should lose.")
        return _on_new_music(cut, frames, material, within)
    lines, cards = cut.word_gaps.lines, cut.word_gaps.cards
    if cut.rules.dialogue:
        lines = max(lines + suited_lines(op.seconds) - suited_lines(cut.length_s), 0)
    if cut.rules.taglines:
        cards = max(cards + suited_taglines(op.seconds) - suited_taglines(cut.length_s), 0)
    waiting = cut.word_gaps.model_copy(update={"lines": lines, "cards": cards})
    return _on_new_music(cut.model_copy(update={"word_gaps": waiting}), frames, material)


def set_music_range(cut: Cut, op: ops.SetMusicRange, material: Material) -> Cut:
    return _on_new_music(with_rules(cut, music_range=op.track), cut.frames, material)


def replace_music(cut: Cut, op: ops.ReplaceMusic, material: Material) -> Cut:
    """The range is taken to the nearest bar lines. Clips change only where the beats do."""
    music, rate, frames = material.facts.music, cut.rate, frames_of(cut, op.during)
    hit_s = rate.seconds(cut.hit_frame)
    played = edit_of(music, cut.music_parts, hit_s).beats
    downbeats = [round(beat.at_s * SAMPLE_RATE) for beat in played[1:] if not beat.in_bar]
    first = min([0, *downbeats], key=lambda at: abs(at - rate.sample(frames.start)))
    ends = [at for at in (*downbeats, rate.sample(cut.hit_frame)) if at > first]
    end = min(ends, key=lambda at: abs(at - rate.sample(frames.stop)))
    parts = with_passage(music, cut.music_parts, first, end, op.source, cut.rules.music_range)
    target = with_music(cut, edit_of(music, parts, hit_s), material)
    if {act.at_frame for act in cut.acts} <= set(edges_of(target.steps)):
        target = target.model_copy(update={"acts": cut.acts})
    if edges_of(target.steps) != edges_of(cut.steps):
        target = target.model_copy(update={"cues": list(_moved_cues(cut, target))})
    return Row(cut, material).settle(target)


def _on_new_music(cut: Cut, frames: int, material: Material, within: range | None = None) -> Cut:
    """Words are given up, the least needed first, until the rest fits.

    A cut-down takes in new footage only if it cannot keep its best exchange without.
    """
    length_s = cut.rate.sample(frames) / SAMPLE_RATE
    edit = edit_music(material.facts.music, length_s, cut.rules.music_range)
    target = with_music(cut.model_copy(update={"frames": frames}), edit, material)
    target = target.model_copy(update={"cues": list(_moved_cues(cut, target))})
    groups, cut_down = words_by_need(cut, target), frames < cut.frames
    keys = [clip.id for clip in key_clips(material, cut)] if cut_down else []
    counts = range(len(groups), -1, -1)
    attempts = [(count, True) for count in counts if cut_down and (count or not groups)]
    for count, own_footage in [*attempts, *((count, False) for count in counts)]:
        kept = [words for group in groups[:count] for words in group]
        with suppress(NoRoom):
            row = _retimed(cut, target, kept, keys, own_footage, material)
            if within:
                _spare_the_rest(row, within, target.hit_frame - cut.hit_frame)
            settled = row.settle(target)
            if cut_down and not own_footage and not cut.gaps:
                note("The cut's own footage does not fit the new beats, so a little more is shown.")
            return with_parts_moved(cut, settled) if cut_down else settled
    raise NoRoom(
        f"What is locked or comes after the title does not fit in {target.length_s:g} s; "
        "unlock or remove some of it."
    )


def _retimed(
    cut: Cut, target: Cut, kept: list[Words], keys: list[str], own_footage: bool, material: Material
) -> Row:
    """The row of `cut`, with each entry wanting its own share of the way through `target`."""
    row, ratio = Row(cut, material), target.hit_frame / cut.hit_frame
    _keep_only(row, kept)
    _tie_every_line(row)
    row.by_stress = material.preset.weights.off_downbeat
    row.reserved = {card.id for card in closing_cards(cut)}
    row.floating = [_floated(words, cut, target) for words in row.floating]
    if own_footage:
        row.new_clips = None
    elif ratio > 1 + SAME_LENGTH:
        row.new_clips = Filler(price=0.1, longest_s=target.length_s, scrap=4)
    else:
        row.new_clips = Filler(price=200 if target.frames < cut.frames else 20, longest_s=12)

    if all(each.end_frame < cut.frames for each in (*cut.clips, *cut.cards, *cut.gaps)):
        row.may_end_early = True
    elif own_footage:
        row.may_end_early = False
    ending, ranks = row.ending, clip_ranks(cut)
    announced = {card.end_frame for card in kept if isinstance(card, Card)}
    for index, entry in enumerate(row.entries):
        item = entry.item
        if index >= ending:
            row.entries[index] = _closing_entry(entry, cut, target)
            continue
        entry = replace(entry, at_frame=round(_moved(entry.at_frame, cut, target)))
        if isinstance(item, Clip):
            entry = _clip_entry(entry, item, cut, target, ranks[item.id], own_footage)
            if item.id in keys:
                entry = _key_entry(entry, KEY_CLIP_DROPS[keys.index(item.id)])
            elif keys and item.at_frame in announced:
                entry = _key_entry(entry, KEY_CLIP_DROPS[-1])
        elif isinstance(item, Gap):
            entry = replace(entry, give=gives.GAP._replace(drop=inf) if entry.ties else gives.GAP)
        else:
            give = RETIMED._replace(scrap=0, drop=inf if isinstance(item, Card) else RETIMED.drop)
            entry = replace(entry, give=give)
        row.entries[index] = entry
    _keep_exchanges_close(row)
    return row


def _spare_the_rest(row: Row, within: range, growth: int) -> None:
    """What lies outside these frames keeps its length and its neighbours."""
    for index, entry in enumerate(row.entries[: row.ending]):
        item = entry.item
        moved = round(np.interp(item.at_frame, [within.start, within.stop], [0, growth]))
        row.update(index, at_frame=item.at_frame + moved)
        if item.at_frame + item.frames // 2 not in within:
            give = AS_IT_WAS._replace(resize=10, drop=inf)
            row.update(index, frames=item.frames, give=give, joins_next=True)
    if growth > 0:
        row.new_clips = Filler(price=0.1, longest_s=row.cut.rate.seconds(growth) + 2, scrap=4)


def _keep_only(row: Row, kept: list[Words]) -> None:
    """Other words go unless a lock holds them, and with a line goes the mouth that spoke it."""
    cut = row.cut
    locked, key_images = [c for c in cut.clips if c.locked], [*cut.clips[:1], *cut.clips[-1:]]
    lines = [x for x in cut.lines if not any(cut.in_sync(clip, x) for clip in locked)]
    words: list[Words] = [*lines, *opening_cards(cut)]
    gone = [each for each in words if each not in kept and not each.locked]
    mute = [
        clip
        for clip in cut.clips
        if clip not in key_images
        and talks(row.material.facts, clip)
        and (spoken := [line for line in cut.lines if cut.in_sync(clip, line)])
        and all(line in gone for line in spoken)
    ]
    row.discard([*gone, *mute])


def _tie_every_line(row: Row) -> None:
    """A voice-over goes with the picture that it starts on."""
    for line in [each for each in row.floating if isinstance(each, Line)]:
        index = row.index_at(line.placed(row.cut.rate).at_frame)
        if (entry := row.entries[index]).is_picture:
            row.floating.remove(line)
            row.update(index, ties=(*entry.ties, Tie(line, in_sync=False)), talks=False)


def _keep_exchanges_close(row: Row) -> None:
    """What lies between a question and its answer keeps its length, and nothing comes between."""
    tied = {tie.line.id: n for n, entry in enumerate(row.entries) for tie in entry.ties}
    for exchange in exchanges(row.cut):
        places = [tied[line.id] for line in exchange if line.id in tied]
        for index in range(min(places, default=0), max(places, default=0)):
            entry = row.entries[index]
            give = AS_IT_WAS._replace(drop=max(entry.give.drop, AS_IT_WAS.drop))
            row.update(index, joins_next=True, frames=entry.item.frames, give=give)


def _clip_entry(
    entry: Entry, clip: Clip, cut: Cut, target: Cut, rank: float, own_footage: bool
) -> Entry:
    """In a cut-down, long clips shorten and the weakest go, all the way through the trailer."""
    rate, is_last = cut.rate, clip == cut.clips[-1]
    give, frames = RETIMED, clip.frames
    if target.frames < cut.frames:
        shortened = round(clip.frames * (target.frames / cut.frames) ** 0.6)
        frames = max(shortened, min(clip.frames, rate.frame(BRISK_S)))
        length_s = rate.seconds(frames)
        drop = (1.5 + rank) * length_s**0.5 if length_s >= gives.SCRAP_S else 0
        give = give._replace(drop=drop + (6 if clip.reason == "request" else 0))
    if clip.locked or is_last:
        give, frames = AS_IT_WAS, clip.frames
    if clip.locked or is_last or clip == cut.clips[0] or entry.ties:
        give = give._replace(drop=inf)
    # A clip under the title must last out the music's decay, however long that now is.
    if own_footage and clip.end_frame <= cut.hit_frame:
        entry = replace(entry, most=clip.frames + jitter(rate))
    anchored = clip.locked or entry.ties
    return replace(entry, frames=frames, give=give, keeps="start" if anchored else "middle")


def _key_entry(entry: Entry, drop: float) -> Entry:
    """A clip that the story turns on stays, and is the last to be hurried."""
    give = entry.give
    return replace(
        entry, give=give._replace(drop=max(give.drop, drop), stretch=max(give.stretch, 4))
    )


def _closing_entry(entry: Entry, cut: Cut, target: Cut) -> Entry:
    """The title and what follows keep their distance from the last hit, and share its decay."""
    item = entry.item
    first, end = (round(_closing_frame(at, cut, target)) for at in (item.at_frame, item.end_frame))
    frames = max(end - first, 1)
    if not isinstance(item, Card):
        return replace(entry, at_frame=first, frames=frames, give=gives.GAP, most=frames)
    give = gives.CARD if item.role == "tagline" else gives.TITLE
    least = entry.least if item.role == "tagline" else min(entry.least, frames)
    return Entry(item, first, frames, give._replace(resize=0), least)


def _floated(words: Words, cut: Cut, target: Cut) -> Words:
    """Words that no entry carries, at their new time."""
    lies = cut.place_of(words)
    if isinstance(words, Card) and words in closing_cards(cut):
        first, end = (
            round(_closing_frame(x, cut, target)) for x in (lies.at_frame, lies.end_frame)
        )
        return words.model_copy(update={"at_frame": first, "frames": max(end - first, 1)})
    return words_at(words, _nearest_beat(target, _moved(lies.at_frame, cut, target)), cut.rate)


def _moved(frame: int, cut: Cut, target: Cut) -> float:
    """The frame of `target` that is as far on the way to the last hit, or from it to the end."""
    return float(
        np.interp(frame, [0, cut.hit_frame, cut.frames], [0, target.hit_frame, target.frames])
    )


def _closing_frame(frame: int, cut: Cut, target: Cut) -> float:
    """As `_moved`, for a frame from the title on. The title keeps its distance from the last hit
    if it can, and the cards after it keep their lengths."""
    if not (closing := closing_cards(cut)):
        return _moved(frame, cut, target)
    first = closing[0].at_frame
    rest = next((card.at_frame for card in closing if card.role == "tagline"), cut.frames)
    new_rest = target.frames - (cut.frames - rest)
    new_first = max(target.hit_frame + first - cut.hit_frame, target.hit_frame / 2)
    if rest < cut.frames:
        new_first = min(new_first, new_rest - min(rest - first, cut.rate.frame(SHORTEST_TITLE_S)))
    if new_first <= 0:
        raise NoRoom
    new_first = min(new_first, new_rest - 1)
    return float(np.interp(frame, [first, rest, cut.frames], [new_first, new_rest, target.frames]))


def _nearest_beat(cut: Cut, frame: float) -> int:
    return min(edges_of(cut.steps), key=lambda edge: abs(edge - frame))


def _moved_cues(cut: Cut, target: Cut) -> Iterator[Cue]:
    """A stop keeps its length, and any other cue its share of the trailer."""
    rate, edges = cut.rate, edges_of(target.steps)

    def moved(frame: int) -> int:
        if frame > cut.hit_frame:
            return round(_moved(frame, cut, target))
        if rate.seconds(cut.hit_frame - frame) < min(NEAR_TITLE_S, target.length_s / 3):
            return _nearest_beat(target, frame + target.hit_frame - cut.hit_frame)
        return _nearest_beat(target, _moved(frame, cut, target))

    for cue in cut.cues:
        lies = cue.placed(rate)
        end = max(moved(lies.end_frame), edges[1])
        first = max(end - lies.frames, 0) if cue.kind == "stop" else moved(lies.at_frame)
        if first >= end:
            first = max(edge for edge in edges if edge < end)
        place = {"at_sample": rate.sample(first), "samples": rate.sample(end) - rate.sample(first)}
        yield cue.model_copy(update=place)
