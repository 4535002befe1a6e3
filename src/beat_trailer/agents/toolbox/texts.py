"""The cut and the film as a model reads them. Times are plain seconds, as the tools take them.

Text from the film or from a card is quoted as JSON, so that it cannot pass for our own.
"""

import json
from collections.abc import Iterator, Sequence
from itertools import chain

import numpy as np

from beat_trailer.messages.base import SAMPLE_RATE, Span
from beat_trailer.messages.conversation import Memory
from beat_trailer.messages.cut import Card, Clip, Cue, Cut, Line
from beat_trailer.messages.dialogue import SpokenLine
from beat_trailer.messages.rules import Rules, Scoped
from beat_trailer.messages.story import Story
from beat_trailer.tools.analysis.dialogue.payoffs import grouped
from beat_trailer.tools.analysis.dialogue.worth import strength
from beat_trailer.tools.editing.guard import story_end, story_script, usable_frames
from beat_trailer.tools.editing.items import AnyItem, name
from beat_trailer.tools.editing.material import Material
from beat_trailer.tools.editing.parts import placed_parts

ACTION, DARK_SHARE = 0.55, 0.15
"""A shot is called action from this degree, and dark if it is among this share of the film."""
MOST_CHARACTERS, MOST_GONE, MOST_LINE_CHARACTERS = 8, 8, 160


def quoted(text: str) -> str:
    return json.dumps(text, ensure_ascii=False)


def cut_text(cut: Cut, material: Material) -> str:
    """Its music, rules and outline, and then every item in the order of time."""
    seconds = cut.rate.seconds
    beat_s = seconds(float(np.median([step.frames for step in cut.steps] or [0])))
    acts = ", ".join(f"{act.name} at {seconds(act.at_frame):.1f}" for act in cut.acts)
    parts = [
        times(Span(start_s=x / SAMPLE_RATE, end_s=(x + part.samples) / SAMPLE_RATE))
        for part in cut.music_parts
        for x in [part.source_sample]
    ]
    rows = [
        f"Length {cut.length_s:.1f}. A beat lasts {beat_s:.2f}. Lettering: {cut.card_style}.",
        f"The music plays {', '.join(parts)} of the track. Its acts: {acts}.",
        "Rules: " + "; ".join(_rules(cut, material)) + ".",
    ]
    for part, frames in placed_parts(cut):
        scenes = ", ".join(map(times, part.scenes)) or "anywhere"
        rows.append(f"Outline, {part.name}: from {seconds(frames.start):.1f}, film {scenes}")
    if cut.mostly_gaps:
        rows.append("Its shots and lines are yet to be chosen.")
    rows += [f"Waiting card: {quoted(text)}" for text in cut.word_gaps.texts]
    items = sorted(cut.items(), key=lambda item: cut.place_of(item).at_frame)
    return "\n".join([*rows, *(item_text(cut, item, material) for item in items)])


def item_text(cut: Cut, item: AnyItem, material: Material) -> str:
    """Its id, what the user calls it, its time in the trailer, and what it holds."""
    lies = cut.place_of(item)
    during = times(material.facts.span(lies.at_frame, lies.end_frame))
    if isinstance(item, Clip):
        called = name(cut, item)
        facts = [f"film {times(item.source(cut.rate))}"]
        facts += shot_facts(material, cut.rules, item.source_frames)
        facts += [f"in sync with {line.id}" for line in cut.lines if cut.in_sync(item, line)]
        facts += [f"{item.opens_with} in"] * (item.opens_with != "cut")
        facts += ["fades out"] * bool(item.fade_out_frames)
    elif isinstance(item, Card):
        called = f"card {cut.taglines.index(item) + 1}" if item.role == "tagline" else item.role
        facts = [quoted(item.text), *["over the picture"] * any(map(item.overlaps, cut.clips))]
        facts += [f"case {item.case}"] * (item.case != "style")
        facts += [f"size {item.size:g}"] * (item.size != 1)
    elif isinstance(item, Line):
        called = f"line {cut.lines.index(item) + 1}"
        facts = [_said(item.text), f"film {times(item.source)}"]
    elif isinstance(item, Cue):
        called, facts = {"hit": "hit", "swell": "swell"}.get(item.kind, f"music {item.kind}"), []
    else:
        called, facts = "film's own sound", [f"film {times(item.source)}"]
    if gain_db := getattr(item, "gain_db", 0):
        facts.append(f"{gain_db:+.0f} dB")
    facts += ["placed by hand"] * (item.reason == "request") + ["LOCKED"] * item.locked
    return ", ".join([f"{item.id} = {called}", during, *facts])


def shot_facts(material: Material, rules: Rules, frames: slice) -> list[str]:
    """The scene, the scale and the characters of these frames of one shot, as far as is known."""
    facts, story = material.facts, _story(material, rules)
    if (number := facts.shot_at(frames.start)) >= len(story.shots):
        return []
    shot, luma = story.shots[number], facts.survey.luma
    cast = dict.fromkeys(str(each.character) for each in story.appearances(frames))
    dark = luma[frames].mean() < np.quantile(luma[facts.survey.stills.frames], DARK_SHARE)
    return [
        f"scene {shot.scene + 1}",
        shot.scale,
        *[f"character {'+'.join(cast)}"] * bool(cast),
        *["action"] * (shot.action >= ACTION),
        *["dark"] * bool(dark),
    ]


