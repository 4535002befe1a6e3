"""Random operations of every kind. `support.invariants` says what must hold of each."""

from collections import Counter
from contextlib import suppress
from random import Random
from typing import get_args

import pytest
from support.invariants import black, check_answer, check_change, check_cut
from support.random_operations import hand_edited, random_operation
from support.synthetic import TITLE, filled, first_cut, revised, synthetic_material

from beat_trailer.errors import InputError
from beat_trailer.messages import operations as ops
from beat_trailer.messages.brief import Brief
from beat_trailer.store.cut_file import read_cut, write_cut
from beat_trailer.tools.editing.first_cut import blank_cut
from beat_trailer.tools.editing.grid import edges_of
from beat_trailer.tools.editing.hand_edits import adopted
from beat_trailer.tools.editing.operations.apply import apply

KINDS = get_args(ops.AnyOperation)
FILMS = [("24", "steady"), ("30000/1001", "drifting"), ("50", "steady"), ("25", "drifting")]
ENDINGS = {
    "on black": {},
    "over the picture": {"cards_over_picture": True},
    "no title": {"title": ""},
    "with a slate": {"slate": "In May"},
}


@pytest.mark.parametrize("ending", ENDINGS)
@pytest.mark.parametrize(("rate", "track"), FILMS)
def test_every_kind_of_operation_keeps_the_rules(cache, tmp_path, rate, track, ending):
    random, material = Random(f"{rate} {ending}"), synthetic_material(cache, rate, track)
    cut = first_cut(material, length_s=random.choice([30, 45]), **ENDINGS[ending])
    if random.random() < 0.4:
        cut = adopted(hand_edited(random, cut), cut, material)
    outcomes = Counter()
    for kind in random.sample([*KINDS, *[None] * 14], len(KINDS) + 14):
        op, stored = random_operation(random, cut, material, kind), cut.model_dump_json()
        before = cut
        try:
            cut = revised(material, before, op)
        except InputError:
            outcomes["refused"] += 1
        else:
            check_cut(material, cut)
            check_change(material, before, op, cut)
            write_cut(cut, tmp_path / "cut.json")
            assert read_cut(tmp_path / "cut.json").model_dump() == cut.model_dump()
            outcomes["done"] += 1
        assert before.model_dump_json() == stored
    assert outcomes["done"] > 1.5 * outcomes["refused"]


@pytest.mark.parametrize("start", ["blank", "filled"])
@pytest.mark.parametrize("seed", range(16))
def test_several_operations_can_share_one_filling(cache, seed, start):
    random = Random(seed)
    material = synthetic_material(cache, *random.choice(FILMS))
    cut = before = full = first_cut(material, length_s=30)
    if start == "blank":
        cut = before = blank_cut(material, Brief(film=full.film, music=full.music), 30, TITLE, [])
    done = []
    for _ in range(5):
        op = random_operation(random, cut if cut.clips else full, material)
        with suppress(InputError):
            cut = apply(cut, [op], material)
            done.append(op.op)
    cut = filled(material, cut)
    check_cut(material, cut)
    check_answer(before, cut)
    assert {clip.at_frame for clip in cut.clips} <= set(edges_of(cut.steps))
    assert "add_black" in done or not black(cut)[: cut.hit_frame].any()


@pytest.mark.parametrize("ending", ENDINGS)
def test_everyday_operations_are_never_refused(cache, ending):
    material = synthetic_material(cache, "30000/1001", "drifting")
    cut, random = first_cut(material, length_s=45, **ENDINGS[ending]), Random(ending)
    middle = cut.clips[1:-1]
    for clip in random.sample(middle, 6):
        other = random.choice([each for each in middle if each != clip])
        beside = ops.Place(where=random.choice(["before", "after"]), id=other.id)
        for op in (
            ops.Move(id=clip.id, to=beside),
            ops.Move(id=clip.id, to=ops.Place(where=random.choice(["start", "end"]))),
            ops.Swap(id=clip.id, other=other.id),
            ops.Move(id=random.choice(cut.lines).id, to=beside),
            ops.Move(id=random.choice(cut.taglines).id, to=beside),
            ops.Insert(film_s=random.uniform(20, 400), to=beside),
            ops.AddCard(text="This winter", to=beside),
        ):
            check_cut(material, revised(material, cut, op))
