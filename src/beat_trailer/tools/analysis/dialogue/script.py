"""The film's usable lines, from what Whisper hears and any subtitles."""

from collections.abc import Sequence
from functools import partial
from pathlib import Path

from beat_trailer.messages.base import Span
from beat_trailer.messages.dialogue import Script
from beat_trailer.messages.media import Film, Sound
from beat_trailer.progress import note
from beat_trailer.store.cache import Cache
from beat_trailer.tools.analysis.dialogue.embedded import embedded_cues, has_subtitles
from beat_trailer.tools.analysis.dialogue.hearing import read_passages, transcribe
from beat_trailer.tools.analysis.dialogue.listen import MODEL
from beat_trailer.tools.analysis.dialogue.passages import pick_passages
from beat_trailer.tools.analysis.dialogue.sentences import sentences
from beat_trailer.tools.analysis.dialogue.sources import heard_script, subtitled_script
from beat_trailer.tools.analysis.dialogue.subtitles import read_subtitles
from beat_trailer.tools.analysis.dialogue.timing import FURTHEST_S, retime
from beat_trailer.tools.analysis.dialogue.worth import promise
from beat_trailer.tools.analysis.survey.listen import (
    heard,
    loudness_by_frame,
    sound_end_s,
    sound_key,
)
from beat_trailer.tools.analysis.survey.survey import Survey

VERSION = 4
WHISPER_BUDGET_S = 120.0
"""Seconds of speech: some 50 sentences, for a trailer that plays 9 at most."""
SUBTITLES_BUDGET_S = 240.0
BROKEN_OFF_S = 0.5
"""A line that ends this near to where the sound does may be part of a sentence."""


def find_lines(
    film: Film,
    survey: Survey,
    until_s: float,
    cache: Cache,
    subtitles: Path | None = None,
    stem: Sound | None = None,
    kept_out: Sequence[Span] = (),
) -> Script:
    """Whole lines that end before `until_s`, each with the words that are heard in it.

    Subtitles in another language give their own words. A stem takes the place of the film's sound.
    """
    sound, speech, loudness_db = stem or film.sound, survey.facts.speech, survey.loudness_db
    stop_s = survey.facts.sound_end_s
    if stem:
        power, speech, _ = heard(stem, cache)
        stop_s = sound_end_s(power, film.rate.seconds(survey.facts.frames))
        loudness_db = loudness_by_frame(power, film.rate, len(loudness_db))
    if sound is None:
        return _no_lines("the film has no sound", film, subtitles)
    # In a film with more talk than is read, none of the budget goes to what may not be used.
    talk_s = sum(span.length_s for span in speech if span.end_s <= until_s)
    scarce, rationed = talk_s > WHISPER_BUDGET_S, talk_s > SUBTITLES_BUDGET_S
    wanted = [span for span in speech if not (scarce and any(map(span.overlaps, kept_out)))]
    pick = partial(pick_passages, wanted, loudness_db, film.rate, until_s)
    for_whisper, for_subtitles = pick(WHISPER_BUDGET_S), pick(SUBTITLES_BUDGET_S)
    if not for_subtitles:
        where = " before its spoilers" if speech and speech[-1].end_s > until_s else ""
        what = "the stem" if stem else "the film"
        return _no_lines(f"{what} has no speech{where}", film, subtitles)
    given = read_subtitles(subtitles) if subtitles else None
    track = sound_key(sound, cache.digest(sound.path))
    name = Path(subtitles or film.path).name

    def read() -> Script:
        last_s = (until_s if rationed else for_subtitles[-1][-1].end_s) + FURTHEST_S
        cues, notes = (given, []) if given else embedded_cues(film, last_s)
        runs = for_subtitles if cues else for_whisper
        if cues and rationed:
            runs = pick(SUBTITLES_BUDGET_S, partial(promise, sentences(retime(cues, speech).cues)))
        passages = read_passages(sound, speech, runs)
        transcript = transcribe(passages, cache, track)
        if cues:
            return subtitled_script(passages, transcript, cues, speech, name)
        return heard_script(passages, transcript, *notes)

    # The passages stand for `until_s`, so that a new limit is free unless it changes them.
    # Where the subtitles choose the passages, they are not known yet.
    key = (VERSION, MODEL, survey.key, track, for_whisper, for_subtitles, given, name)
    script = cache.message("script", (*key, until_s, wanted) if rationed else key, Script, read)
    for sentence in script.notes:
        note(sentence)
    until_s = until_s if stop_s is None else min(until_s, stop_s - BROKEN_OFF_S)
    lines = [x for x in script.lines if x.end_s <= until_s and not any(map(x.overlaps, kept_out))]
    return script.model_copy(update={"lines": lines})


def _no_lines(cause: str, film: Film, subtitles: Path | None) -> Script:
    notes = []
    if subtitles or has_subtitles(film):
        name = Path(subtitles or film.path).name
        notes.append(f"The subtitles in {name} are not used, because {cause}.")
        note(notes[0])
    return Script(lines=[], how=f"There are no lines, because {cause}.", notes=notes)
