import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from PIL import Image

from beat_trailer.errors import InputError
from beat_trailer.messages.base import Rate
from beat_trailer.messages.cut import Act, Card, Cut
from beat_trailer.progress import listening
from beat_trailer.tools.delivery.cards.design import Design
from beat_trailer.tools.delivery.cards.draw import draw_card
from beat_trailer.tools.delivery.cards.fonts import check_cards, check_text, font_for
from beat_trailer.tools.delivery.cards.layout import card_file, fades_of
from beat_trailer.tools.delivery.cards.styles import CAPTION, CINZEL, EXO, NOTO_SANS, OSWALD, STYLES
from beat_trailer.tools.delivery.cards.typeset import fit, shape

WIDE, TALL = (640, 268), (270, 480)


def on(colour, design, size=WIDE):
    ground = Image.new("RGBA", size, colour)
    return Image.alpha_composite(ground, draw_card(design, size)).convert("L")


def lit_box(design, size=WIDE):
    """Left, top, right and bottom of the letters, in shares of the frame."""
    box = on("black", design, size).point(lambda level: 255 * (level > 50)).getbbox()
    return box and np.array(box) / (size * 2)


@pytest.mark.parametrize("style", STYLES)
def test_each_style_is_centred_and_shows_on_black_and_on_white(style):
    for role, text in (("title", "It"), ("tagline", "No way home"), ("slate", "Coming soon")):
        design = Design(text, role, style)
        left, top, right, bottom = lit_box(design)
        assert ((left + right) / 2, (top + bottom) / 2) == pytest.approx((0.5, 0.5), abs=0.05)
        assert np.max(on("black", design).resize((64, 36), Image.Resampling.BICUBIC)) > 28
        assert np.min(on("white", design)) < 140


@settings(max_examples=40)
@given(
    st.text("AWMgjiÉ  \n", min_size=1, max_size=120),
    st.sampled_from(list(STYLES)),
    st.sampled_from(["title", "tagline", "slate", "caption"]),
    st.sampled_from([WIDE, TALL]),
    st.booleans(),
    st.sampled_from([0.4, 1, 2.5]),
)
def test_any_text_stays_inside_the_central_ninety_percent(text, style, role, frame, under, size):
    design = Design("W" + text, role, style, under_title=under and role == "slate", size=size)
    box = lit_box(design, frame)
    assert box is None or (box.min() >= 0.05 and box.max() <= 0.95)


@pytest.mark.parametrize("style", STYLES)
def test_a_cards_case_outranks_its_styles(style):
    def drawn(text, case):
        return draw_card(Design(text, "title", style, case=case), WIDE).tobytes()

    assert drawn("Sintel", "upper") == drawn("SINTEL", "upper") != drawn("Sintel", "typed")
    assert drawn("Sintel", "lower") == drawn("sintel", "typed") != drawn("Sintel", "typed")
    own = "typed" if style in ("elegant", "playful") else "upper"
    assert drawn("Sintel", "style") == drawn("Sintel", own)


def test_small_letters_are_not_small_capitals():
    assert STYLES["epic"].lettering("title", "lower").face != CINZEL


@pytest.mark.parametrize("text", ["Sintel", "She crossed the whole world to find what she lost"])
@pytest.mark.parametrize("size", [0.5, 0.8, 1.25, 1.6])
def test_the_letters_grow_and_shrink_by_the_cards_size(text, size):
    def ink(size):
        return np.sum(on("black", Design(text, "tagline", "modern", size=size), (1280, 536)))

    assert np.sqrt(ink(size) / ink(1)) == pytest.approx(size, rel=0.07)


def test_a_card_that_cannot_grow_says_so():
    with listening((events := []).append):
        draw_card(Design("Incomprehensibilities", "title", "classic", size=2), WIDE)
    assert "no larger" in events[0].text


def test_only_a_card_that_lands_on_the_last_hit_cuts_in():
    acts = [Act(name="title", at_frame=120)]
    cut = Cut(film="", music="", rate=Rate(num=24), frames=240, clips=[], music_parts=[], acts=acts)

    def fades(role, at_frame):
        return fades_of(Card(at_frame=at_frame, frames=60, text="It", role=role), cut)

    assert fades("title", 120) == fades("tagline", 120) == (0, 10)
    assert fades("title", 90) == fades("slate", 120) == (10, 10)
    assert fades("tagline", 180) == (10, 12)


