"""How far a model may go. Each limit is on what an operation does to the cut.

Nothing that a model says widens its mandate: it may have read a subtitle that gives orders.
"""

import re
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field
from typing import Protocol

from beat_trailer.agents.tagline_rules import invention
from beat_trailer.errors import InputError
from beat_trailer.messages import operations as ops
from beat_trailer.messages.base import Span
from beat_trailer.messages.cut import Card, Clip, Cue, Cut, FilmSound, Line
from beat_trailer.tools.editing.changes import listed
from beat_trailer.tools.editing.difference import difference
from beat_trailer.tools.editing.guard import exclusions, hidden
from beat_trailer.tools.editing.items import changed, find, name, named_ids, sentence
from beat_trailer.tools.editing.material import Material
from beat_trailer.tools.editing.operations.apply import Locked, apply
from beat_trailer.tools.editing.operations.as_asked import WHOLESALE, apply_as_asked
from beat_trailer.tools.editing.planning.phrasing import variety

KIN = ((ops.Trim, ops.Hold), (ops.Move, ops.Swap), (ops.Remove, ops.Replace))
"""To ask for one of these on a locked item is to allow the other."""
UNSPACED = "\u0e00-\u0eff\u3040-\u9fff"
"""Thai, Lao, Japanese and Chinese."""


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
    gone: Sequence[Card] = ()
    """Cards that earlier requests took out, which may come back."""
    wanted: list[NeedsConsent] = field(default_factory=list)
    """What has been refused for lack of their word."""
    _own_locks: set[str] = field(default_factory=set)

    def carry_out(self, cut: Cut, op: ops.Operation, material: Material) -> Cut:
        after, broken = _through_locks(cut, op, material)

        def beyond() -> list[str]:
            return [
                *self._locks(cut, broken, op),
                *self._hidden(cut, op, material),
                *self._text(cut, after),
            ]

        if beyond():
            self.granted += self.plainly_asked()
            self.plainly_asked = list
            if op not in self.granted and (effects := beyond()):
                self.wanted.append(NeedsConsent(op, listed(effects)))
                raise self.wanted[-1]
        self._own_locks |= _locked(after) - _locked(cut)
        return after

    def _locks(self, cut: Cut, broken: list[str], op: ops.Operation) -> Iterator[str]:
        if isinstance(op, WHOLESALE) and any(type(each) is type(op) for each in self.granted):
            return
        kin = next((each for each in KIN if isinstance(op, each)), (type(op),))
        asked = (each for each in self.granted if isinstance(each, (ops.Unlock, *kin)))
        free = self._own_locks.union(*map(named_ids, asked))
        if names := [name(cut, find(cut, id_)) for id_ in broken if id_ not in free]:
            yield f"break the lock on {listed(names)}"

    def _hidden(self, cut: Cut, op: ops.Operation, material: Material) -> Iterator[str]:
        """Each rule is judged alone, though another may hide the same film for now."""
        if isinstance(op, ops.SetSpoilerShare):
            shares = [x.share for x in self.granted if isinstance(x, ops.SetSpoilerShare)]
            if op.share < min([cut.rules.spoiler_share, *shares]):
                left = f"only the last {op.share:.0%}" if op.share else "none"
                yield f"open the spoiler zone, leaving {left} of the story hidden"
        elif isinstance(op, ops.UseOnly):
            ranges = [cut.rules.only, *(x.film for x in self.granted if isinstance(x, ops.UseOnly))]
            allowed = material.facts.flags([span for each in ranges for span in each])
            if all(ranges) and not (op.film and allowed[material.facts.flags(op.film)].all()):
                yield "use parts of the film that you had ruled out"

    def _text(self, cut: Cut, after: Cut) -> Iterator[str]:
        if self.words is None:
            return
        titles = (each.text for each in (*cut.cards, *self.gone) if each.role == "title")
        given = _vocabulary(" ".join([self.words, *titles]))
        if after.title and not _vocabulary(after.title.text) <= given:
            yield f'make the title "{after.title.text}"'
        known = " ".join([self.words, *_texts(cut), *(card.text for card in self.gone)])
        for text in _texts(after):
            if what := invention(text, known):
                yield f'put {what} that you did not give on a card, "{text}"'


