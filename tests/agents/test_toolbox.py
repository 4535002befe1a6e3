import json

import pytest
from support.desks import shows_spoiler
from support.synthetic import moment_of

from beat_trailer.agents.toolbox.calling import OPERATIONS, call_tool, function_of, tools_of
from beat_trailer.agents.toolbox.desk import Desk
from beat_trailer.agents.toolbox.mandates import ForUser
from beat_trailer.messages import operations as ops
from beat_trailer.messages.base import Span
from beat_trailer.tools.editing.operations.apply import apply
from beat_trailer.tools.editing.terms import why_chosen

TOOLS = tools_of(OPERATIONS)
EVERYTHING = {"start_s": 0, "end_s": 9999}


@pytest.fixture
def desk(material, cut):
    return Desk(cut, material, ForUser(""))


def call(desk, name, /, **arguments):
    return call_tool(desk, TOOLS, name, arguments)


def test_each_operation_is_a_tool_under_its_own_name_with_a_schema_that_any_server_reads():
    for kind in OPERATIONS:
        function = function_of(kind)["function"]
        assert function["name"] == kind.model_fields["op"].default
        assert function["description"].startswith(kind.__doc__[:30])
        assert function["parameters"]["properties"].keys() == kind.model_fields.keys() - {"op"}
        assert "$ref" not in json.dumps(function)


def test_the_cut_is_read_with_every_id_and_the_numbers_that_the_user_sees(desk, cut):
    rows = call(desk, "read_cut").text.splitlines()
    assert all(any(row.startswith(f"{item.id} = ") for row in rows) for item in cut.items())
    assert any(row.startswith(f"{cut.clips[6].id} = clip 7, ") for row in rows)


def test_no_tool_shows_or_quotes_the_spoiler_zone(desk, material):
    looks = [
        call(desk, "view_film", film=EVERYTHING),
        call(desk, "view_cut"),
        call(desk, "search_shots", description="dragon"),
        call(desk, "search_lines"),
        call(desk, "read_film"),
    ]
    assert all(answer.images for answer in looks[:3])
    assert not any(shows_spoiler(image) for answer in looks for image in answer.images)
    assert "never turn back" in looks[3].text and "all along" not in looks[3].text
    late_s = moment_of(material, "volcano")
    assert call(desk, "view_film", film={"start_s": late_s, "end_s": 9999}).refused
    assert not call(desk, "search_shots", description="volcano").images

    desk.start = apply(desk.start, [ops.SetSpoilerShare(share=0)], material)
    assert shows_spoiler(call(desk, "view_film", film=EVERYTHING).images[0])


def test_what_the_user_keeps_out_is_not_shown_either(desk, material):
    at_s = moment_of(material, "soup bowl")
    assert call(desk, "search_shots", description="soup bowl").images
    desk.do(ops.KeepOut(film=Span(start_s=at_s - 15, end_s=at_s + 15)))
    assert "No shot" in call(desk, "search_shots", description="soup bowl").text


def test_a_line_is_found_by_rough_words_at_a_time_that_add_line_takes(desk):
    (row,) = call(desk, "search_lines", words="hold stil little").text.splitlines()
    assert not call(desk, "add_line", film_s=float(row.split()[1])).refused
    assert "Hold still, little one." in [line.text for line in desk.cut.lines]


def test_a_change_is_filled_and_shown_at_once_and_can_be_taken_back(desk, cut):
    clip = next(clip for clip in cut.clips[3:] if clip.reason == "chosen")
    answer = call(desk, "remove", id=clip.id)
    (new,) = [each for each in desk.cut.clips if each not in cut.clips]
    assert f"\n{new.id} = clip" in answer.text and len(answer.images) == 1
    assert not call(desk, "undo_steps").refused
    assert (desk.cut, desk.operations) == (cut, [])


def test_a_clip_and_a_shot_have_their_reasons(desk, cut, material):
    assert call(desk, "why", id=cut.clips[-2].id).text == why_chosen(cut, cut.clips[-2])
    assert "spoiler zone" in call(desk, "why", film_s=moment_of(material, "volcano")).text


@pytest.mark.parametrize(
    ("name", "arguments", "told"),
    [
        ("delete_file", {"path": "film.mp4"}, "no tool"),
        ("remove", {"id": "c999"}, "Nothing in the cut has the id"),
        ("remove", {"id": "c9", "font": "/x.ttf"}, "font"),
        ("remove", {"op": "lock", "id": "c9"}, "op"),
        ("trim", {"id": "c9", "by_s": -1}, "by_s"),
        ("view_cut", {"ids": ["t1"]}, "done to a clip"),
        ("keep_out", {"film": {"start_s": 0, "end_s": 1e308}}, "too large"),
        ("undo_steps", {}, "changed nothing"),
    ],
)
def test_a_bad_call_is_refused_with_its_cause(desk, name, arguments, told):
    answer = call(desk, name, **arguments)
    assert answer.refused and told in answer.text and not desk.steps
