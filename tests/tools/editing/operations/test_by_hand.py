"""What a drag or a pin in the studio relies on."""

import pytest
from support.invariants import synced
from support.synthetic import first_cut

from beat_trailer.messages import operations as ops
from beat_trailer.messages.base import Span
from beat_trailer.tools.editing.items import find
from beat_trailer.tools.editing.operations.picture import slip_room

BEAT = 12
EDGES = pytest.mark.parametrize(
    ("kind", "edge", "moved"),
    [
        (ops.Trim, "start", (BEAT, 0)),
        (ops.Trim, "end", (0, -BEAT)),
        (ops.Hold, "start", (-BEAT, 0)),
        (ops.Hold, "end", (0, BEAT)),
    ],
)


def edges_moved(before, after, id_):
    was, now = (cut.place_of(find(cut, id_)) for cut in (before, after))
    return now.at_frame - was.at_frame, now.end_frame - was.end_frame


@EDGES
def test_only_the_named_edge_of_a_clip_moves(material, cut, do, kind, edge, moved):
    roomy = [
        clip
        for clip in cut.clips[1:-1]
        if clip.frames >= 3 * BEAT and clip.id not in dict(synced(cut))
        for room in [slip_room(cut, clip, material)]
        if room.start + BEAT <= clip.source_frame and clip.source_end + BEAT <= room.stop
    ]
    assert len(roomy) >= 3
    for clip in roomy[:3]:
        after = do(cut, kind(id=clip.id, by_s=0.5, edge=edge))
        assert edges_moved(cut, after, clip.id) == moved
        assert find(after, clip.id).source_frame - clip.source_frame == moved[0]


@pytest.fixture(scope="module")
def laid_over(material):
    return first_cut(
        material,
        ops.NoDialogue(),
        ops.SetSound(of="all", amount="none"),
        ops.StopMusic(during=Span(start_s=10, end_s=12)),
        cards_over_picture=True,
    )


@EDGES
def test_only_the_named_edge_of_a_card_or_a_stop_moves(laid_over, do, kind, edge, moved):
    for item in (laid_over.taglines[0], laid_over.cues[0]):
        after = do(laid_over, kind(id=item.id, by_s=0.5, edge=edge))
        assert edges_moved(laid_over, after, item.id) == moved


def test_a_pinned_clip_stays_in_sync_with_its_line_in_a_shorter_trailer(cut, do):
    for clip, line in sorted(synced(cut)):
        short = do(cut, ops.Lock(id=clip), ops.SetLength(seconds=15))
        assert short.in_sync(find(short, clip), find(short, line))


@pytest.mark.parametrize(("kind", "edge", "index"), [("hit", "end", 1), ("swell", "start", 0)])
def test_the_named_edge_of_a_sound_lands_on_a_beat(cut, do, kind, edge, index):
    cut = do(cut, ops.AddCue(kind=kind, to=ops.Place(where="at", at_s=30), seconds=1.75))
    after = do(cut, ops.Hold(id=cut.cues[0].id, by_s=0.25, edge=edge))
    lies = after.place_of(after.cues[0])
    assert (lies.frames, (lies.at_frame, lies.end_frame)[index] % BEAT) == (4 * BEAT, 0)
