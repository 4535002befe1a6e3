"""A large model's own tool calls, made on a cut of Sintel through a relay, still do what it meant.

The cut's lines are from Sintel (Blender Foundation, CC BY 3.0).
"""

import json
from pathlib import Path

import pytest
from support.desks import context_for
from support.scripted import ToolChat, calling, together

from beat_trailer.agents.analyzer import analyse
from beat_trailer.agents.parser import parse
from beat_trailer.messages.base import Span
from beat_trailer.messages.brief import Brief
from beat_trailer.messages.cut import Cut
from beat_trailer.messages.run import Job
from beat_trailer.tools.editing.services import open_material

pytestmark = pytest.mark.real

REPLAYS = Path(__file__).with_name("replays")
BEFORE = Cut.model_validate_json((REPLAYS / "cut.json").read_bytes())
EXCHANGES = json.loads((REPLAYS / "exchanges.json").read_bytes())


@pytest.fixture(scope="module")
def replay(media, cache, tmp_path_factory):
    brief = Brief(film=str(media / BEFORE.film), music=str(media / "music" / BEFORE.music))
    material = open_material(brief, analyse(brief, cache), cache)

    def replay(name):
        exchange = EXCHANGES[name]
        turns = [together(*(calling(tool, **x) for tool, x in turn)) for turn in exchange["turns"]]
        context = context_for(
            ToolChat(turns=[*turns, exchange["answer"]]), tmp_path_factory.mktemp(name)
        )
        parsed = parse(
            Job(brief=brief, cut=BEFORE, instruction=exchange["note"]), material, context
        )
        assert parsed.reading.replies == [exchange["answer"]]
        return parsed.cut

    return replay


def starts_s(cut):
    return [clip.source(cut.rate).start_s for clip in cut.clips]


def test_the_snow_fight_leaves_the_cave(replay):
    after = starts_s(replay("story"))
    cave = next(index for index, at_s in enumerate(after) if at_s > 472)
    assert min(after[cave:]) > 472 and sorted(after) == sorted(starts_s(BEFORE))


def test_a_note_in_french_changes_one_card(replay):
    after = replay("french")
    assert after.taglines[0].text == "Elle traversera le monde pour le retrouver"
    assert (after.taglines[1], after.lines) == (BEFORE.taglines[1], BEFORE.lines)


def test_the_trailer_opens_on_a_line_over_the_shot_that_was_described(replay):
    after = replay("opening")
    assert (after.lines[0].at_sample, after.lines[0].text) == (0, "This blade has a dark past.")
    assert 85 < starts_s(after)[0] < 88 and after.clips[2:] == BEFORE.clips[1:]


def test_the_abduction_is_held_back(replay):
    after, taken = replay("secret"), Span(start_s=315, end_s=339)
    assert not any(map(taken.overlaps, after.sources())) and after.rules.keep_out
    assert len({clip.id for clip in BEFORE.clips} - {clip.id for clip in after.clips}) == 4
