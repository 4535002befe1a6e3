"""The migration from format 1, which release 0.1 wrote. The stored files are never changed.

Format 1 kept a "draft" beside each cut: the requests so far as `controls`, a `plan` and a
`selection`. Their facts now live in the cut. A request that was not in words was `wishes`, and is
now operations. Each function takes format 1's plain JSON values, so none of its classes is kept.
"""

from collections import Counter
from collections.abc import Callable, Iterator
from typing import Any
from zlib import crc32

from beat_trailer.messages import operations as ops
from beat_trailer.messages.base import Span
from beat_trailer.messages.critique import Critique, Finding
from beat_trailer.messages.cut import Clip, Cut, Line
from beat_trailer.messages.music import Step
from beat_trailer.messages.run import Job, JobRecord, Round, Version

Fields = dict[str, Any]

REASONS = {"score": "chosen", "line": "line", "pin": "request"}
LATER_WISHES = {"adds_cards": False, "gaps": []}
"""With their defaults: the earliest files of format 1 lack them."""


def version(old: Fields) -> Version:
    """From a version.json."""
    rounds = []
    for each in old["rounds"]:
        cut = _cut(each["cut"], each["draft"], old["brief"])
        rounds.append(Round(cut=cut, critique=_critique(each["critique"], cut)))
    draft = old["rounds"][old["delivered"]]["draft"]
    return Version.model_validate(
        old
        | {
            "format": 2,
            "base": old["parent"],
            "rounds": rounds,
            "scorer": draft["selection"]["scorer"],
            "story_end_s": draft["plan"]["story_end_s"],
        }
    )


def job(order: Fields, cut_of: Callable[[int], Cut]) -> JobRecord:
    """From an order.json. `cut_of` gives the cut of one of the run's versions."""
    old, parent = order["job"], order["parent"]
    cut = None if parent is None else cut_of(parent)
    new = Job(
        brief=old["brief"],
        instruction=old["instruction"],
        operations=list(_operations(LATER_WISHES | old["wishes"], cut)),
        cut=cut,
        seen=old["seen"],
        review=old["review"],
        render_anyway=True,
    )
    return JobRecord(job=new, parent=parent, output=order["output"], thread=order["thread"])


def unrendered(draft: Fields, brief: Fields, parent: Cut | None) -> Cut:
    """From a draft in a checkpoint, which has no transitions or effects yet.

    The clips that lie as they did in `parent` keep theirs, and the Assembler finishes the others.
    """
    choices = draft["selection"]["choices"]
    fields = (
        _pick(brief, "film", "music", "audio_track", "dialogue_stem", "font", "logo")
        | _pick(
            draft["plan"], "rate", "frames", "cards", "card_style", "music_parts", "lines", "acts"
        )
        | {
            "clips": [_pick(x, "at_frame", "frames", "source_frame", "speed") for x in choices],
            "effects": [],
            "loudness": brief["render"]["loudness"],
        }
    )
    cut = _cut(fields, draft, brief)
    return _finished_as(parent, cut) if parent else cut


def _cut(old: Fields, draft: Fields, brief: Fields) -> Cut:
    """Format 1 had no ids. Each is made from its item's content, so that all versions agree."""
    controls, plan, choices = draft["controls"], draft["plan"], draft["selection"]["choices"]
    given = Counter[str]()

    def named(item: Fields, name: str, reason: str, locked: bool = False) -> Fields:
        given[name] += 1
        id_ = name if given[name] == 1 else f"{name}-{given[name]}"
        return item | {"id": id_, "reason": reason, "locked": locked}

    clips = [
        named(clip, f"c-{clip['source_frame']}", REASONS[why["reason"]], why["reason"] == "pin")
        for clip, why in zip(old["clips"], choices, strict=True)
    ]
    written = "chosen" if controls["taglines"] is None else "request"
    cards = [
        named(card, f"t-{crc32(card['text'].encode()):x}", written)
        if card["role"] == "tagline"
        else named(card, card["role"], "request")
        for card in old["cards"]
    ]
    pinned = [Span(**span) for span in controls["pinned_lines"]]
    lines = [
        named(x, f"l-{x['source_sample']}", "chosen", any(map(Line(**x).source.overlaps, pinned)))
        for x in old["lines"]
    ]
    return Cut.model_validate(
        old
        | {
            "version": 2,
            "clips": clips,
            "cards": cards,
            "lines": lines,
            "effects": [named(x, f"e-{x['source_sample']}", "chosen") for x in old["effects"]],
            "rules": _rules(controls, plan, brief),
            "scores": {
                clip["id"]: _pick(why, "terms", "runners_up")
                for clip, why in zip(clips, choices, strict=True)
                if why["terms"] or why["runners_up"]
            },
            "steps": [_pick(x, *Step.model_fields) for x in plan["steps"] if x["act"] != "title"],
        }
    )


def _rules(controls: Fields, plan: Fields, brief: Fields) -> Fields:
    asked = [span | {"reason": "banned by request"} for span in controls["bans"]]
    faulted = [_pick(x, "start_s", "end_s", "reason") for x in plan["exclusions"] if x["by_critic"]]
    return (
        _pick(controls, "spoiler_share", "keep_out", "banned_lines", "subjects", "dialogue", "seen")
        | _pick(brief, "cards_over_picture", "music_range")
        | {
            "only": _ranges(controls),
            "bans": asked + faulted,
            "moods": [{"word": controls["mood"]}] if controls["mood"] else [],
            "paces": [{"steps": controls["pace_steps"]}] if controls["pace_steps"] else [],
            "taglines": controls["taglines"] is None,
        }
    )


