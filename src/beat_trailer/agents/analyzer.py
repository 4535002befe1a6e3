"""The Analyzer: facts about the film and the track that no request changes."""

from beat_trailer.messages.brief import Analysis, Brief
from beat_trailer.messages.rules import Rules
from beat_trailer.messages.story import Story
from beat_trailer.progress import note, stage
from beat_trailer.store.cache import Cache
from beat_trailer.tools.analysis.encoders import embeddings_for, music_for
from beat_trailer.tools.analysis.pictures.credits import find_credits
from beat_trailer.tools.analysis.survey.survey import survey_film
from beat_trailer.tools.editing.guard import burnt_in_text, story_end, story_samples
from beat_trailer.tools.editing.services import open_material
from beat_trailer.tools.media.probe import probe_film, probe_sound


def analyse(brief: Brief, cache: Cache) -> Analysis:
    film, sound = probe_film(brief.film, brief.audio_track, cache), probe_sound(brief.music, cache)
    music = music_for(brief, sound, cache)
    survey = survey_film(film, cache)
    with stage("Finding the credits"):
        credits_frame = find_credits(survey, film.rate, embeddings_for(brief, cache))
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
    story_samples(material, rules)
    if burnt_in_text(material, rules) is None and material.preset.guards_text:
        note("Most of the film has text over it, so titles and logos are not kept out.")
    if brief.preset == "paper":
        return analysis
    story = material.services.story(story_end(material, rules))
    return analysis.model_copy(update={"story": _summary(story)})


def _summary(story: Story) -> str:
    moments = [each for shot in story.shots for each in shot.moments]
    cast = ", ".join(f"{x.id} like {x.looks_like} ({x.screen_s:.0f} s)" for x in story.characters)
    return (
        f"before the spoiler zone, scenes: {len(story.scenes)}; moments: {len(moments)}, of which "
        f"loud: {sum(each.loud for each in moments)}; characters, by {story.how}: {cast or 'none'}"
    )
