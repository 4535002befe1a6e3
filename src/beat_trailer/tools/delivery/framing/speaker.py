"""Which of the faces in a clip speaks its line."""

from dataclasses import replace

import numpy as np

from beat_trailer.aligner.arrays import Floats
from beat_trailer.messages.media import Film
from beat_trailer.store.cache import Cache
from beat_trailer.tools.analysis.pictures import figures
from beat_trailer.tools.analysis.pictures.credits import find_credits
from beat_trailer.tools.analysis.pictures.embeddings import Embeddings
from beat_trailer.tools.analysis.story.index import index_story, usual_end
from beat_trailer.tools.analysis.survey.survey import survey_film
from beat_trailer.tools.delivery.framing.heads import Head

LISTENER = 0.5
"""The most that another head weighs beside the speaker's."""


def speakers_look(film: Film, spoken: slice, cache: Cache) -> Floats | None:
    """The look of the character whom the film's index takes to speak during these frames.

    The film is analysed first, if the cache does not have that.
    """
    survey, embeddings = survey_film(film, cache), Embeddings(cache)
    credits_frame = find_credits(survey, film.rate, embeddings)
    early_end = usual_end(credits_frame)
    until_frame = early_end if spoken.stop <= early_end else credits_frame
    story = index_story(film, survey, cache, credits_frame, until_frame)
    if not (who := story.character(story.speaker(spoken) or 0)):
        return None
    still = int(np.abs(survey.stills.frames - who.portrait_frame).argmin())
    shown = figures.unpack(embeddings.layouts(survey, [still]))[2]
    return shown.look[shown.face_area.argmax()] if len(shown) else None


def favouring(look: Floats, heads: list[Head], layout: Floats) -> list[Head]:
    """The heads of one still, with the weightiest now that of the figure most like `look`."""
    shown = figures.unpack(layout)[2]
    if len(shown) < 2 or len(heads) < 2:
        return heads
    box = shown.head_box[(shown.look @ look).argmax()]
    own = [
        head for head in heads if (box[:2] <= head.centre).all() & (head.centre <= box[2:]).all()
    ]
    if not own:
        return heads
    most = heads[0].weight
    others = (each for each in heads if each is not own[0])
    return [
        replace(own[0], weight=most),
        *(replace(each, weight=LISTENER * each.weight) for each in others),
    ]