def _ranges(fields: Fields) -> list[Span]:
    """The parts of the film to keep to. Format 1 had one range, and the gaps in it."""
    if not (whole := fields["only"]):
        return []
    gaps = sorted((gap["start_s"], gap["end_s"]) for gap in fields.get("gaps", []))
    edges = [whole["start_s"], *(edge for gap in gaps for edge in gap), whole["end_s"]]
    return [Span(start_s=a, end_s=b) for a, b in zip(edges[::2], edges[1::2], strict=True)]


def _critique(old: Fields, cut: Cut) -> Critique:
    """A finding's ban becomes the removal of the clip that it was found in."""
    findings = []
    for each in old["findings"]:
        fields = {name: value for name, value in each.items() if name != "ban"}
        if each["ban"]:
            at_frame = cut.rate.frame(each["at_s"])
            clip = next((x for x in cut.clips if at_frame < x.end_frame), cut.clips[-1])
            fields |= {"source": each["ban"], "fix": ops.Remove(id=clip.id, because=each["text"])}
        findings.append(Finding.model_validate(fields))
    return Critique.model_validate(old | {"findings": findings})


def _finished_as(parent: Cut, cut: Cut) -> Cut:
    """With the transitions and effects of the clips that lie as they did in `parent`."""
    before = {clip.id: clip for clip in parent.clips}
    same = [
        was
        for clip in cut.clips
        if (was := before.get(clip.id))
        and (was.at_frame, was.frames) == (clip.at_frame, clip.frames)
    ]

    def finished(clip: Clip) -> Clip:
        if (was := before.get(clip.id)) is None or was not in same:
            return clip
        fields = was.model_dump(include={"opens_with", "transition_frames", "fade_out_frames"})
        if was.opens_with == "dissolve" and parent.clip_before(was) not in same:
            fields |= {"opens_with": "cut", "transition_frames": 0}
        return clip.model_copy(update=fields)

    effects = [x for x in parent.effects if any(parent.in_sync(clip, x) for clip in same)]
    return cut.model_copy(update={"clips": list(map(finished, cut.clips)), "effects": effects})


def _operations(wishes: Fields, cut: Cut | None) -> Iterator[ops.Operation]:
    """Edits come first, because they point into `cut` as it stands."""
    for edit in wishes["edits"]:
        yield from _edit(edit, cut) if cut else []
    if wishes["length_s"] is not None:
        yield ops.SetLength(seconds=wishes["length_s"])
    elif wishes["length_factor"] and cut:
        yield ops.SetLength(seconds=round(cut.length_s * wishes["length_factor"]))
    if wishes["spoiler_limit"] is not None:
        yield ops.SetSpoilerShare(share=wishes["spoiler_limit"])
    elif (least := wishes["spoiler_share"]) is not None:
        yield ops.SetSpoilerShare(share=least and max(least, cut.rules.spoiler_share if cut else 0))
    if wishes["card_style"]:
        yield ops.SetCardStyle(style=wishes["card_style"])
    if wishes["title"] is not None:
        yield ops.SetTitle(text=wishes["title"])
    if wishes["adds_cards"]:
        yield from (ops.AddCard(text=text) for text in wishes["taglines"] or [])
    elif wishes["taglines"] is not None:
        yield ops.SetTaglines(texts=wishes["taglines"])
    if wishes["dialogue"] is not None:
        yield ops.FindLines() if wishes["dialogue"] else ops.NoDialogue()
    if wishes["only"]:
        yield ops.UseOnly(film=_ranges(wishes))
    if wishes["mood"]:
        yield ops.SetMood(word=wishes["mood"])
    if wishes["pace_steps"]:
        yield ops.SetPace(steps=min(max(wishes["pace_steps"], -3), 3))
    yield from (ops.SetSubject(**subject) for subject in wishes["subjects"])
    yield from (ops.KeepOut(film=span) for span in wishes["keep_out"])
    yield from (ops.BanShot(film_s=at_s) for at_s in wishes["bans_s"])
    yield from (ops.Insert(film_s=at_s, lock=True) for at_s in wishes["pins_s"])


def _edit(edit: Fields, cut: Cut) -> Iterator[ops.Operation]:
    """To keep or drop clips or lines, which are named by a number, a time or an act."""
    items: list[Clip | Line] = [*(cut.lines if edit["of"] == "line" else cut.clips)]
    for index, item in enumerate(items):
        lies = cut.place_of(item)
        if not (
            edit["number"] in (index + 1, index - len(items))
            or edit["act"] == cut.act_at(lies.at_frame)
            or (
                edit["at_s"] is not None
                and lies.at_frame <= edit["at_s"] * cut.rate.fps < lies.end_frame
            )
        ):
            continue
        if edit["action"] == "keep":
            yield ops.Lock(id=item.id)
            continue
        if item.locked:
            yield ops.Unlock(id=item.id)
        if edit["runner_up"]:
            frame = cut.scores[item.id].runners_up[edit["runner_up"] - 1].source_frame
            yield ops.Replace(id=item.id, film_s=cut.rate.seconds(frame + lies.frames // 4))
        else:
            yield ops.Remove(id=item.id)


def _pick(fields: Fields, *names: str) -> Fields:
    return {name: fields[name] for name in names}
