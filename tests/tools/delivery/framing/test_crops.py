import numpy as np
import pytest
from PIL import Image
from skimage import data
from support.cuts import sample_cut, simple_cut
from support.films import write_film

from beat_trailer.messages.cut import Clip, Line
from beat_trailer.tools.analysis.pictures.figures import unpack
from beat_trailer.tools.delivery.framing import crops
from beat_trailer.tools.delivery.framing.heads import Head
from beat_trailer.tools.delivery.framing.interest import interest
from beat_trailer.tools.delivery.framing.looks import MOMENTS, see
from beat_trailer.tools.delivery.framing.path import best_path, framing_of, framing_of_heads
from beat_trailer.tools.media.probe import probe_film

SHARE = 0.25


def head(across, weight=1.0, width=0.12):
    centre, half = np.array([across, 0.4]), np.array([width / 2, 0.2])
    return Head(centre, centre - half, centre + half, weight, facing=1)


def centres(*moments, seconds=2):
    """The crop's centre at the start, the middle and the end, for the heads of each moment."""
    scores = np.array([framing_of_heads(heads, SHARE, 0) for heads in moments])
    return SHARE / 2 + best_path(scores, MOMENTS, np.ones(5), SHARE, seconds) * (1 - SHARE)


def test_the_crop_holds_for_a_fidget_follows_a_walk_and_never_whips():
    start, middle, end = centres(*([head(at)] for at in (0.3, 0.31, 0.29, 0.31, 0.3)))
    assert start == middle == end == pytest.approx(0.3, abs=0.02)
    walk = [[head(at)] for at in np.linspace(0.3, 0.7, 5)]
    assert centres(*walk) == pytest.approx([0.3, 0.5, 0.7], abs=0.04)
    assert np.ptp(centres(*walk, seconds=0.3)) < SHARE / 2


@pytest.mark.parametrize("apart", np.arange(0.06, 0.4, 0.03))
def test_a_second_face_is_in_or_out_and_never_halved(apart):
    faces = [head(0.4, width=0.1), head(0.4 + apart, 0.8, width=0.1)]
    centre = centres(*[faces] * 5)[1]
    first, second = (SHARE / 2 - abs(face.centre[0] - centre) for face in faces)
    assert first > 0.03 and abs(second) > 0.03


@pytest.mark.parametrize("skin", [(240, 190, 160), (92, 62, 48)], ids=["light", "dark"])
def test_skin_of_any_shade_outweighs_a_blue_thing_of_the_same_form(skin):
    frames = np.full((1, 90, 240, 3), 110, np.uint8)
    for left, colour in ((60, skin[::-1]), (164, skin)):
        frames[0, 30:50, left : left + 16] = colour
        frames[0, 30:50:5, left : left + 16 : 2] = 20
    assert framing_of(interest(frames, frames).sum(1), 0.2).argmax() > 0.7 * 48


def test_a_face_outweighs_busy_detail_and_a_speaker_a_larger_face(cache, tmp_path, monkeypatch):
    woman = Image.fromarray(data.astronaut()).crop((130, 20, 320, 230))
    cat = Image.fromarray(data.chelsea()).crop((90, 0, 390, 300))
    picture = Image.new("RGB", (512, 216), (90, 110, 120))
    noise = np.random.default_rng(0).integers(0, 2, (16, 10, 3), np.uint8) * 255
    picture.paste(Image.fromarray(noise).resize((100, 160), Image.Resampling.NEAREST), (220, 28))
    picture.paste(woman, (0, 6))
    picture.paste(cat.resize((170, 170)), (340, 30))
    film = write_film(tmp_path / "two.mp4", np.array([picture] * 6))
    clips = [Clip(at_frame=0, frames=6, source_frame=0)]
    cut = simple_cut(sample_cut(tmp_path), film, clips, 6)

    def centre(cut):
        (crop,) = crops.find_crops(cut, clips, probe_film(film), "vertical", cache)
        return crop.middle.left + crop.middle.width / 2

    faces = {"woman": pytest.approx(0.185, abs=0.05), "cat": pytest.approx(0.83, abs=0.06)}
    assert centre(cut) in faces.values()
    spoken = cut.model_copy(update={"lines": [Line(at_sample=0, source_sample=0, samples=12_000)]})
    for who, portrait in (("woman", woman), ("cat", cat)):
        look = unpack(see([portrait], cache)[1])[2].look[0]
        monkeypatch.setattr(crops, "speakers_look", lambda *_, look=look: look)
        assert centre(spoken) == faces[who]
