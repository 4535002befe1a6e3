import pytest
from PIL import Image
from support.scripted import Script, images_of, make_models, notes, text_of

from beat_trailer.agents.line_picker import MAX_LINES, pick_lines
from beat_trailer.agents.tagline_rules import echoes, fault, tidy
from beat_trailer.agents.taglines import write_taglines

STILLS = [Image.new("RGB", (320, 136), (20 * n, 80, 80)) for n in range(9)]
LINES = ["This blade has a dark past. It has shed blood.", "Run, Mara!", "We had 40 days."]


@pytest.mark.parametrize(
    "text",
    [
        "One blade. One promise.",
        '"Mara cannot run forever."',
        "Only 40 days remain",
        "How far would you go?",
        "Nobody leaves Red Harbour",
        "This blade has a dark past",
    ],
)
def test_a_plain_phrase_or_the_films_own_words_may_stand(text):
    assert fault(tidy(text), LINES, "Red Harbour") is None


@pytest.mark.parametrize(
    ("text", "why"),
    [
        ("The Darkest Night of the Soul", "name or title"),
        ("Elara has one chance", "name or title"),
        ("The fall of Eldoria", "name or title"),
        ("Based on a true story", "claim"),
        ("The award-winning adventure", "claim"),
        ("Coming soon", "claim"),
        ("The year is 2049", "claim"),
        ("Red Harbour", "only the title"),
        ("One girl must cross the whole world to find him", "too long"),
        ("<b>Hope</b> wins", "not a plain phrase"),
        ("...", "not a plain phrase"),
    ],
)
def test_inventions_are_rejected(text, why):
    assert why in fault(tidy(text), LINES, "Red Harbour")


@pytest.mark.parametrize(
    ("text", "repeats"),
    [
        ("Nobody leaves the harbour", True),
        ("Then came the wolves and the giant", True),
        ("Deep in the forest", False),
        ("What would you give?", False),
    ],
)
def test_a_card_neither_repeats_a_line_nor_gives_away_a_payoff(text, repeats):
    assert echoes(text, ["Nobody leaves this town.", "I saw something.", "A giant."]) == repeats


def test_a_backend_sees_one_montage_and_its_inventions_are_left_out(cache):
    reply = {"taglines": ["Every blade remembers.", "Starring Jane Doe"], "style": "dread"}
    script = Script(write_taglines=[reply, reply | {"style": "neon"}])
    models, _ = make_models(cache, script)
    taglines = write_taglines(STILLS, LINES, "Red Harbour", models)
    assert (taglines.texts, taglines.style) == (["Every blade remembers"], "dread")
    assert "'Starring Jane Doe' is a claim" in taglines.how
    [turn] = script.asked[0][1]
    assert len(images_of(turn)) == 1
    assert LINES[0] in text_of(turn)
    assert write_taglines(STILLS, LINES, None, models).style == "modern"


def test_picked_lines_keep_the_models_order_without_repeats_or_strays(cache):
    models, _ = make_models(cache, Script(pick_lines=[{"lines": [3, 0, 3, 99, 1, 2]}]))
    with notes() as said:
        assert pick_lines(LINES, 2, models) == [2, 0]
    assert "not in the film" in said[0]


def test_a_long_script_is_thinned_and_numbers_still_find_their_lines(cache):
    texts = [f"Line {n}." for n in range(2000)]
    models, calls = make_models(cache, Script(pick_lines=[{"lines": [140]}]))
    [index] = pick_lines(texts, 3, models)
    assert f"\n140. {texts[index]}\n" in calls[0].prompt
    assert calls[0].prompt.count("Line ") <= MAX_LINES
