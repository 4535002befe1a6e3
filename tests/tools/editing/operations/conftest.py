import pytest
from support.invariants import check_change, check_cut
from support.synthetic import first_cut, revised, synthetic_material

from beat_trailer.messages.operations import SetSound
from beat_trailer.progress import listening


@pytest.fixture(scope="session")
def material(cache):
    """24 frames a second at 120 BPM, so a beat is 12 frames."""
    return synthetic_material(cache)


@pytest.fixture(scope="session")
def cut(material):
    """60 s, with four lines in sync, two cards on black and a title from 57 s. BEAT adds no
    cue or effect to it."""
    return first_cut(material, SetSound(of="all", amount="none"))


@pytest.fixture
def do(material):
    """Applies operations one by one, fills the gaps, and checks all that must always hold."""

    def do(cut, *operations):
        for op in operations:
            before, cut = cut, revised(material, cut, op)
            check_cut(material, cut)
            check_change(material, before, op, cut)
        return cut

    return do


@pytest.fixture
def notes():
    heard = []
    with listening(lambda event: event.kind == "note" and heard.append(event.text)):
        yield heard
