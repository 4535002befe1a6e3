import shutil
import subprocess
import sys

import numpy as np
import pysubs2
import pytest
from support.films import convert, scenery, write_film
from support.speech import recovered, speak, transcribe

from beat_trailer.messages.base import SAMPLE_RATE
from beat_trailer.progress import listening
from beat_trailer.tools.analysis.dialogue.choose import choose_lines
from beat_trailer.tools.analysis.dialogue.embedded import dialogue_stream
from beat_trailer.tools.analysis.dialogue.script import find_lines
from beat_trailer.tools.analysis.dialogue.sentences import words
from beat_trailer.tools.analysis.dialogue.subtitles import read_subtitles
from beat_trailer.tools.analysis.survey.survey import survey_film
from beat_trailer.tools.media.probe import probe_film, probe_sound
from beat_trailer.tools.media.sound import read_voice

FPS, LENGTH_S = 24, 26
SAID = {
    2.0: "The people of this city need water.",
    6.3: "Where are you going tonight?",
    9.0: "I am going to find my brother.",
    20.5: "The doctor was the killer.",
}
TEXTS = list(SAID.values())
FRENCH = [
    "Les gens d'ici ont besoin d'eau.",
    "Où vas-tu donc ce soir ?",
    "Je vais chercher mon frère.",
    "Le médecin était le tueur.",
]


def soundtrack(said=SAID, voice="en-us", noise=0.001):
    sound = np.random.default_rng(0).normal(0, noise, LENGTH_S * SAMPLE_RATE)
    for start_s, text in said.items():
        sound[round(start_s * SAMPLE_RATE) :][: len(speak(text, voice))] += speak(text, voice)
    return sound


def film_with(folder, sound):
    return write_film(folder / "film.mp4", scenery(0, LENGTH_S * FPS, (96, 54)), FPS, sound)


def write_cues(path, cues):
    file = pysubs2.SSAFile()
    file.extend(pysubs2.SSAEvent(int(a * 1000), int(b * 1000), text) for a, b, text in cues)
    file.save(path)
    return path


def script_of(path, cache, until_s=LENGTH_S, **given):
    film = probe_film(path)
    return find_lines(film, survey_film(film, cache), until_s, cache, **given)


def assert_whole(lines, said=SAID, voice="en-us"):
    assert len(lines) == len(said)
    for line, (start_s, text) in zip(lines, said.items(), strict=True):
        assert 0.04 <= start_s - line.start_s <= 0.2
        assert 0.1 <= line.end_s - start_s - len(speak(text, voice)) / SAMPLE_RATE <= 0.3


@pytest.fixture(scope="module")
def film(tmp_path_factory):
    return film_with(tmp_path_factory.mktemp("talk"), soundtrack())


@pytest.fixture(scope="module")
def subtitles(film):
    """Late, lingering, with a sentence over two cues and two sentences in one."""
    cues = [
        (2.3, 3.4, "ANNA: The people of this city"),
        (3.4, 5.9, "need water."),
        (6.5, 13, f"- {TEXTS[1]}\\N- {TEXTS[2]}"),
        (14, 16, "[wind howls]"),
        (20.2, 24, f"{{\\i1}}{TEXTS[3]}{{\\i0}}"),
    ]
    return write_cues(film.with_name("film.srt"), cues)


def test_subtitles_give_the_words_and_the_sound_gives_the_edges(film, subtitles, cache):
    script = script_of(film, cache, subtitles=subtitles)
    assert [line.text for line in script.lines] == TEXTS
    assert_whole(script.lines)
    assert [line.question_s for line in script.lines] == [None, None, script.lines[1].start_s, None]
    assert "film.srt" in script.how


@pytest.mark.parametrize(("until_s", "count"), [(21.5, 3), (10, 2), (1, 0), (0, 0)])
def test_no_line_crosses_the_spoiler_limit(film, subtitles, cache, until_s, count):
    script = script_of(film, cache, until_s, subtitles=subtitles)
    assert [line.text for line in script.lines] == TEXTS[:count]


def test_whisper_hears_whole_lines(film, cache):
    script = script_of(film, cache)
    assert_whole(script.lines)
    assert recovered(" ".join(TEXTS), " ".join(line.text for line in script.lines)) >= 0.9
    assert "whisper-base" in script.how


def test_what_was_heard_is_kept_for_any_subtitles(film, subtitles, tmp_path, cache):
    script_of(film, cache)
    subtitles = shutil.copy(subtitles, tmp_path / "new.srt")
    code = """
import sys
from pathlib import Path
from beat_trailer.store.cache import Cache
from beat_trailer.tools.analysis.dialogue.script import find_lines
from beat_trailer.tools.media.probe import probe_film
from beat_trailer.tools.analysis.survey.survey import survey_film
film, cache = probe_film(sys.argv[1]), Cache(Path(sys.argv[2]))
survey = survey_film(film, cache)
assert find_lines(film, survey, 26, cache).lines
assert find_lines(film, survey, 26, cache, Path(sys.argv[3])).lines
assert "torch" not in sys.modules
"""
    subprocess.run([sys.executable, "-c", code, film, cache.root, subtitles], check=True)