def test_glyphs_are_checked_in_the_cards_own_case():
    card = Card(at_frame=0, frames=1, text="\N{MICRO SIGN}", case="typed")
    check_cards([card], "modern", str(EXO.path))
    with pytest.raises(InputError, match="CAPITAL LETTER MU"):
        check_cards([card.model_copy(update={"case": "upper"})], "modern", str(EXO.path))


def test_a_long_line_breaks_evenly_and_a_short_one_does_not():
    font = font_for("", CAPTION, NOTO_SANS)
    text = "She crossed the whole world to find what she lost"
    first, second = fit(text, font, 40, 0, 1.3, (650, 400)).lines
    assert first.width == pytest.approx(second.width, rel=0.35)
    assert len(fit(text, font, 20, 0, 1.3, (650, 400)).lines) == 1
    assert len(fit("千と千尋の神隠し千と千尋の神隠し", font, 80, 0, 1.3, (450, 400)).lines) > 1


def test_a_slate_keeps_clear_of_the_longest_title_and_shows_the_logo(tmp_path):
    Image.new("RGB", (30, 10), (0, 255, 0)).save(tmp_path / "logo.png")
    title = Design("The Assassination of Jesse James by the Coward Robert Ford", "title", "epic")
    slate = Design("May\n2030", "slate", "epic", logo=str(tmp_path / "logo.png"), under_title=True)
    assert lit_box(title)[3] < lit_box(slate)[1] < lit_box(slate)[3] <= 0.95
    assert (np.array(draw_card(slate, WIDE)) == (0, 255, 0, 255)).all(-1).sum() > 500


@pytest.mark.parametrize(
    "text", ["Сталкер", "Κυνόδοντας", "千と千尋", "기생충", "وجدة", "ואלס", "शोले", "ฉลาด", "Bố già"]
)
def test_other_scripts_are_set_and_the_change_of_font_is_told(text):
    check_text([text], "classic")
    events = []
    with listening(events.append):
        left, _, right, _ = lit_box(Design(text, "title", "classic"))
    assert right - left > 0.08
    assert "because Cinzel lacks" in events[0].text


def test_right_to_left_text_runs_backwards_but_its_numbers_do_not():
    font = font_for("אב", CAPTION, NOTO_SANS)
    glyphs = [glyph for glyph, _, _ in shape("אב 12", font, 0, right_to_left=True).glyphs]
    assert glyphs == [font.get_nominal_glyph(ord(letter)) for letter in "12 בא"]


def test_missing_glyphs_are_named():
    with pytest.raises(InputError, match=r"U\+1F409 DRAGON"):
        check_text(["Fine", "Here be 🐉"], "modern")
    with pytest.raises(InputError, match=r"Cinzel.*lacks 'Я' \(U\+042F"):
        check_text(["Я"], "modern", CINZEL.path)
    with pytest.raises(InputError, match="too long"):
        check_text(["word " * 100], "modern")


def test_the_users_font_is_used_and_a_bad_file_is_refused(tmp_path, cache):
    ours, theirs = (Design("Sintel", "title", "modern", font) for font in (None, str(OSWALD.path)))
    assert lit_box(theirs)[0] > lit_box(ours)[0] + 0.02
    assert lit_box(Design("Я", "caption", "modern", str(CINZEL.path))) is not None
    (tmp_path / "bad").write_text("neither a font nor an image")
    with pytest.raises(InputError, match="cannot be read as a font"):
        check_text([], "modern", tmp_path / "bad")
    with pytest.raises(InputError, match="cannot be read as an image"):
        card_file(Design("", "slate", "modern", logo=str(tmp_path / "bad")), WIDE, cache)


def test_a_changed_logo_is_drawn_again(tmp_path, cache):
    design = Design("", "slate", "modern", logo=str(tmp_path / "logo.png"))
    for colour in ((255, 0, 0), (0, 0, 255)):
        Image.new("RGB", (9, 9 + colour[0] // 255), colour).save(design.logo)
        with Image.open(card_file(design, WIDE, cache)) as image:
            assert image.getpixel((320, 134)) == (*colour, 255)
