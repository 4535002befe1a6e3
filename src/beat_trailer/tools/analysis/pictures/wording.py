"""The fixed phrases that pictures are compared with."""

from typing import NamedTuple

from beat_trailer.tools.analysis.pictures import vocabulary


class Contrast(NamedTuple):
    """A raw cosine says little, so a quality is the lead of some phrases over their opposites."""

    toward: tuple[str, ...]
    against: tuple[str, ...]


TEXT = Contrast(
    (
        "opening credits text over a film scene",
        "a movie title written over the picture",
        "end credits, a list of names",
        "a studio logo",
        "a title card with text",
        "television colour bars",
        "a film clapperboard",
        "a film leader countdown",
    ),
    (
        "a scene from a film",
        "a landscape",
        "a person",
        "a close-up of a face",
        "a dark scene",
        "a still from an animated film",
        "a room",
        "fog",
        "a film still with no text",
        "a street",
        "an object",
    ),
)
LETTERING = Contrast(
    ("text written over a picture", "a caption", "words in a clear font", "a name in the credits"),
    (
        "a blurry picture with no text",
        "a texture",
        "a pattern",
        "a close-up of an object",
        "a face",
        "a landscape",
    ),
)
"""For a small patch of a frame, where `TEXT` is for the whole."""
STRIKING = Contrast(
    (
        "a stunning cinematic shot",
        "an epic, beautiful film still",
        "a dramatic, well-lit shot with a clear subject",
    ),
    (
        "a dull, murky shot",
        "a blurry, unrecognisable image",
        "an underexposed frame where nothing can be seen",
    ),
)
INTENSE = Contrast(
    ("an intense action scene", "a violent fight", "a fast chase", "a moment of danger and fear"),
    ("a calm, quiet scene", "people talking", "a peaceful view", "someone resting"),
)
FACE = Contrast(
    ("a close-up of a face", "a character with an emotional expression"),
    ("a landscape", "an object", "the back of someone's head", "an empty place"),
)
WIDE = Contrast(
    ("a wide establishing shot", "a vast landscape or skyline"),
    ("a close-up of a face", "an object", "a close-up"),
)
TENDER = Contrast(
    (
        "a tender moment between friends",
        "caring for someone",
        "two characters meeting",
        "a happy, smiling character",
    ),
    ("a violent fight", "an empty place", "a lonely figure", "a moment of danger and fear"),
)
SHAKEN = Contrast(
    ("a shocked, frightened face", "a sad, grieving face", "an angry, determined face"),
    ("a calm, neutral face", "a happy, smiling face", "a landscape", "an object"),
)
THREAT = Contrast(
    ("a menacing villain", "a huge monster attacking", "a sudden attack", "a disaster"),
    ("a friendly character", "a calm, quiet scene", "a peaceful view", "a landscape"),
)
ALERT = Contrast(
    ("a face with wide open eyes", "an intense gaze", "a face looking at the camera"),
    ("a face with closed eyes", "a face looking down", "someone asleep", "a blinking face"),
)
CONTRASTS = (TEXT, LETTERING, STRIKING, INTENSE, FACE, WIDE, TENDER, SHAKEN, THREAT, ALERT)


def _listed(phrases: str) -> tuple[str, ...]:
    return tuple(phrase.strip() for phrase in phrases.split(","))


EVERYDAY = """
    man, woman, child, baby, old person, crowd, soldier, warrior, face, hand, eye, feet, silhouette,
    dog, cat, horse, bird, fish, insect, reptile, farm animal, wild animal, monster, robot,
    car, truck, train, boat, aircraft, bicycle, machine, computer, phone, screen, gun, sword, tool,
    book, food, drink, table, chair, bed, door, window, wall, stairs, lamp, clothes, bag, toy,
    musical instrument, painting, statue, sign, rope, box, jewellery,
    room, kitchen, office, corridor, shop, stage, laboratory, house, tower, church, ruins, bridge,
    street, city, village, roof, market, road, field, forest, tree, flowers, mountain, rocks, cave,
    desert, beach, sea, river, sky, clouds, sunset, night, moon, outer space,
    snow, rain, fog, fire, smoke, explosion, water, light, darkness, blur, pattern,
    fight, running, dancing, sport, conversation, sleeping, walking, flying, kiss
"""
"""What a frame could show in place of a subject. A subject must outdo these to count as seen."""

RIVALS = _listed(EVERYDAY)

_EITHER = _listed("a face, a nose, a mouth, an eye")
_FACE = _listed("a human face, a man's face, a woman's face, a beard, a forehead")
_HAIR = _listed("hair, the back of a head, a hat")
_BODY = _listed("a hand, an arm, clothes, a torso, legs, a neck, a jacket")
_PERSON = (*_FACE, *_HAIR, *_BODY, *_listed("a head, a person, a man, a woman, a child"))
SPECIES = _listed("""
    a dog, a cat, a horse, a cow, a sheep, a pig, a deer, a bear, a wolf, a fox, a lion,
    an elephant, a rabbit, a mouse, a squirrel, a bird, an owl, a duck, a chicken, a penguin,
    a fish, a shark, a frog, a lizard, a snake, a turtle, a dinosaur, a dragon, an insect,
    a butterfly, a spider, a robot, an alien, a monster, a ghost, a skeleton, a puppet
""")
_CREATURE = (
    *SPECIES,
    *_listed("an animal, a creature, a reptile, a cartoon animal, an animal's face, fur, a wing"),
)
_SETTING = _listed("""
    a wall, a floor, a room, furniture, a building, a street, a landscape, the sky, the ground,
    a rock, a cave, a mountain, snow, a tree, plants, grass, water, fire, fog, light, darkness,
    a blurry background, a black background, an object, a machine, a vehicle, a weapon, food, wood,
    text
""")
KINDS = (_PERSON, _CREATURE, _EITHER, _SETTING)
"""What a patch of a picture may belong to."""
PARTS = ((*_EITHER, *_FACE, "an animal's face"), _HAIR, (*_BODY, "fur", "a wing"))
"""Which part of a person or a creature it may be."""

WOMEN = _listed("a girl, a young woman, a middle-aged woman, an old woman")
MEN = _listed("a boy, a young man, a middle-aged man, an old man")
_MARKS = _listed("""
    black hair, brown hair, blond hair, red hair, grey hair, long hair, short hair, curly hair,
    a fringe, dark skin, brown skin, pale skin, glasses, a round face, a thin face, wrinkles
""")
TRAITS = (
    *WOMEN,
    *MEN,
    *SPECIES,
    *(f"a {who} with {mark}" for who in ("man", "woman") for mark in _MARKS),
    *_listed("a baby, a bald man, a man with a beard, a man with a moustache, a clean-shaven man"),
    *(f"an animal with {colour} fur" for colour in ("white", "black", "brown", "grey", "orange")),
    *(f"a {colour} creature" for colour in ("green", "blue", "red", "yellow")),
)
"""The ways in which one character differs from another, whatever the light, pose and place."""


def showing(subject: str) -> str:
    return f"a film still showing {subject}"


def fixed_phrases() -> list[str]:
    qualities = [phrase for contrast in CONTRASTS for side in contrast for phrase in side]
    figures = [phrase for group in (*KINDS, *PARTS, TRAITS) for phrase in group]
    cards = [*map(showing, vocabulary.SUBJECTS), *vocabulary.PHRASES]
    return list(dict.fromkeys([*qualities, *map(showing, RIVALS), *figures, *cards]))