def test_where_not_all_can_be_heard_the_subtitles_choose(film, subtitles, cache, monkeypatch):
    monkeypatch.setattr("beat_trailer.tools.analysis.dialogue.script.SUBTITLES_BUDGET_S", 6)
    assert [line.text for line in script_of(film, cache, subtitles=subtitles).lines] == TEXTS[:3]


def test_other_languages_are_not_translated(tmp_path, cache):
    said = {2: "Nosotros tenemos que salir de esta ciudad.", 8: "Mi hermano trabaja en la casa."}
    script = script_of(film_with(tmp_path, soundtrack(said, "es")), cache)
    assert_whole(script.lines, said, "es")
    assert recovered(" ".join(said.values()), " ".join(x.text for x in script.lines)) >= 0.7


def test_subtitles_that_do_not_match_give_way_to_whisper_with_a_note(film, tmp_path, cache):
    wrong = write_cues(tmp_path / "wrong.srt", [(13, 15, "Not this."), (17, 19, "Nor that.")])
    events = []
    with listening(events.append):
        script = script_of(film, cache, 5, subtitles=wrong)
    assert "Whisper" in script.how
    assert any(event.kind == "note" and "wrong.srt" in event.text for event in events)


def cues_for(texts, starts_s=SAID):
    return [(start_s, start_s + 2.5, text) for start_s, text in zip(starts_s, texts, strict=True)]


@pytest.mark.parametrize(
    "starts_s",
    [(0, 2, 6.3, 20.5), (6.3, 9, 20.5, 24), (2, 6.3, 9, 900), (40, 45, 48.2, 62)],
    ids=["on the cue before", "on the cue after", "a scene cut", "late and slow"],
)
def test_cues_that_are_out_of_step_go_to_the_lines_that_say_them(film, tmp_path, cache, starts_s):
    subtitles = write_cues(tmp_path / "cut.srt", cues_for(TEXTS, starts_s))
    script = script_of(film, cache, subtitles=subtitles)
    assert [(line.text, line.confidence) for line in script.lines] == [(x, 1) for x in TEXTS]
    assert_whole(script.lines)
    assert script.lines[2].question_s == script.lines[1].start_s
    assert "cut.srt" in script.notes[0]


def test_a_cue_with_words_that_are_not_said_gives_way_to_what_is_heard(film, tmp_path, cache):
    texts = [*TEXTS[:2], "We should have sold the farm.", TEXTS[3]]
    script = script_of(film, cache, subtitles=write_cues(tmp_path / "old.srt", cues_for(texts)))
    assert recovered(TEXTS[2], script.lines[2].text) > 0.8
    assert [line.confidence == 1 for line in script.lines] == [True, True, False, True]
    assert script.notes[0].startswith("For 1 of 4 lines the subtitles in old.srt lack")


def test_a_translation_keeps_its_words(film, tmp_path, cache):
    script = script_of(film, cache, subtitles=write_cues(tmp_path / "fr.srt", cues_for(FRENCH)))
    assert [line.text for line in script.lines] == FRENCH
    assert_whole(script.lines)
    assert script.notes[0].startswith("Only the times")


def test_well_timed_subtitles_with_other_words_are_not_a_translation(film, tmp_path, cache):
    texts = [
        "We should have sold the farm.",
        "What would you like?",
        "Bring me a cup of tea.",
        "No.",
    ]
    script = script_of(film, cache, subtitles=write_cues(tmp_path / "x.srt", cues_for(texts)))
    assert recovered(" ".join(TEXTS), " ".join(line.text for line in script.lines)) >= 0.9
    assert script.notes == ["Whisper was used, as the subtitles in x.srt do not match the speech."]


@pytest.mark.parametrize("subtitled", [True, False])
def test_short_answers_and_single_sentences_are_lines_of_their_own(tmp_path, cache, subtitled):
    said = {2: "Did you see my brother?", 4.6: "No.", 8: "Will you come back?", 10.4: "Yes."}
    said[15] = TEXTS[0]
    said[15.3 + len(speak(TEXTS[0])) / SAMPLE_RATE] = TEXTS[3]
    texts = list(said.values())
    cues = [(at_s, at_s + 4.5, " ".join(texts[n : n + 2])) for n, at_s in ((0, 2), (2, 8), (4, 15))]
    subtitles = write_cues(tmp_path / "film.srt", cues) if subtitled else None
    lines = script_of(film_with(tmp_path, soundtrack(said)), cache, subtitles=subtitles).lines
    assert all(recovered(text, line.text) > 0.8 for text, line in zip(texts, lines, strict=True))
    assert [lines[n].question_s for n in (1, 3)] == [lines[n].start_s for n in (0, 2)]


