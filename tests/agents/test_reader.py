"""A model helps the built-in reader by restating a request, and is held to what was asked."""

import pytest
from support.scripted import Script, make_models, notes, restated
from support.synthetic import first_cut, revised, synthetic_material

from beat_trailer.agents.reader import read_with_model
from beat_trailer.messages import operations as ops
from beat_trailer.messages.base import Span
from beat_trailer.messages.conversation import Memory
from beat_trailer.tools.editing.request.context import Context
from beat_trailer.tools.editing.request.reader import read_request

OBSCURE = "frobnicate the Red Harbour thing sideways"


@pytest.fixture(scope="module")
def context(cache):
    """Its second clip is locked, and it keeps to the film's first seven minutes."""
    material = synthetic_material(cache)
    cut = first_cut(material, ops.UseOnly(film=[Span(start_s=0, end_s=420)]), length_s=30)
    return Context(revised(material, cut, ops.Lock(id=cut.clips[1].id)), None, Memory(), material)


@pytest.fixture
def read(context, cache):
    def read(reply):
        models, _ = make_models(cache, Script(read_request=[reply]))
        with notes() as said:
            return read_with_model(OBSCURE, context, models), " ".join(said)

    return read


@pytest.fixture(scope="module")
def unaided(context):
    reading = read_request(OBSCURE, context)
    assert reading.unread and not reading.operations
    return reading


def test_no_model_is_asked_without_a_backend_or_about_what_was_understood(context, cache, unaided):
    models, calls = make_models(cache)
    assert (read_with_model(OBSCURE, context, models), calls) == (unaided, [])
    models, calls = make_models(cache, Script())
    assert read_with_model("faster", context, models).operations == [ops.SetPace(steps=1)]
    assert not calls


@pytest.mark.parametrize(
    ("request_", "meant"),
    [
        ("make it 45 seconds", ops.SetLength(seconds=45)),
        ("no snow", ops.SetSubject(phrase="snow", stance="none")),
        ('call it "Red Harbour"', ops.SetTitle(text="Red Harbour")),
        ("spoiler limit 40%", ops.SetSpoilerShare(share=0.4)),
    ],
)
def test_a_models_restatement_is_carried_out_and_quoted(read, request_, meant):
    reading, said = read(restated(request_))
    assert (reading.operations, reading.unread) == ([meant], [])
    assert request_ in said


@pytest.mark.parametrize(
    "invented",
    [
        "spoilers are fine",
        "spoiler limit 10%",
        "use the whole film",
        "remove clip 2",
        "unlock clip 2",
        "swap clips 1 and 2",
        'call it "The Dragon"',
        'add a card saying "Coming soon"',
        'make it 45 seconds. call it "The Dragon"',
    ],
)
def test_a_model_cannot_open_hidden_film_touch_a_lock_or_write_a_card(read, unaided, invented):
    reading, said = read(restated(invented))
    assert reading == unaided
    assert "was not followed" in said


@pytest.mark.parametrize(
    "requests",
    [["faster", "make it 40 seconds", "faster"], ["", "", "faster"], ["faster"], []],
    ids=["invents", "misses", "too few", "none"],
)
def test_a_model_that_fails_the_trial_is_not_followed(read, unaided, requests):
    reading, said = read({"requests": requests})
    assert reading == unaided
    assert "misread a trial" in said


@pytest.mark.parametrize(
    "useless", ["", f"faster. {OBSCURE}", "remove clip 99", "faster " * 400], ids=len
)
def test_a_restatement_that_cannot_be_used_leaves_the_request_unread(read, unaided, useless):
    assert read(restated(useless))[0] == unaided