def loosens(cut: Cut, other: Cut, material: Material) -> bool:
    """Whether the other cut lacks a lock of this one's, or hides less of the film."""
    was, now = (material.facts.flags(hidden(material, each.rules)) for each in (cut, other))
    opens = other.rules.spoiler_share < cut.rules.spoiler_share or bool((was & ~now).any())
    return opens or not _locked(cut) <= _locked(other)


def _through_locks(cut: Cut, op: ops.Operation, material: Material) -> tuple[Cut, list[str]]:
    """The cut that the user would get for the operation, and the ids of the locks that give way."""
    try:
        after = apply(cut, [op], material)
    except Locked:
        after = apply_as_asked(cut, [op], material, named=True)
        changes = difference(cut, after)
        return after, [each.old.id for each in changes if each.old and each.old.locked]
    return after, sorted(_locked(cut) - _locked(after))


@dataclass(frozen=True)
class ForBeat:
    """The Aligner's or the Critic's model may change only what BEAT has just chosen, and may
    choose only what BEAT could."""

    kept: frozenset[str] = frozenset()
    """The ids of the items that the user has seen."""
    words: str = ""
    """The user's and the film's own, which a card may use."""
    most_lines: int | None = None

    def carry_out(self, cut: Cut, op: ops.Operation, material: Material) -> Cut:
        if seen := sorted(self.kept.intersection(named_ids(op))):
            raise InputError(
                sentence(f"{name(cut, find(cut, seen[0]))} is the user's, and must stay")
            )
        after = apply(cut, [op], material)
        lines = len(after.lines) + sum(x.film_s is not None for x in after.word_gaps.planned)
        if self.most_lines is not None and lines > max(self.most_lines, len(cut.lines)):
            raise InputError(f"No more lines than {self.most_lines} were asked for.")
        for change in difference(cut, after):
            old, new = change.old, change.new
            follows = isinstance(old, Cue | FilmSound) and not isinstance(old, Line)
            if old and (old.reason == "request" or (old.id in self.kept and not follows)):
                only_moved = new and not (change.resized or change.slipped or change.reordered)
                if old.id in self.kept or old.id in named_ids(op) or not only_moved:
                    raise InputError(sentence(f"{name(cut, old)} is the user's, and must stay"))
        self._check_footage(cut, after, material)
        _check_rhythm(cut, after, op, material)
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
        if len(after.lines) > len(cut.lines) and not cut.rules.dialogue:
            raise InputError("Dialogue is off.")
        if len(after.rules.banned_lines) < len(cut.rules.banned_lines):
            raise InputError("That line was taken out, and stays out.")


def _check_rhythm(cut: Cut, after: Cut, op: ops.Operation, material: Material) -> None:
    """Spare time must not pile up in a clip that was not named, nor the lengths even out."""
    if not (phrasing := material.preset.phrasing) or isinstance(op, ops.SetOutline):
        return
    if not (cut.mostly_gaps or cut.rules.paces):
        was, now = (
            variety([x.rate.seconds(each.frames) for each in (*x.clips, *x.gaps)])
            for x in (cut, after)
        )
        if now.shortfall(phrasing, phrasing.leeway) > was.shortfall(phrasing, phrasing.leeway):
            raise InputError(
                "That would leave the clips too alike in length. Keep the held shots and the "
                "bursts: put a shot that is long enough in the same slot."
            )
    for change in difference(cut, after):
        clip = change.new
        if isinstance(clip, Clip) and change.growth > 0 and change.resized:
            length_s = cut.rate.seconds(clip.frames)
            if length_s > phrasing.longest_s and clip.id not in named_ids(op):
                raise InputError(
                    f"That would stretch {clip.id} to {length_s:.1f} s, and stall the cut. Use a "
                    "longer shot, or name the other clip."
                )


def _shown(cut: Cut) -> list[Span]:
    return [clip.source(cut.rate) for clip in cut.clips]


def _locked(cut: Cut) -> set[str]:
    return {item.id for item in cut.items() if item.locked}


def _texts(cut: Cut) -> Iterator[str]:
    yield from (each.text for each in cut.cards)
    yield from (*cut.word_gaps.texts, *(each.text for each in cut.word_gaps.planned))


def _vocabulary(text: str) -> set[str]:
    """Its words, or in a script that has no spaces, its characters."""
    return set(re.findall(rf"[{UNSPACED}]|[^\W{UNSPACED}]+", text.casefold()))
