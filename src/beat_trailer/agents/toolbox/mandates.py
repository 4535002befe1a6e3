"""How far a model may go. Each limit is on what an operation does to the cut.

Nothing that a model says widens its mandate: it may have read a subtitle that gives orders.
"""

import re
from collections.abc import Callable, Iterator
from contextlib import suppress
from dataclasses import dataclass, field
from typing import Protocol

from beat_trailer.agents.tagline_rules import invention
from beat_trailer.errors import InputError
from beat_trailer.messages import operations as ops
from beat_trailer.messages.base import Span
from beat_trailer.messages.cut import Cue, Cut, FilmSound, Line
from beat_trailer.tools.editing.changes import listed
from beat_trailer.tools.editing.difference import difference
from beat_trailer.tools.editing.guard import exclusions, hidden
from beat_trailer.tools.editing.items import changed, find, name, sentence
from beat_trailer.tools.editing.material import Material
from beat_trailer.tools.editing.operations.apply import Locked, apply
from beat_trailer.tools.editing.operations.as_asked import HIDING, WHOLESALE, apply_as_asked

OPENING = (ops.SetSpoilerShare, ops.UseOnly)
"""The operations that can show film which was hidden."""


class Mandate(Protocol):
    def carry_out(self, cut: Cut, op: ops.Operation, material: Material) -> Cut:
        """As `apply`. Raises `InputError` too if the operation goes beyond the mandate."""


class NeedsConsent(InputError):
    """An operation that only the user can allow."""

    def __init__(self, op: ops.Operation, effect: str) -> None:
        super().__init__(f"That would {effect}, which needs the user's own word.")
        self.op, self.effect = op, effect


@dataclass
class ForUser:
    """A model that carries out the user's request may do anything but open hidden film, break a
    lock, or put a title or a claim of its own on a card."""

    words: str | None
    """All that the user has written. With None that is not known, and any text may go on a card."""
    granted: list[ops.Operation] = field(default_factory=list)
    """What the user has said yes to."""
    plainly_asked: Callable[[], list[ops.Operation]] = list
    """Gives what their own words grant too. That may be slow, so it is called only if needed."""
    wanted: list[NeedsConsent] = field(default_factory=list)
    """What has been refused for lack of that."""
    _own_locks: set[str] = field(default_factory=set)

    def carry_out(self, cut: Cut, op: ops.Operation, material: Material) -> Cut:
        with suppress(NeedsConsent):
            return self._as_granted(cut, op, material)
        self.granted += self.plainly_asked()
        self.plainly_asked = list
        try:
            return self._as_granted(cut, op, material)
        except NeedsConsent as refusal:
            self.wanted.append(refusal)
            raise

    def _as_granted(self, cut: Cut, op: ops.Operation, material: Material) -> Cut:
        after = self._through_locks(cut, op, material)
        if op not in self.granted:
            self._check_hidden(cut, after, op, material)
            self._check_text(cut, after, op)
        self._own_locks |= _locked(after) - _locked(cut)
        return after

    def _through_locks(self, cut: Cut, op: ops.Operation, material: Material) -> Cut:
        free = self._own_locks.union(*map(_named, self.granted))
        sweeping = isinstance(op, HIDING + WHOLESALE)
        try:
            if isinstance(op, ops.Unlock) and op.id in _locked(cut) - free:
                raise Locked(cut, [find(cut, op.id)])
            return apply(cut, [op], material)
        except Locked as locked:
            if not (sweeping or set(locked.ids) <= _named(op)):
                raise
            if not (set(locked.ids) <= free or op in self.granted or self._swept(op)):
                names = listed([name(cut, find(cut, id_)) for id_ in locked.ids])
                raise NeedsConsent(op, f"break the lock on {names}") from locked
        return apply_as_asked(cut, [op], material, named=True)

    def _swept(self, op: ops.Operation) -> bool:
        return isinstance(op, WHOLESALE) and any(type(each) is type(op) for each in self.granted)

    def _check_hidden(self, cut: Cut, after: Cut, op: ops.Operation, material: Material) -> None:
        if not isinstance(op, OPENING):
            return
        rules = cut.rules
        for each in self.granted:
            if isinstance(each, ops.SetSpoilerShare):
                rules = rules.model_copy(update={"spoiler_share": each.share})
            elif isinstance(each, ops.UseOnly):
                rules = rules.model_copy(update={"only": each.film})
        was, allowed, now = (
            material.facts.flags(hidden(material, each)) for each in (cut.rules, rules, after.rules)
        )
        if (was & allowed & ~now).any():
            if isinstance(op, ops.UseOnly):
                raise NeedsConsent(op, "use parts of the film that you had ruled out")
            left = f"only the last {op.share:.0%}" if op.share else "none"
            raise NeedsConsent(op, f"open the spoiler zone, leaving {left} of the story hidden")

    def _check_text(self, cut: Cut, after: Cut, op: ops.Operation) -> None:
        if self.words is None:
            return
        known = " ".join([self.words, *_texts(cut)])
        if after.title and not _vocabulary(after.title.text) <= _vocabulary(known):
            raise NeedsConsent(op, f'make the title "{after.title.text}"')
        for text in _texts(after):
            if what := invention(text, known):
                raise NeedsConsent(op, f'put {what} that you did not give on a card, "{text}"')


