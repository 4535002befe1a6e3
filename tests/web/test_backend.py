"""A run with a language model, in a real browser."""

import pytest
from playwright.sync_api import expect
from support.scripted import ToolChat, calling
from support.servers import mock_server

from beat_trailer import api
from beat_trailer.settings import load_settings
from beat_trailer.web.studio import Studio

KEY, CARD = "sk-not-a-real-key-0123456789", "Nothing stays lost forever"


@pytest.fixture
def turns():
    """What the model says next. With nothing left, it is content."""
    return []


@pytest.fixture
def studio(folder, settings, turns):
    with mock_server(chat=ToolChat(turns=lambda _: turns.pop(0) if turns else "Good.")) as server:
        home = settings.runs_dir.parent
        yield Studio([folder], load_settings(home=home, api_key=KEY, **server.settings))


def test_a_model_outlines_a_trailer_and_carries_out_a_note(page, errors, address, studio, turns):
    parts = [
        {"name": name, "seconds": 6, "passages": [{"start_s": at, "end_s": at + 35}], "card": card}
        for name, at, card in [("who", 0, ""), ("climax", 35, CARD)]
    ]
    turns += [calling("set_outline", parts=parts), "A journey."]
    page.goto(address)
    page.get_by_label("Film", exact=True).select_option(label="first_light.mp4")
    page.get_by_label("Music", exact=True).select_option(label="track.wav")
    page.get_by_label("Length in seconds").fill("15")
    page.get_by_label("Draft picture").check()
    page.get_by_role("button", name="Make trailer").click()
    expect(page.locator("#trailer[src]")).to_be_attached()
    cut = api.present(settings=studio.settings).cut
    assert [part.name for part in cut.outline.parts] == ["who", "climax"]
    assert [card.text for card in cut.taglines] == [CARD]
    page.get_by_role("tab", name="Story").click()
    expect(page.locator(".part h3")).to_contain_text(["Who", "The climax"])

    turns += [calling("set_card", id=cut.title.id, text="Aube"), "C'est fait."]
    page.get_by_label("Say what to change").fill("appelle plutôt ce film Aube")
    page.get_by_role("button", name="Send").click()
    expect(page.get_by_role("heading", level=1)).to_contain_text("Aube")
    expect(page.locator(".turn").last).to_contain_text("C'est fait.")
    assert api.present(settings=studio.settings).cut.title.text == "Aube"
    page.get_by_role("tab", name="Trace").click()
    expect(page.locator("#pane-trace")).to_contain_text("set_card")
    assert KEY not in page.content()
    assert errors == []
