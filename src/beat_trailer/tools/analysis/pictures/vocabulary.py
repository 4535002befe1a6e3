"""What a card can name, and the phrases that a film's tone is judged by."""

Family = tuple[str, ...]
"""Nouns that the picture model mistakes for one another. The first is true of them all."""


def _nouns(text: str) -> tuple[str, ...]:
    return tuple(noun.strip() for noun in text.split(","))


def _families(text: str) -> tuple[Family, ...]:
    return tuple(tuple(map(str.strip, family.split("/"))) for family in _nouns(text))


ROLES = _families("""
    a baby, a soldier, a knight, a pirate, a cowboy, an astronaut, a wizard, a witch, a samurai,
    a clown, a dancer, a boxer, a bride, a chef, a nun, a police officer, a diver
""")
BEASTS = _families("""
    a rodent / a squirrel / a mouse / a rat / a hamster / a chinchilla / a beaver,
    a bird / an owl / an eagle / a parrot / a penguin / a chicken / a duck,
    a rabbit, a dog, a cat, a horse, a sheep, a goat, a cow, a pig, a llama, a fox, a wolf, a bear,
    a panda, a lion, a tiger, an elephant, a giraffe, a deer, a monkey, a koala, a hedgehog, a frog,
    a turtle, a snake, a crocodile, a fish, a shark, a whale, a dolphin, an octopus, a butterfly,
    a bee, an ant, a spider, a dragon, a dinosaur, a monster, an alien, a ghost, a zombie, a robot
""")
FIGURES = (*ROLES, *BEASTS)
NO_FIGURE = _nouns("""
    a young woman, a young man, a woman, a man, an old woman, an old man, a girl, a boy, a crowd,
    an empty landscape, an empty room, buildings, plants, an object, a vehicle, a hand, the sky,
    an abstract texture, food, darkness
""")
"""Plain people are among these: the model misjudges their age, and "A man" makes no card."""

SETTINGS = {
    "the countryside": "Out in the country",
    "a meadow": "In an open meadow",
    "a forest": "Deep in the forest",
    "a garden": "Somewhere in a garden",
    "a jungle": "Deep in the jungle",
    "a bamboo forest": "Among the bamboo",
    "a swamp": "Through the swamp",
    "a cave": "Deep in a cave",
    "a canyon": "Down the canyon",
    "a village": "In one village",
    "an old town": "In the old town",
    "a big city": "In the big city",
    "a ruined city": "Among the ruins",
    "a castle": "Behind castle walls",
    "a temple": "Within the temple",
    "a prison": "Behind prison walls",
    "a hospital": "Inside one hospital",
    "a laboratory": "Inside the laboratory",
    "a factory": "On the factory floor",
    "a circus": "At the circus",
    "a stadium": "Inside the stadium",
    "the desert": "Across the desert",
    "the snow": "Through the snow",
    "the mountains": "High in the mountains",
    "the plains": "Across the plains",
    "the ocean": "On the open ocean",
    "the rooftops": "Above the rooftops",
    "the savannah": "Across the savannah",
    "a battlefield": "On the battlefield",
    "outer space": "Out among the stars",
    "a farm": "Down on the farm",
    "an island": "On one island",
    "a beach": "Down by the shore",
    "a ship": "Aboard one ship",
    "the surface of the moon": "On the moon",
    "the open road": "On the open road",
    "an underwater world": "Beneath the waves",
}
"""Each place, and how a card puts the viewer there."""
GREEN: Family = _nouns(
    "the countryside, a meadow, a forest, a garden, a jungle, a swamp, the plains, the savannah"
)
PLACES = (GREEN, *((place,) for place in SETTINGS if place not in GREEN))
NO_PLACE = _nouns("""
    a close-up of a face, a close-up of an animal, a close-up of an object, a living room,
    a kitchen, an office, a restaurant, a dark interior, a street, the inside of a car, a market,
    a church, a mansion, a school, a train, a spaceship, machinery, the moon, the sky, fog,
    an abstract texture, darkness
""")

HUGE = (
    ("a huge, hulking creature", "a big fat animal", "a giant towering over the camera"),
    ("a tiny creature", "a small, slight animal", "a little baby animal"),
)
FEARSOME = (
    ("a fearsome, menacing creature", "a terrifying attack"),
    ("a friendly, harmless creature", "a cute companion"),
)

TONES = {
    "playful": (
        "a still from a funny cartoon comedy",
        "a cheerful, colourful animated family film",
        "a silly, goofy scene from a comedy",
        "a light-hearted sitcom",
    ),
    "epic": (
        "a still from an epic fantasy film",
        "a dark fantasy adventure",
        "a heroic quest in a mythical land",
        "a medieval legend",
    ),
    "future": (
        "a still from a science fiction film",
        "futuristic technology",
        "a dystopian future",
        "a film about space travel",
    ),
    "dread": (
        "a still from a horror film",
        "a creepy, terrifying scene",
        "a haunting supernatural mystery",
        "a gory slasher film",
    ),
    "action": (
        "a still from an action film",
        "a gritty crime thriller",
        "a war film",
        "a car chase or a shoot-out",
    ),
    "elegant": (
        "a still from a romantic film",
        "a tender love story",
        "a period costume drama",
        "a dreamy, poetic film",
    ),
    "classic": (
        "a still from a serious drama",
        "a sombre, tragic scene",
        "a historical drama",
        "an old black and white film",
    ),
    "modern": (
        "a still from a documentary",
        "real footage of everyday life",
        "a nature documentary",
        "an interview",
    ),
}
"""By the name of the card style that suits each."""


SUBJECTS = (*(noun for family in (*FIGURES, *PLACES) for noun in family), *NO_FIGURE, *NO_PLACE)
PHRASES = tuple(phrase for group in (*HUGE, *FEARSOME, *TONES.values()) for phrase in group)
