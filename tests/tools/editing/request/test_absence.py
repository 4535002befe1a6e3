"""Asking why a shot is not in the cut."""

import pytest

from beat_trailer.tools.editing.planning.why_not import why_not
from beat_trailer.tools.editing.request.reader import read_request


@pytest.mark.parametrize(
    ("question", "at_s"),
    [
        ("why not shot at 3:35?", 215),
        ("why not the shot at 0:35", 35),
        ("Why isn't the shot at 3:35 in the trailer?", 215),
        ("why didn't you use 3:35?", 215),
        ("why was the shot at 1:10 of the film left out?", 70),
    ],
)
def test_a_time_is_the_films_and_gets_its_shots_reason(context, question, at_s):
    shot = context.material.facts.shot_at(context.cut.rate.frame(at_s))
    reading = read_request(question, context)
    assert reading.replies == [why_not(context.material, context.cut, [shot])[0].text]
    assert reading.shots_s == [at_s] and not (reading.operations or reading.unread)


@pytest.mark.parametrize(
    ("question", "said"),
    [
        ("Why not shot 57?", "Shot 57 ("),
        ("how come shot 57 wasn't chosen", "Shot 57 ("),
        ("why is the desert shot missing?", "is in the cut, as clip 14."),
        ("why not this shot?", "Name the shot by its time"),
    ],
)
def test_a_shot_may_be_named_in_other_ways(context, question, said):
    reading = read_request(question, context)
    assert said in " ".join(reading.replies) and not reading.operations


@pytest.mark.parametrize(
    "note", ["why not drop clip 3?", "why not more dragon?", "why not 3:35 instead of clip 4?"]
)
def test_a_suggestion_is_still_an_order(context, note):
    assert read_request(note, context).operations
