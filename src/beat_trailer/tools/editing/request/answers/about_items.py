"""Answers about clips, cards and lines of the cut: what they are, and why they are there."""

from collections.abc import Sequence
from dataclasses import replace

from beat_trailer.messages.base import Span, clock
from beat_trailer.messages.cut import Clip, Cut, Line
from beat_trailer.tools.editing.items import AnyItem, name, sentence
from beat_trailer.tools.editing.listing import describe
from beat_trailer.tools.editing.request.context import Meaning, Scope
from beat_trailer.tools.editing.request.lookup.shots import is_person, things_in
from beat_trailer.tools.editing.request.lookup.targets import find, is_film_time, kind_of, referent
from beat_trailer.tools.editing.request.lookup.timeline import span_of
from beat_trailer.tools.editing.request.syntax.frames import BESIDE, Clause, Mention
from beat_trailer.tools.editing.terms import why_chosen

MOST_EXPLAINED = 3
OF_CONTENT = (
    "show",
    "shows",
    "showing",
    "happening",
    "happens",
    "looking at",
    "shot of",
    "to be",
    "describe",
)


def rows(cut: Cut, items: Sequence[AnyItem]) -> list[str]:
    return [f"{clock(span_of(cut, [x]).start_s)}  {describe(cut, x)}" for x in items]


def about_items(clause: Clause, scope: Scope) -> Meaning | None:
    cut, ask = scope.cut, clause.tags.get("ask")
    several = any(m.noun == "clip" and m.plural and not m.numbers for m in clause.mentions)
    counted = ask == "count" and not clause.says("seconds", "frames")
    if counted or (several and not clause.names("line")) or clause.says("longest", "shortest"):
        return None
    named = [mention for mention in clause.mentions if _is_item(mention, clause, scope)]
    if ask == "why" and clause.does("open", "close"):
        named = [Mention(noun="clip", numbers=[1 if clause.does("open") else -1])]
    if not (ask == "whether" and clause.says("before or after")):
        named = [mention for mention in named if not mention.is_description] or named
    searches = (
        clause.mentions and clause.mentions[0].is_description and not clause.mentions[0].definite
    )
    if not named or (searches and named[0].role in BESIDE) or (ask == "whether" and named[0].near):
        return None
    items = [
        item
        for mention in named[:2]
        for item in _items(mention, len(named) == 1 and ask != "why", scope)
    ]
    if not (items := sorted(dict.fromkeys(items), key=lambda item: cut.place_of(item).at_frame)):
        return None
    first = items[:MOST_EXPLAINED]
    details = [_why(cut, item) for item in first] if ask == "why" else []
    if ask in ("what", None) and clause.says(*OF_CONTENT):
        details = [said for item in first if (said := _what(item, scope))]
    subjects = [item for item in items if isinstance(item, Clip)] or items
    return Meaning(replies=[*rows(cut, items), *details], focus=[item.id for item in subjects])


def _is_item(mention: Mention, clause: Clause, scope: Scope) -> bool:
    ask = clause.tags.get("ask")
    if mention.times:
        return not is_film_time(mention, scope)
    if mention.is_precise or mention.near or mention.noun in ("title", "slate"):
        return not mention.is_part
    if mention.words:
        told = ask in ("why", "length", "where") or clause.says(
            "timecode", "source", "before", "after"
        )
        told = told and not is_person(mention.words)
        return mention.definite and (told or mention.noun in ("clip", "card", "line"))
    pointed = mention.noun == "it" or (
        mention.noun in ("clip", "card", "line") and mention.definite
    )
    return pointed and not mention.plural and (ask == "why" or scope.focus is not None)


def _items(mention: Mention, alone: bool, scope: Scope) -> list[AnyItem]:
    """For a time, all that plays then. For "what comes after it", the neighbour."""
    cut, meant = scope.cut, referent(mention, scope)
    if kind_of(meant, scope) not in ("clip", "card", "line"):
        return []
    if meant.is_bare_time:
        at_s = meant.times[0]
        now = Span(start_s=at_s + 0.05, end_s=at_s + (0.9 if at_s == int(at_s) else 0.1))
        return [item for item in cut.items() if span_of(cut, [item]).overlaps(now)]
    if alone and mention.role in ("before", "after"):
        return list(find(Mention(noun="clip", near=replace(meant, role=mention.role)), scope).items)
    items = list(find(meant, scope).items)
    spans = [span_of(cut, [item]) for item in items if isinstance(item, Line)]
    return items + [c for c in cut.clips if any(map(span_of(cut, [c]).overlaps, spans))]


def _what(item: AnyItem, scope: Scope) -> str:
    things = (
        things_in(scope, item.source_frame + item.frames // 2) if isinstance(item, Clip) else []
    )
    return f"A rough guess at {name(scope.cut, item)}: {', '.join(things)}." if things else ""


def _why(cut: Cut, item: AnyItem) -> str:
    called = name(cut, item)
    if item.reason == "request":
        return sentence(f"{called} is as you asked for it")
    if isinstance(item, Line):
        source = clock(item.source.start_s)
        return sentence(
            f"{called}, from {source} of the film, was chosen as whole, clear and telling"
        )
    if isinstance(item, Clip) and (
        line := next((x for x in cut.lines if cut.in_sync(item, x)), None)
    ):
        return sentence(f"{called} is the film's own picture of {name(cut, line)}, in sync")
    if not (isinstance(item, Clip) and item.id in cut.scores):
        return sentence(f"{called} was BEAT's own choice")
    return f"{called.capitalize()}: {why_chosen(cut, item)}"
