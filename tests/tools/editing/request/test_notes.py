"""Each line of `notes.txt` is a request and, after "=>", what it must be read as."""

import random
from contextlib import suppress
from pathlib import Path

import pytest
from support.directing import shorthand

from beat_trailer.errors import InputError
from beat_trailer.tools.editing.request.reader import plain_operations, read_request

ROWS = Path(__file__).with_name("notes.txt").read_text(encoding="utf-8").splitlines()
NOTES = [tuple(map(str.strip, row.split("=>"))) for row in ROWS if "=>" in row and row[0] != "#"]


@pytest.mark.parametrize(("note", "meant"), NOTES)
def test_a_note_is_read_as_meant(context, note, meant):
    reading = read_request(note, context)
    read = [shorthand(op, context.cut, context.material) for op in reading.operations]
    assert "; ".join(read) == meant
    assert reading.operations or reading.replies


def test_a_clause_that_is_not_understood_is_named_and_the_rest_is_done(context):
    reading = read_request("faster. defenestrate it", context)
    assert [op.op for op in reading.operations] == ["set_pace"]
    assert reading.unread == ["defenestrate it"]


def test_what_is_not_understood_gets_an_offer_on_its_topic(context):
    (reply,) = read_request("give the music some reverb and sparkle", context).replies
    assert "lower the music" in reply


@pytest.mark.parametrize("note", ["trim clip 99", "remove line 7", "lose the shot at 30:00"])
def test_naming_what_the_cut_lacks_is_an_error(context, note):
    with pytest.raises(InputError, match=r"The (cut has|trailer lasts)"):
        read_request(note, context)


def test_a_request_past_the_limit_is_refused(context):
    with pytest.raises(InputError, match="limit is 2,000"):
        read_request("faster " * 300, context)


def test_a_length_and_a_title_are_read_before_there_is_a_cut():
    read = plain_operations('a dark 45 second teaser, call it "Tide", and swap 2 and 3')
    assert {op.op for op in read} == {"set_length", "set_mood", "set_title"}


def test_jumbled_notes_are_read_or_refused_and_never_crash(context):
    words, chance = " ".join(note for note, _ in NOTES).split(), random.Random(0)
    ids = {None, *(item.id for item in context.cut.items())}
    for _ in range(3000):
        starts = (chance.randrange(len(words)) for _ in range(chance.randint(1, 4)))
        note = " ".join(word for at in starts for word in words[at : at + chance.randint(1, 6)])
        with suppress(InputError):
            plain_operations(note)
            operations = read_request(note, context).operations
            assert {getattr(op, "id", None) for op in operations} <= ids, note
