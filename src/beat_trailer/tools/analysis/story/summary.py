"""A `Story` from what each shot holds: its scenes and characters are sums over the shots."""

from collections import Counter, defaultdict
from collections.abc import Mapping, Sequence
from itertools import groupby

from beat_trailer.messages.base import Rate
from beat_trailer.messages.film import Shot
from beat_trailer.messages.story import CLEAR_FACE, Appearance, Character, Scene, ShotStory, Story
from beat_trailer.tools.analysis.pictures.wording import SPECIES


def summarise(
    shots: Sequence[Shot], held: list[ShotStory], rate: Rate, looks: Mapping[int, str], how: str
) -> Story:
    """`held` is what the first of the `shots` hold, and `looks` what each character looks like."""
    scenes = []
    for _, run in groupby(range(len(held)), lambda number: held[number].scene):
        numbers = list(run)
        seen: Counter[int] = Counter()
        for each in (each for number in numbers for each in held[number].appearances):
            seen[each.character] += each.end_frame - each.first_frame
        scenes.append(
            Scene(
                first_shot=numbers[0],
                last_shot=numbers[-1],
                first_frame=shots[numbers[0]].first_frame,
                end_frame=shots[numbers[-1]].last_frame + 1,
                characters=[character for character, _ in seen.most_common()],
            )
        )
    found: dict[int, list[tuple[int, Appearance]]] = defaultdict(list)
    for number, shot in enumerate(held):
        for each in shot.appearances:
            found[each.character].append((number, each))
    characters = [_character(found[each], rate, looks[each]) for each in sorted(found)]
    return Story(scenes=scenes, characters=characters, shots=held, how=how)


def _character(found: list[tuple[int, Appearance]], rate: Rate, looks_like: str) -> Character:
    best = max((each for _, each in found), key=lambda each: each.face)
    return Character(
        id=best.character,
        kind="figure" if looks_like in SPECIES else "face",
        looks_like=looks_like,
        shots=sorted({shot for shot, _ in found}),
        face_shots=sorted({shot for shot, each in found if each.face >= CLEAR_FACE}),
        screen_s=rate.seconds(sum(each.end_frame - each.first_frame for _, each in found)),
        portrait_frame=(best.first_frame + best.end_frame) // 2,
    )
