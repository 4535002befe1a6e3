from beat_trailer.messages.node_runs import node_runs
from beat_trailer.messages.run import TraceEvent
from beat_trailer.web.figures import fields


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
