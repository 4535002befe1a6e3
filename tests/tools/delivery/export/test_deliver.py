from pathlib import Path

import av
import numpy as np
import pytest
from PIL import Image
from support.cuts import decoded, sample_cut

from beat_trailer.errors import InputError
from beat_trailer.messages.cut import Line
from beat_trailer.messages.render import DELIVERABLES, RenderOptions
from beat_trailer.tools.delivery.cards.captions import burnt_in, cues_of
from beat_trailer.tools.delivery.cards.layout import caption_file, card_file, design_of
from beat_trailer.tools.delivery.export.deliver import export_cut
from beat_trailer.tools.delivery.render.meter import measure
from beat_trailer.tools.media.probe import probe_film, probe_sound
from beat_trailer.tools.media.sound import read_sound


@pytest.fixture(scope="module")
def cut(tmp_path_factory):
    return sample_cut(tmp_path_factory.mktemp("media"))


@pytest.fixture
def export(cut, cache, tmp_path):
    def run(kind, cut=cut, **options):
        output = tmp_path / f"trailer{DELIVERABLES[kind].suffix}"
        return export_cut(cut, kind, output, cache, RenderOptions(**options))

    return run


def heard(path):
    return read_sound(probe_sound(path))


def test_stems_sum_to_the_mix_that_the_trailer_plays(export):
    mix, music, dialogue, effects = map(heard, export("stems", loudness="ebu"))
    assert len(mix) == 240_000
    assert np.abs(music + dialogue + effects - mix).max() < 1e-6
    assert measure(mix).lufs == pytest.approx(-23, abs=0.1)
    assert np.flatnonzero(dialogue[:, 0])[[0, -1]] == pytest.approx([24_011, 64_011], abs=3)
    assert np.flatnonzero(effects[:, 0])[[0, -1]] == pytest.approx([120_000, 132_000], abs=3)
    encoded = heard(export("mp4", loudness="ebu")[0])[: len(mix)]
    assert (encoded - mix).std() < 0.15 * mix.std()
    ducked = next(path for path in export("otio", loudness="ebu") if path.suffix == ".wav")
    assert np.abs(heard(ducked) - music).max() < 1e-4


@pytest.mark.parametrize("kind", ["srt", "vtt"])
def test_captions_are_read_back_by_ffmpeg_as_plain_text(cut, export, kind):
    lines = [
        Line(at_sample=24_000, source_sample=0, samples=60_000, text="Où <b>es</b>-tu\n\n--> & ?"),
        Line(at_sample=96_000, source_sample=0, samples=12_000, text="No."),
        Line(at_sample=192_000, source_sample=0, samples=12_000),
    ]
    (path,) = export(kind, cut.model_copy(update={"lines": lines}))
    with av.open(path) as file:
        packets = [packet for packet in file.demux() if packet.size]
        assert [(packet.pts, packet.duration) for packet in packets] == [(500, 1250), (2000, 1000)]
        text = packets[0].decode()[0].dialogue.decode()
    assert text.replace("\u2060", "") == "Où <b>es</b>-tu --> & ?"


def test_a_long_line_becomes_cues_of_two_short_rows(cut):
    text = "You are a fool for travelling alone, so completely unprepared. " * 2
    line = Line(at_sample=0, source_sample=0, samples=192_000, text=text)
    first, second = cues_of(cut.model_copy(update={"lines": [line]}))
    rows = f"{first.text}\n{second.text}".splitlines()
    assert " ".join(rows) == text.strip()
    assert len(rows) <= 4
    assert max(map(len, rows)) <= 42
    assert (first.start_s, first.end_s, second.end_s) == pytest.approx((0, second.start_s, 4))


def test_captions_burn_in_while_their_line_is_spoken_and_textless_has_no_cards(export, tmp_path):
    plain, captioned, textless = (
        decoded(export(kind)[0], tmp_path) for kind in ("mp4", "captioned", "textless")
    )
    differs = np.abs(captioned - plain)[:, 74:86].max((1, 2, 3)) > 50
    assert np.flatnonzero(differs).tolist() == list(range(12, 36))
    assert plain[95].max() > 100
    assert textless[90:].max() < 5
    assert np.array_equal(textless[:90], plain[:90])


@pytest.mark.parametrize(("kind", "size"), [("vertical", (360, 640)), ("square", (640, 640))])
def test_other_shapes_lay_the_cards_out_again(cut, export, tmp_path, kind, size):
    clips = [clip.model_copy(update={"focus": 0.4}) for clip in cut.clips]
    (path,) = export(kind, cut.model_copy(update={"clips": clips}), draft=True)
    assert (probe_film(path).width, probe_film(path).height) == size
    frames = decoded(path, tmp_path, (100, 100))
    columns = np.flatnonzero(frames[95].max((0, 2)) > 40)
    assert len(frames) == 120
    assert 5 <= columns[0] < 30 < 70 < columns[-1] < 95


@pytest.mark.parametrize("size", [(640, 268), (360, 640), (640, 640)])
def test_a_caption_is_in_the_safe_area_and_clear_of_cards(cut, cache, size):
    def ink(image):
        return np.asarray(Image.open(image).getchannel("A")) > 220

    text = "{\\an8}<b>You are a fool</b> for travelling alone, so completely unprepared, WWWWW"
    line = cut.lines[0].model_copy(update={"text": text})
    cards = [card_file(design_of(card, cut), size, cache) for card in cut.cards]
    shown = burnt_in(cut.model_copy(update={"lines": [line]}), size)
    assert " ".join(design.text for design, _ in shown).split() == text.split()
    for design, _ in shown:
        rows, columns = np.nonzero(ink(caption_file(design, size, cards, cache)))
        upright = size[0] < size[1]
        assert 0.1 < rows.min() / size[1] < rows.max() / size[1] < (0.8 if upright else 0.95)
        assert np.abs(columns / size[0] - 0.5).max() < (0.38 if upright else 0.45)
        assert not any(ink(card)[rows.min() - 3 : rows.max() + 4].any() for card in cards)


def test_an_unknown_kind_and_a_bad_place_are_refused(cut, cache, tmp_path):
    for kind, output, message in [
        ("stems", Path(cut.music), "is an input of the cut"),
        ("edl", tmp_path, "is a folder"),
        ("srt", tmp_path / "nowhere" / "out.srt", "no folder"),
    ]:
        with pytest.raises(InputError, match=message):
            export_cut(cut, kind, output, cache)
