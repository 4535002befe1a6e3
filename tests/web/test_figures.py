from beat_trailer.messages.cut import Card
from beat_trailer.messages.node_runs import node_runs
from beat_trailer.messages.run import TraceEvent
from beat_trailer.web.figures import Caption, captions, fields


def test_a_cards_text_runs_on_to_the_next_and_a_slate_joins_its_title(made):
    cards = [
        Card(at_frame=10, frames=20, text="One"),
        Card(at_frame=100, frames=50, text="Title", role="title"),
        Card(at_frame=120, frames=30, text="Soon", role="slate", locked=True),
        Card(at_frame=150, frames=30, text="After"),
    ]
    cut = made.cut.model_copy(update={"cards": cards, "frames": 180})
    assert captions(cut)["cards"] == [
        Caption(10, 20, 90, "One", False),
        Caption(100, 50, 50, "Title · Soon", True),
        Caption(150, 30, 30, "After", False),
    ]


def test_the_parsers_message_is_split_as_operations_or_as_release_one_wrote_it():
    operations = '{"op": "lock", "id": "c1"} {"op": "set_title", "text": "} {"}'
    assert fields(operations) == [("lock", '{"id": "c1"}'), ("set_title", '{"text": "} {"}')]
    assert fields('{"length_s":26.004,"title":"A"}') == [("length_s", "26.0"), ("title", '"A"')]
    assert fields("no operation") == []


def test_a_stage_that_repeats_is_summed_within_its_node_only():
    looking = TraceEvent(kind="stage", node="analyzer", text="Looking", seconds=1)
    end = TraceEvent(kind="node", node="analyzer", text="27 shots")
    found = node_runs([looking, looking, end, looking])
    assert [([e.seconds for e in each.inside], each.end) for each in found] == [
        ([2], end),
        ([1], None),
    ]
