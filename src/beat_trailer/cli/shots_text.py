"""A film's index as tables."""

from collections import defaultdict
from collections.abc import Iterator

from beat_trailer.messages.base import clock
from beat_trailer.messages.film import FilmFacts, shot_at
from beat_trailer.messages.story import FilmIndex, ShotStory


def cuts_text(facts: FilmFacts) -> Iterator[str]:
    yield "shot    first     last  opens with"
    for number, shot in enumerate(facts.shots):
        yield f"{number:4} {shot.first_frame:8} {shot.last_frame:8}  {shot.opens_with}"


def index_text(index: FilmIndex) -> Iterator[str]:
    story = index.story

    def time(frame: int) -> str:
        return clock(index.rate.seconds(frame))

    def described(number: int, held: ShotStory) -> str:
        who = " ".join(f"{x}{'*' * (x in speakers[number])}" for x in held.characters)
        across = f"{held.subject.left + held.subject.width / 2:.0%}" if held.subject else ""
        moments = " ".join(time(each.frame) + "!" * each.loud for each in held.moments)
        start = f"{held.scene + 1:5}  {held.scale:6}  {held.action:6.2f}  {across:>7}"
        return f"{start}  {who:10}  {moments}"

    speakers: dict[int, set[int | None]] = defaultdict(set)
    for span in index.speech:
        frames = range(index.rate.frame(span.start_s), index.rate.frame(span.end_s))
        speaker = story.speaker(frames)
        for each in story.appearances(frames):
            speakers[shot_at(index.shots, each.first_frame)].add(speaker)

    heading, *rows = cuts_text(index)
    yield f"{heading}  scene  scale   action  subject  characters  moments"
    for number, row in enumerate(rows):
        more = described(number, story.shots[number]) if number < len(story.shots) else ""
        yield f"{row:{len(heading)}}  {more}".rstrip()
    yield "* is seen speaking; ! is loud; subject is how far across the picture it is."
    if len(story.shots) < len(rows):
        yield f"Shots from {len(story.shots)} on are spoilers or credits, and were not looked at."
    yield "\nscene     from       to      shots  characters"
    for number, scene in enumerate(story.scenes, 1):
        shots, who = f"{scene.first_shot}-{scene.last_shot}", " ".join(map(str, scene.characters))
        times = f"{time(scene.first_frame):>8} {time(scene.end_frame):>8}"
        yield f"{number:5} {times} {shots:>10}  {who}".rstrip()
    if not story.characters:
        yield "\nNo characters were found."
        return
    yield "\ncharacter  on screen  shots  best seen  looks like          name"
    for member in story.characters:
        counts = f"{member.id:9} {member.screen_s:8.0f} s {len(member.shots):6}"
        known_as = f"{member.looks_like:18}  {member.name}"
        yield f"{counts} {time(member.portrait_frame):>10}  {known_as}".rstrip()
