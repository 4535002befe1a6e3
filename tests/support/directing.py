"""A cut of the synthetic film that is laid out by hand, so that notes can name its items.

Clips last 2 s, but for clip 3, which lasts 5. The cards follow clips 7 and 16.
"""

from beat_trailer.messages.base import clock
from beat_trailer.messages.cut import Act, Card, Clip, Line
from beat_trailer.tools.editing.items import with_ids
from support.synthetic import SUBJECTS, TITLE, first_cut

PICTURES = {1: "snow", 2: "old man", 3: "alley", 6: "soup bowl", 8: "blood", 11: "sunset"}
PICTURES |= {14: "desert", 18: "forest", 20: "market", 24: "dragon"}
"""What each clip shows. The others show nothing that has a name."""
CLIPS = 25
CARDS = {7: "One friend lost", 16: "Every legend has a beginning"}
LINES = {4: "What brings you to this land?", 5: "I am searching for someone."}
LINES |= {13: "A dangerous quest for a lone hunter."}
ACTS = {"opening": 0, "set-up": 9, "escalation": 19, "climax": 39, "title": 57}
SLATE = "In cinemas March 3"


def laid_out(material):
    cut, shots = first_cut(material), material.facts.survey.facts.shots
    frame, plain = cut.rate.frame, iter(range(80, 100))
    spoken = {line.text: line for line in material.services.lines}
    clips, cards, lines, at = [], [], [], 0
    for number in range(1, CLIPS + 1):
        shot = (
            SUBJECTS[PICTURES[number]][-3 if number == 24 else 0]
            if number in PICTURES
            else next(plain)
        )
        place = {"at_frame": at, "frames": frame(5 if number == 3 else 2)}
        clips.append(Clip(**place, source_frame=shots[shot].first_frame + 2, reason="chosen"))
        if line := spoken.get(LINES.get(number)):
            sound = {"at_sample": cut.rate.sample(at), "samples": cut.rate.sample(frame(2))}
            source = cut.rate.sample(frame(line.start_s))
            lines.append(Line(**sound, source_sample=source, text=line.text, reason="chosen"))
        at += place["frames"]
        if number in CARDS:
            cards.append(Card(at_frame=at, frames=frame(2), text=CARDS[number]))
            at += frame(2)
    for role, text in (("title", TITLE), ("slate", SLATE)):
        cards.append(Card(at_frame=at, frames=cut.frames - at, text=text, role=role))
    acts = [Act(name=name, at_frame=frame(at_s)) for name, at_s in ACTS.items()]
    items = {"clips": clips, "cards": cards, "lines": lines, "effects": [], "cues": []}
    return with_ids(cut.model_copy(update=items | {"acts": acts, "scores": {}}))


def shorthand(op, cut, material):
    """Such as "move 3 after 9". Items go by number, and film times by what is planted there."""
    names = {clip.id: str(number) for number, clip in enumerate(cut.clips, 1)}
    names |= {line.id: f"line{number}" for number, line in enumerate(cut.lines, 1)}
    names |= {card.id: card.role for card in cut.cards}
    names |= {card.id: f"card{number}" for number, card in enumerate(cut.taglines, 1)}

    def planted(at_s):
        shot = material.facts.shot_at(cut.rate.frame(at_s))
        said = [line.text for line in material.services.lines if line.start_s < at_s < line.end_s]
        shown = [name for name, shots in SUBJECTS.items() if shot in shots]
        return f"<{(said if op.op == 'add_line' else shown or [clock(at_s)[:-2]])[-1]}>"

    def words(field, value):
        if isinstance(value, dict):
            return [word for each in value.items() for word in words(*each)]
        if isinstance(value, list):
            return [word for each in value for word in words(field, each)]
        if field == "film_s":
            return [planted(value)]
        if isinstance(value, float):
            return [f"{round(value, 1):g}"]
        quoted = field in ("text", "texts")
        return [f'"{value}"' if quoted else names.get(value, str(value))]

    return " ".join([op.op, *words("", op.model_dump(exclude_defaults=True))])
