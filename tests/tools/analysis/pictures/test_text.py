import json
from dataclasses import replace

import numpy as np
import pytest
from PIL import Image, ImageDraw, ImageFont
from skimage import data
from support.films import write_film
from support.subjects import looked_at

from beat_trailer.tools.analysis.pictures.embeddings import Embeddings
from beat_trailer.tools.analysis.pictures.samples import sample_shots
from beat_trailer.tools.analysis.pictures.text import read_frames, text_ranges
from beat_trailer.tools.analysis.survey.survey import survey_film
from beat_trailer.tools.media.probe import probe_film

FPS, SIZE = 12, (448, 190)
READ_FPS = 24
"""The rate at which BEAT numbers the frames of such a film."""


def take(name, seconds, pan=1.0):
    photo = Image.fromarray(getattr(data, name)()).convert("RGB")
    width, height = 0.7 * photo.width, 0.7 * photo.width * SIZE[1] / SIZE[0]
    for done in np.linspace(0, pan, seconds * FPS):
        left, top = (photo.width - width) * done, (photo.height - height) * (0.3 + 0.4 * done)
        yield photo.resize(SIZE, Image.Resampling.BILINEAR, (left, top, left + width, top + height))


def letter(frame, text, place, size, opacity=1.0):
    mask = Image.new("L", SIZE)
    ImageDraw.Draw(mask).text(place, text, round(255 * opacity), ImageFont.load_default(size), "mm")
    frame.paste("white", mask=mask)


def burn(frames, start_s, end_s, fade_s, *lettering):
    for number, frame in enumerate(frames):
        if (opacity := min(number / FPS - start_s, end_s - number / FPS, fade_s) / fade_s) > 0:
            letter(frame, *lettering, opacity)


def ranges_in(frames, folder, cache):
    """It samples the film as sparsely as a long one."""
    film = probe_film(write_film(folder / "film.mp4", np.stack(frames), FPS))
    survey, embeddings = survey_film(film, cache), Embeddings(cache)
    long = replace(survey, facts=survey.facts.model_copy(update={"frames": 10**6}))
    samples = sample_shots(long, film.rate, embeddings, survey.facts.frames)
    return lambda: text_ranges(survey, film.rate, embeddings, samples)


def assert_covers(ranges, titles_s, slack_s=1.0):
    assert len(ranges) == len(titles_s)
    for found, (start_s, end_s) in zip(ranges, titles_s, strict=True):
        assert start_s - slack_s <= (found.start - 1) / READ_FPS <= start_s
        assert end_s <= found.stop / READ_FPS <= end_s + slack_s


def test_each_title_is_found_with_its_fades_and_only_once(tmp_path, cache, embedded):
    frames = [*take("rocket", 20), *take("coffee", 16, pan=0), *take("chelsea", 8)]
    titles = [
        (2.2, 8.3, 2, "NORTHERN PICTURES", (224, 90), 26),
        (11.4, 13.2, 0.2, "a film by Ana Reyes", (224, 140), 16),
        (15.8, 18.1, 0.5, "Music by Tom Okafor", (380, 176), 10),
        (22, 30, 3, "THE LONG WINTER", (224, 70), 28),
        (34.2, 38.8, 0.01, "Three years later", (224, 160), 14),
    ]
    for title in titles:
        burn(frames, *title)
    find = ranges_in(frames, tmp_path, cache)
    embedded.clear()
    assert_covers(find(), [title[:2] for title in titles])
    assert 0 < len(embedded) <= 5 * len(titles)
    embedded.clear()
    assert find() and not embedded


def test_a_watermark_and_a_timecode_are_not_titles_and_hide_none(tmp_path, cache):
    frames = [each for name in ("rocket", "coffee", "chelsea", "moon") for each in take(name, 5)]
    for number, frame in enumerate(frames):
        letter(frame, "CHANNEL 9", (400, 14), 11)
        letter(frame, f"01:00:{number // FPS:02}:{number % FPS:02}", (60, 176), 13)
    burn(frames, 11, 13.5, 0.3, "Directed by Li Wei", (224, 95), 18)
    assert_covers(ranges_in(frames, tmp_path, cache)(), [(11, 13.5)])


def test_a_roll_of_credits_is_found_though_it_never_holds_still(tmp_path, cache):
    roll = [Image.new("RGB", SIZE) for _ in range(6 * FPS)]
    for number, frame in enumerate(roll):
        for row, job in enumerate(["Directed by", "Produced by", "Music", "Camera", "Cast"] * 3):
            letter(frame, f"{job}   The Studio Crew", (224, 31 * row - 3 * number), 17)
    frames = [*take("coffee", 5), *roll, *take("chelsea", 5)]
    assert_covers(ranges_in(frames, tmp_path, cache)(), [(5, 11)], slack_s=0.5)


def test_no_frame_is_read_where_there_is_no_sample(sample_film, cache):
    film, survey, embeddings, _ = looked_at(sample_film, cache)
    none = sample_shots(survey, film.rate, embeddings, 0)
    assert not read_frames(survey, embeddings, none, np.zeros(len(survey.stills), bool)).any()


def test_a_film_with_no_text_loses_nothing(sample_film, cache):
    film, survey, embeddings, samples = looked_at(sample_film, cache)
    assert text_ranges(survey, film.rate, embeddings, samples) == []


@pytest.mark.real
def test_sintels_titles_are_out_and_the_snow_after_them_is_in(media, cache):
    film, survey, embeddings, samples = looked_at(media / "sintel.mp4", cache, 13392)
    text = {frame for each in text_ranges(survey, film.rate, embeddings, samples) for frame in each}
    labels = json.loads((media / "sintel.labels.json").read_bytes())
    titles = {frame for span in labels["text_s"] for frame in range(*map(film.rate.frame, span))}
    assert titles <= text
    assert text.isdisjoint(range(23 * 24, 31 * 24))
    assert len(text - titles) < 10 * 24
