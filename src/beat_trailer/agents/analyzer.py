"""The Analyzer: facts about the film and the track that no request changes."""

from beat_trailer.messages.base import Rate
from beat_trailer.messages.brief import Analysis, Brief
from beat_trailer.messages.rules import Rules
from beat_trailer.messages.story import Story
from beat_trailer.progress import note, stage
from beat_trailer.store.cache import Cache
from beat_trailer.tools.analysis.encoders import embeddings_for, music_for
from beat_trailer.tools.analysis.pictures.credits import find_credits
from beat_trailer.tools.analysis.pictures.embeddings import Embeddings
from beat_trailer.tools.analysis.pictures.samples import sample_shots
from beat_trailer.tools.analysis.pictures.text import find_overlays, read_frames
from beat_trailer.tools.analysis.survey.survey import Survey, survey_film
from beat_trailer.tools.editing.guard import burnt_in_text, story_end
from beat_trailer.tools.editing.presets import Preset, preset_for
from beat_trailer.tools.editing.services import open_material
from beat_trailer.tools.media.probe import probe_film, probe_sound
from beat_trailer.tools.threads import one_blas_thread, side_by_side


def analyse(brief: Brief, cache: Cache) -> Analysis:
    film, sound = probe_film(brief.film, brief.audio_track, cache), probe_sound(brief.music, cache)
    music = music_for(brief, sound, cache)
    with one_blas_thread():
        survey = survey_film(film, cache)
        credits_frame = _look(survey, film.rate, embeddings_for(brief, cache), preset_for(brief))
    analysis = Analysis(
        film=film,
        film_digest=cache.digest(film.path),
        music=sound,
        music_digest=cache.digest(sound.path),
        shots=len(survey.facts.shots),
        credits_frame=credits_frame,
        bpm=music.facts.bpm,
        bars=len(music.facts.bars),
    )
    for sentence in survey.facts.notes:
        note(sentence)
    # The spoiler zone is looked at only if a request opens it.
    material = open_material(brief, analysis, cache)
    rules = Rules(spoiler_share=material.preset.spoiler_share)
    if burnt_in_text(material, rules) is None and material.preset.guards_text:
        note("Most of the film has text over it, so titles and logos are not kept out.")
    if brief.preset == "paper":
        return analysis
    story = material.services.story(story_end(material, rules))
    return analysis.model_copy(update={"story": _summary(story)})


def _look(survey: Survey, rate: Rate, embeddings: Embeddings, preset: Preset) -> int:
    """Fill the cache with what the story's stills show, and return where the credits begin.

    The searches for credits and titles take one still at a time, so the samples go on beside them.
    """
    frames, share = survey.facts.frames, preset.spoiler_share
    with side_by_side(1) as submit:
        # Credits never begin in the first half.
        early_end = preset.story_end(frames, frames // 2, share)
        early = submit(sample_shots, survey, rate, embeddings, early_end)
        with stage("Finding the credits"):
            credits_frame = find_credits(survey, rate, embeddings)
        end = preset.story_end(frames, credits_frame, share)
        rest = submit(sample_shots, survey, rate, embeddings, end)
        if preset.guards_text:
            overlaid = find_overlays(survey, embeddings, end)
            read_frames(survey, embeddings, early.result(), overlaid)
        early.result()
        rest.result()
    return credits_frame


def _summary(story: Story) -> str:
    moments = [each for shot in story.shots for each in shot.moments]
    cast = ", ".join(f"{x.id} like {x.looks_like} ({x.screen_s:.0f} s)" for x in story.characters)
    return (
        f"before the spoiler zone, scenes: {len(story.scenes)}; moments: {len(moments)}, of which "
        f"loud: {sum(each.loud for each in moments)}; characters, by {story.how}: {cast or 'none'}"
    )