@dataclass(frozen=True)
class ForBeat:
    """The Aligner's or the Critic's model may change only what BEAT has just chosen, and may
    choose only what BEAT could."""

    kept: frozenset[str] = frozenset()
    """The ids of the items that the user has seen."""
    words: str = ""
    """The user's and the film's own, which a card may use."""

    def carry_out(self, cut: Cut, op: ops.Operation, material: Material) -> Cut:
        after = apply(cut, [op], material)
        for change in difference(cut, after):
            old, new = change.old, change.new
            follows = isinstance(old, Cue | FilmSound) and not isinstance(old, Line)
            if old and (old.reason == "request" or (old.id in self.kept and not follows)):
                only_moved = new and not (change.resized or change.slipped or change.reordered)
                if old.id in self.kept or old.id in _named(op) or not only_moved:
                    raise InputError(sentence(f"{name(cut, old)} is the user's, and must stay"))
        self._check_footage(cut, after, material)
        known = " ".join([self.words, *_texts(cut)])
        for text in _texts(after):
            if what := invention(text, known):
                raise InputError(f'"{text}" has {what} that neither the user nor the film gave.')
        reasons = {item.id: item.reason for item in cut.items()}
        for item in after.items():
            if item.reason == "request" and reasons.get(item.id) != "request":
                after = changed(after, item, reason=reasons.get(item.id, "chosen"), locked=False)
        return after

    def _check_footage(self, cut: Cut, after: Cut, material: Material) -> None:
        facts = material.facts
        new = facts.flags(_shown(after)) & ~facts.flags(_shown(cut))
        for exclusion in exclusions(material, cut.rules):
            if new[facts.frames(exclusion)].any():
                raise InputError(f"That footage is kept out ({exclusion.reason}).")
        if len(after.rules.banned_lines) < len(cut.rules.banned_lines):
            raise InputError("That line was taken out, and stays out.")


def _shown(cut: Cut) -> list[Span]:
    return [clip.source(cut.rate) for clip in cut.clips]


def _locked(cut: Cut) -> set[str]:
    return {item.id for item in cut.items() if item.locked}


def _named(op: ops.Operation) -> set[str]:
    return {id_ for each in ("id", "other") if (id_ := getattr(op, each, None))}


def _texts(cut: Cut) -> Iterator[str]:
    yield from (each.text for each in cut.cards)
    yield from (*cut.word_gaps.texts, *(each.text for each in cut.word_gaps.planned))


def _vocabulary(text: str) -> set[str]:
    """Its words, or in a script that has no spaces, its characters."""
    return set(
        re.findall(
            r"[\u0e00-\u0eff\u3040-\u9fff]|[^\W\u0e00-\u0eff\u3040-\u9fff]+", text.casefold()
        )
    )
