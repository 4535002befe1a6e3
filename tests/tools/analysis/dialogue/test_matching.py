"""Choosing what to listen to, and sharing text among sounds."""

from functools import partial
from itertools import pairwise

import numpy as np
from hypothesis import given
from hypothesis import strategies as st
from support.screenplays import feature

from beat_trailer.messages.base import Rate, Span
from beat_trailer.tools.analysis.dialogue.fit import fit
from beat_trailer.tools.analysis.dialogue.listen import WINDOW_S, Piece, cues_of, pack
from beat_trailer.tools.analysis.dialogue.passages import extent, pick_passages
from beat_trailer.tools.analysis.dialogue.phrases import RATE
from beat_trailer.tools.analysis.dialogue.sentences import Cue, sentences
from beat_trailer.tools.analysis.dialogue.worth import promise
from beat_trailer.tools.models.whisper import Token


def spans(*pairs):
    return [Span(start_s=start_s, end_s=end_s) for start_s, end_s in pairs]


def fitted(cues, *phrases):
    matches = fit(sentences(cues), spans(*phrases))
    return [(m.text, extent(m.phrases).start_s, extent(m.phrases).end_s) for m in matches]


def pieces(*pairs):
    return [Piece(s, np.zeros(round((s.length_s + 0.65) * RATE))) for s in spans(*pairs)]


def test_a_long_film_is_heard_in_each_third_and_most_where_it_is_early_and_clear():
    speech = spans(*((start_s, start_s + 3) for start_s in range(10, 6 * 3600, 10)))
    loudness_db = np.full(6 * 3600, -60.0)
    loudness_db[:1000] = -22
    for span in speech:
        loudness_db[int(span.start_s) : int(span.end_s)] = -20
    picked = pick_passages(speech, loudness_db, Rate(num=1), 16_000, 120)
    assert sum(span.length_s for passage in picked for span in passage) == 120
    assert 1000 <= picked[0][0].start_s < 1100
    assert np.bincount([int(3 * x[0].start_s / 16_000) for x in picked]).tolist() == [20, 12, 8]


def test_subtitles_lead_the_listening_to_the_scenes_that_tell_the_premise():
    script = feature("heist")
    said, end_s = [Cue(x.start_s, x.end_s, x.text) for x in script.lines], script.lines[-1].end_s
    pick = partial(pick_passages, script.lines, np.zeros(6000), Rate(num=1), end_s, 80)
    blind, guided = (
        {line.text for passage in picked for line in passage}
        for picked in (pick(), pick(partial(promise, said)))
    )
    assert script.premise <= guided
    assert not script.premise <= blind


def test_a_cough_under_a_lingering_cue_is_left_out():
    cues = [Cue(1.2, 6, "We leave before the tide.")]
    assert fitted(cues, (1, 2.7), (4.5, 5)) == [("We leave before the tide.", 1, 2.7)]


def test_sentences_part_only_at_a_clean_pause():
    first, second = "We leave before the tide.", "Bring the lamp."
    cues = [Cue(1, 6, f"{first} {second}")]
    assert fitted(cues, (1, 2.7), (3.3, 4.4)) == [(first, 1, 2.7), (second, 3.3, 4.4)]
    assert fitted(cues, (1, 2.7), (2.86, 4)) == [(f"{first} {second}", 1, 4)]


def test_talk_without_clean_pauses_still_gives_lines_short_enough_to_play():
    cues = [Cue(2.1 * i, 2.1 * i + 2.1, "We leave before the tide.") for i in range(20)]
    matches = fitted(cues, *((0.7 * i, 0.7 * i + 0.5) for i in range(60)))
    assert len(matches) >= 10
    assert all(
        round(start_s / 0.7) % 3 == 0 and end_s - start_s < 6.2 for _, start_s, end_s in matches
    )


def test_a_sentence_is_not_matched_without_its_last_cue():
    cues = [Cue(1, 3, "We leave before the tide"), Cue(3.5, 4.5, "turns.")]
    assert fitted(cues, (1, 2.8)) == []


@given(st.lists(st.floats(0.5, 15), min_size=1, max_size=30))
def test_packing_keeps_order_and_fits_the_window(lengths_s):
    given_pieces = pieces(*((20 * i, 20 * i + s) for i, s in enumerate(lengths_s)))
    windows = pack(given_pieces)
    assert [p.span for window in windows for p in window] == [p.span for p in given_pieces]
    assert all(sum(len(p.samples) for p in window) <= WINDOW_S * RATE for window in windows)


@given(st.lists(st.tuples(st.floats(0.15, 2), st.floats(0.2, 3), st.integers(1, 9)), max_size=10))
def test_no_phrase_serves_two_lines(shapes):
    cues, phrases, now_s = [], [], 0
    for pause_s, length_s, count in shapes:
        phrases.append((now_s + pause_s, now_s := now_s + pause_s + length_s))
        cues.append(Cue(now_s - length_s, now_s + 1, "Go" + " far" * count + "."))
    assert all(first[2] < second[1] for first, second in pairwise(fitted(cues, *phrases)))


def test_words_go_back_to_their_place_in_the_film_and_inventions_stay_out():
    window = pieces((10, 11), (200, 201), (300, 300.5), (302, 303), (400, 401), (500, 501))
    heard = {0.2: " We", 1.9: " lost.", 3.5: " So", 4.7: " who", 5.0: " won?"}
    heard |= {6.3: " Thanks for watching!", 8.0: " [Music]"}
    cues = cues_of(window, [Token(text, time_s, 0.9) for time_s, text in heard.items()])
    assert [(cue.text, round(cue.start_s)) for cue in cues] == [
        ("We lost.", 200),
        ("Who won?", 302),
    ]