def test_subtitles_that_go_unused_are_named_each_time(film, subtitles, tmp_path, cache):
    options = ("-c", "copy", "-disposition:s:0", "forced", tmp_path / "forced.mkv")
    forced = convert("-i", film, "-i", subtitles, *options)
    events = []
    with listening(events.append):
        script_of(film, cache, 1, subtitles=subtitles)
        script_of(forced, cache)
        script_of(forced, cache)
    assert [event.text.split(",")[0] for event in events if event.kind == "note"] == [
        f"The subtitles in {name} are not used" for name in ("film.srt", "forced.mkv", "forced.mkv")
    ]


def test_the_embedded_track_in_the_spoken_language_is_used(film, subtitles, tmp_path, cache):
    other = write_cues(tmp_path / "other.srt", [(2, 5, "Les gens ont besoin d'eau.")])
    inputs = [arg for path in (film, other, other, subtitles) for arg in ("-i", path)]
    options = "-map 0 -map 1 -map 2 -map 3 -c copy -output_ts_offset 30 -disposition:s:1 forced"
    for stream, language in {"a:0": "eng", "s:0": "fre", "s:1": "eng", "s:2": "eng"}.items():
        options += f" -metadata:s:{stream} language={language}"
    script = script_of(convert(*inputs, *options.split(), tmp_path / "film.mkv"), cache)
    assert [line.text for line in script.lines] == TEXTS
    assert_whole(script.lines)
    assert "film.mkv" in script.how and not script.notes


def test_mp4_text_tracks_count(film, subtitles, tmp_path):
    options = ("-c", "copy", "-c:s", "mov_text", tmp_path / "film.mp4")
    assert dialogue_stream(probe_film(convert("-i", film, "-i", subtitles, *options))) == 2


def test_a_stem_gives_lines_to_a_film_without_sound(film, subtitles, tmp_path, cache):
    silent = film_with(tmp_path, None)
    assert script_of(silent, cache).how.endswith("has no sound.")
    stem = probe_sound(convert("-i", film, "-vn", tmp_path / "stem.wav"))
    assert_whole(script_of(silent, cache, subtitles=subtitles, stem=stem).lines)


def test_a_film_without_speech_has_no_lines(tmp_path, cache):
    script = script_of(film_with(tmp_path, soundtrack({}, noise=0.05)), cache)
    assert not script.lines and script.how.endswith("has no speech.")


def test_clarity_falls_as_the_background_rises(film, subtitles, tmp_path, cache):
    noisy = film_with(tmp_path, soundtrack(noise=0.01))
    clear, murky = (script_of(path, cache, subtitles=subtitles).lines for path in (film, noisy))
    assert clear[0].clarity_db - murky[0].clarity_db == pytest.approx(20, abs=3)


@pytest.mark.real
@pytest.mark.parametrize("subtitled", [True, False])
def test_sintel_gives_whole_lines(media, cache, subtitled):
    vtt, path = media / "sintel.en.vtt", media / "sintel.mp4"
    script = script_of(path, cache, 558, subtitles=vtt if subtitled else None)
    assert [words(x.text) for x in script.lines if 143 < x.start_s < 145] == [["a", "dragon"]]
    chosen, sound = choose_lines(script.lines, 4, 16), probe_film(path).sound
    assert len(chosen) == 4
    for count, budget_s in ((1, 4), (2, 7), (4, 15), (6, 22)):
        said = [x.text for x in choose_lines(script.lines, count, budget_s, by_exchange=True)]
        assert said[said.index("I'm searching for someone.") + 1] == "A dragon."
    played = [
        np.pad(read_voice(sound, *(round(s * SAMPLE_RATE) for s in (x.start_s, x.length_s))), 24000)
        for x in chosen
    ]
    cues = [
        min(read_subtitles(vtt), key=lambda cue: abs(cue.start_s - x.start_s)).text for x in chosen
    ]
    assert recovered(" ".join(cues), " ".join(line.text for line in chosen)) >= 0.9
    assert recovered(" ".join(cues), transcribe(np.concatenate(played))) >= 0.9


@pytest.mark.parametrize("written", [False, True])
def test_a_sentence_that_the_sound_ends_in_is_no_line(film, subtitles, tmp_path, cache, written):
    short = convert("-i", film, "-c:v", "copy", "-af", "atrim=0:10.4", tmp_path / "short.mp4")
    lines = script_of(short, cache, subtitles=subtitles if written else None).lines
    assert_whole(lines, dict(list(SAID.items())[:2]))
