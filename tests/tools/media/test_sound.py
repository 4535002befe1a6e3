import numpy as np
import pytest
from support.films import X264, click_times, clicks, convert, scenery, write_film

from beat_trailer.errors import InputError
from beat_trailer.tools.media import probe
from beat_trailer.tools.media.probe import probe_film, probe_sound
from beat_trailer.tools.media.sound import read_sound, read_voice, stream_mix_and_voice

PCM = (*X264, "-c:a", "pcm_s16le")


def film_with(path, sound, options=PCM, rate=48_000):
    return write_film(path, scenery(0, 24 * len(sound) // rate, (32, 18)), 24, sound, options, rate)


@pytest.mark.parametrize("name", ["a.ogg", "a.opus", "a.mp3", "a.m4a", "a.flac", "a.wav"])
def test_a_seek_gives_the_samples_of_a_read_from_the_start(tmp_path, name):
    film = film_with(tmp_path / "a.mov", clicks([1, 5.5], 7, 44_100), rate=44_100)
    sound = probe_sound(convert("-i", film, "-vn", tmp_path / name))
    whole = read_sound(sound)
    assert click_times(whole) == pytest.approx([1, 5.5], abs=0.002)
    assert np.abs(whole[250_001:274_001] - read_sound(sound, 250_001, 24_000)).max() < 0.02


def test_timestamps_that_wander_do_not_move_a_seek(tmp_path):
    plain = film_with(tmp_path / "plain.mp4", clicks([5.5], 7), X264)
    wander = "setts=ts='TS+gt(N,10)*440'"
    sound = probe_film(
        convert("-i", plain, "-c", "copy", "-bsf:a", wander, tmp_path / "a.mp4")
    ).sound
    assert click_times(read_sound(sound)) == pytest.approx([5.5], abs=0.001)
    assert click_times(read_sound(sound, 240_000, 48_000)) == pytest.approx([0.5], abs=0.001)


def test_there_is_silence_past_either_end(tmp_path):
    sound = probe_sound(film_with(tmp_path / "a.mov", clicks([0.25], 1)))
    around = read_sound(sound, -24_000, 144_000)
    assert around.shape == (144_000, 2)
    assert click_times(around) == pytest.approx([0.75], abs=0.001)
    assert not read_sound(sound, 480_000, 100).any()


@pytest.mark.parametrize(
    ("name", "codec"), [("a.mkv", "ac3"), ("a.mp4", "aac"), ("a.mkv", "pcm_s16le")]
)
def test_the_voice_of_a_surround_mix_is_its_centre(tmp_path, name, codec):
    mix = np.zeros((96_000, 6), np.float32)
    mix[:, 0], mix[:, 2] = clicks([0.5], 2), clicks([1.5], 2)
    sound = probe_film(film_with(tmp_path / name, mix, (*X264, "-c:a", codec))).sound
    assert click_times(read_voice(sound)) == pytest.approx([1.5], abs=0.002)
    assert click_times(read_sound(sound)) == pytest.approx([0.5, 1.5], abs=0.002)
    [(all_of_it, voice)] = stream_mix_and_voice(sound, 16_000, 64_000)
    assert click_times(all_of_it, 16_000) == pytest.approx([0.5, 1.5], abs=0.002)
    assert click_times(voice, 16_000) == pytest.approx([1.5], abs=0.002)


@pytest.mark.parametrize("channels", [1, 4, 8, 11])
def test_any_number_of_channels_reads_as_stereo(tmp_path, channels):
    mix = np.zeros((48_000, channels), np.float32)
    mix[:, 0] = clicks([0.5], 1)
    sound = probe_film(film_with(tmp_path / "a.mkv", mix)).sound
    assert click_times(read_sound(sound)) == pytest.approx([0.5], abs=0.001)


@pytest.mark.parametrize(
    "mark", [("-disposition:a:0", "comment"), ("-metadata:s:a:0", "title=Commentary")]
)
def test_a_commentary_is_passed_over_unless_it_is_asked_for(tmp_path, mark):
    first, second = (film_with(tmp_path / f"{t}.mov", clicks([t], 1)) for t in (0.25, 0.75))
    both = ("-i", first, "-i", second, "-map", 0, "-map", "1:a", "-c", "copy")
    path = convert(*both, *mark, tmp_path / "a.mkv")
    assert click_times(read_sound(probe_film(path).sound)) == pytest.approx([0.75], abs=0.001)
    assert click_times(read_sound(probe_film(path, 0).sound)) == pytest.approx([0.25], abs=0.001)
    sound = probe_film(path).sound
    assert (sound.stream, sound.track, sound.tracks, sound.first_channel) == (2, 1, 1, 1)
    with pytest.raises(InputError, match="no audio track 2; choose from 0 to 1"):
        probe_film(path, 2)


def test_cover_art_is_not_a_picture(tmp_path):
    film = film_with(tmp_path / "a.mov", clicks([0.5], 1))
    art = ("-vf", "trim=end_frame=1", "-c:v", "mjpeg", "-disposition:v", "attached_pic")
    path = convert("-i", film, *art, tmp_path / "a.mp3")
    assert click_times(read_sound(probe_sound(path))) == pytest.approx([0.5], abs=0.002)
    with pytest.raises(InputError, match="has no picture"):
        probe_film(path)


@pytest.mark.parametrize(("name", "codec"), [("a.mkv", "ac3"), ("a.mov", "pcm_s16le")])
def test_the_voice_of_stereo_on_a_surround_bus_is_the_mix(tmp_path, name, codec):
    mix = np.zeros((96_000, 6), np.float32)
    mix[:, 0] = mix[:, 1] = clicks([0.5], 2) + 0.01 * np.sin(np.arange(96_000) / 20)
    sound = probe_film(film_with(tmp_path / name, mix, (*X264, "-c:a", codec))).sound
    assert sound.centre is None
    assert click_times(read_voice(sound)) == pytest.approx([0.5], abs=0.002)


def test_a_later_process_does_not_probe_an_unchanged_file_again(tmp_path, cache, monkeypatch):
    path = film_with(tmp_path / "a.mp4", clicks([0.5], 1), X264)
    first = probe_film(path, None, cache), probe_sound(path, cache)
    probe._known.cache_clear()
    with monkeypatch.context() as patch:
        patch.delattr(probe, "opened")
        assert (probe_film(path, None, cache), probe_sound(path, cache)) == first
    film_with(path, clicks([0.5], 2), X264)
    assert probe_film(path, None, cache).duration_s == pytest.approx(2)