def gone_text(memory: Memory, cut: Cut) -> str:
    """What earlier requests took out, the latest first, for a request that wants it back."""
    rows = [
        f"clip of film {times(clip.source(cut.rate))}, which was at "
        f"{cut.rate.seconds(clip.at_frame):.1f}"
        for clip in memory.gone_clips[:MOST_GONE]
    ]
    rows += [f"line {_said(x.text)}, film {times(x.source)}" for x in memory.gone_lines[:MOST_GONE]]
    rows += [
        f"{card.role} {quoted(card.text)}, which was at {cut.rate.seconds(card.at_frame):.1f}"
        for card in memory.gone_cards[:MOST_GONE]
    ]
    return "\n".join(rows)


def film_text(material: Material, rules: Rules, most_scenes: int) -> str:
    """The characters and the scenes that may be shown. Of too many scenes, the longest."""
    facts, story, usable = material.facts, _story(material, rules), usable_frames(material, rules)
    rows = [
        f"character {each.id}{f' ({quoted(each.name)})' * bool(each.name)}: perhaps "
        f"{each.looks_like}, on screen for {each.screen_s:.0f} s, best seen at "
        f"{facts.rate.seconds(each.portrait_frame):.1f}"
        for each in story.characters[:MOST_CHARACTERS]
    ]
    sizes = {n: usable[x.first_frame : x.end_frame].sum() for n, x in enumerate(story.scenes)}
    shown = sorted(filter(sizes.__getitem__, sizes), key=sizes.__getitem__, reverse=True)
    for number in sorted(shown[:most_scenes]):
        scene = story.scenes[number]
        span = facts.span(scene.first_frame, min(scene.end_frame, story_end(material, rules)))
        action = np.mean([story.shots[shot].action >= ACTION for shot in scene.shots])
        cast = "+".join(map(str, scene.characters[:3]))
        rows.append(
            f"scene {number + 1}: {span.start_s:.0f}-{span.end_s:.0f}"
            + f", character {cast}" * bool(cast)
            + ", action" * bool(action > 1 / 3)
        )
    if len(shown) > most_scenes:
        rows.append(f"({len(shown) - most_scenes} shorter scenes lie between these.)")
    return "\n".join(rows)


def usable_lines(material: Material, rules: Rules) -> list[SpokenLine]:
    return story_script(material, rules).lines


def lines_text(material: Material, rules: Rules, lines: Sequence[SpokenLine], most: int) -> str:
    """In film order, in about `most` characters. Of too many lines, the strongest exchanges."""
    story, rows, size = _story(material, rules), {}, 0
    for line in chain.from_iterable(sorted(grouped(lines), key=strength, reverse=True)):
        if size > most:
            break
        frames = material.facts.frames(line)
        speaker, pitch = story.speaker(frames), story.pitch(frames)
        rows[line.start_s] = (
            f"film_s {(line.start_s + line.end_s) / 2:.1f} (plays {times(line)}"
            + f", character {speaker} seen" * bool(speaker)
            + f", {pitch} voice" * bool(pitch)
            + ", taken out earlier" * line.is_among(rules.banned_lines)
            + f") {_said(line.text)}"
        )
        size += len(rows[line.start_s])
    left = [f"({len(lines) - len(rows)} more; search_lines finds them.)"] * (len(rows) < len(lines))
    return "\n".join([*(rows[at] for at in sorted(rows)), *left]) or "There is no usable line."


def _rules(cut: Cut, material: Material) -> Iterator[str]:
    def where(rule: Scoped) -> str:
        during = Span(start_s=rule.start * cut.length_s, end_s=rule.end * cut.length_s)
        return "" if rule.everywhere else f" during {times(during)}"

    rules = cut.rules
    end_s, film_s = cut.rate.seconds(story_end(material, rules)), material.facts.length_s
    credits_s = cut.rate.seconds(material.facts.credits_frame)
    yield f"the film lasts {film_s:.0f}, and its story {credits_s:.0f}"
    yield f"spoiler share {rules.spoiler_share:g}, which hides the story from {end_s:.0f}"
    yield from (f"film {times(span)} is kept out" for span in rules.keep_out)
    yield from [f"only film {', '.join(map(times, rules.only))}"] * bool(rules.only)
    yield from (f"{x.stance} of {quoted(x.phrase)}{where(x)}" for x in rules.subjects)
    yield from (f"mood {quoted(x.word)}{where(x)}" for x in rules.moods)
    yield from (f"pace {x.steps:+g}{where(x)}" for x in rules.paces)
    yield from ["no dialogue"] * (not rules.dialogue)
    yield from ["only the user's own cards"] * (not rules.taglines)
    yield from (f"{stem} {db:+g}" for stem, db in cut.levels.model_dump().items() if db)


def _story(material: Material, rules: Rules) -> Story:
    return material.services.story(story_end(material, rules))


def _said(text: str) -> str:
    return quoted(text[:MOST_LINE_CHARACTERS])


def times(span: Span) -> str:
    return f"{span.start_s:.1f}-{span.end_s:.1f}"
