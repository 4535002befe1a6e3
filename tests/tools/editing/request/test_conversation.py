"""Questions, and requests that lean on the one before."""

from dataclasses import replace

import pytest
from support.directing import shorthand
from support.synthetic import first_cut, revised

from beat_trailer.messages.conversation import Memory
from beat_trailer.tools.editing.memory import after_change, after_talk
from beat_trailer.tools.editing.request.reader import read_request


def after(context, request):
    reading = read_request(request, context)
    if not reading.operations:
        return replace(context, memory=after_talk(context.memory, reading))
    cut = revised(context.material, context.cut, *reading.operations)
    memory = after_change(context.memory, reading, context.cut, cut)
    return replace(context, cut=cut, previous=context.cut, memory=memory)


@pytest.fixture(scope="module")
def planned(context):
    return replace(context, cut=first_cut(context.material), memory=Memory())


@pytest.mark.parametrize(
    ("question", "said"),
    [
        ("Why is that shot at 0:45 there?", "clip 20 was BEAT's own choice"),
        ("What lines do I have?", 'line 2: "I am searching for someone."'),
        ("what other lines are there?", '"Hold still, little one."'),
        ("Is there a line about being alone?", "I have been alone all my life."),
        ("any shots of the desert?", 'clip 14 seems to show "desert"'),
        ("any shots of the volcano?", "it can miss things"),
        ("How long is the alley shot?", "clip 3: 5.0 s"),
        ("which clip is the longest?", "clip 3: 5.0 s"),
        ("how many shots are in the climax", "with 9 clips"),
        ("What comes right before the title?", "clip 25"),
        ("what do the cards say?", "Every legend has a beginning"),
        ("Anything locked?", "Nothing is locked."),
        ("What's the total running time?", "lasts 60 s"),
        ("walk me through the structure", "The escalation: 0:19.0 to 0:39.0"),
    ],
)
def test_a_question_is_answered_and_changes_nothing(context, question, said):
    reading = read_request(question, context)
    assert said.lower() in " ".join(reading.replies).lower()
    assert not (reading.operations or reading.unread or reading.go_to)


def test_no_answer_tells_of_the_spoiler_zone(context):
    for question in ("what other lines are there?", 'Does anyone say "It was you all along"?'):
        assert "all along" not in " ".join(read_request(question, context).replies)


@pytest.mark.parametrize(
    ("first", "then", "meant", "corrects"),
    [
        ("music down 6 dB", "a bit less", "set_level music -3", True),
        ("music down 6 dB", "too far, split the difference", "set_level music -3", True),
        ("music down 6 dB", "keep going", "set_level music -6", False),
        ("music down 6 dB", "wrong way", "set_level music 6", True),
        ("make it 30 seconds", "not that much", "set_length 45", True),
        ("less snow", "actually, none at all", "set_subject snow none", False),
        ("remove clip 9", "sorry, I meant 10", "remove 10", True),
        ("lock clip 9", "same for 12", "lock 12", False),
        ("lock clip 9", "ok, unlock it", "unlock 9", False),
        ("put card 1 in capitals", "no, the other one", "set_card card2 upper", True),
        ("what is clip 9?", "delete it", "remove 9", False),
        ("any shots of the desert?", "put the second one first", "insert <desert> start", False),
    ],
)
def test_a_follow_up_leans_on_the_last_request(planned, first, then, meant, corrects):
    context = after(planned, first)
    reading = read_request(then, context)
    cut = context.previous if reading.corrects_last else context.cut
    assert [shorthand(op, cut, context.material) for op in reading.operations] == [meant]
    assert reading.corrects_last == corrects


@pytest.mark.parametrize(
    ("request_", "go_to"),
    [("undo", "undo"), ("Put it back.", "base"), ("redo", "redo"), ("start over", "first")],
)
def test_going_back_names_a_version(planned, request_, go_to):
    assert read_request(request_, after(planned, "remove clip 9")).go_to == go_to


def test_a_removed_line_comes_back_by_its_words(planned):
    gone = planned.cut.lines[0]
    context = after(after(planned, "remove line 1"), "music down 2 dB")
    back = after(context, f'bring back the line "{gone.text}"')
    assert gone.text in [line.text for line in back.cut.lines]


def test_it_does_not_fall_on_an_older_topic_after_a_request_that_was_not_understood(planned):
    context = after(after(planned, "lock clip 9"), "frobnicate the third thing")
    assert not read_request("remove it", context).operations


def test_a_sound_that_beat_added_can_be_named_by_its_kind(planned):
    hit = [cue for cue in planned.cut.cues if cue.kind == "hit"][-1]
    (quieter,) = read_request("the boom is too loud", planned).operations
    (removal,) = read_request("remove the last boom", planned).operations
    assert (quieter.id, quieter.by_db, removal.op, removal.id) == (hit.id, -4, "remove", hit.id)


def test_the_outline_can_be_read(planned):
    replies = read_request("show me the outline", planned).replies
    assert len(replies) == len(planned.cut.outline.parts)
