"""What a clause is made of: actions, mentions of things and places, and amounts."""

import re
from collections.abc import Callable
from dataclasses import dataclass, field
from typing import NamedTuple

ACTS = ("opening", "set-up", "escalation", "climax")
PARTS = (*ACTS, "start", "middle", "end", "act")
ITEMS = ("clip", "line", "card")
CARDS = ("card", "title", "slate")
SOUNDS = ("music", "dialogue", "effects", "sound")
CUES = ("stop", "hit", "swell")
PRONOUNS = ("it", "them", "there")
BESIDE = ("before", "after", "between")
LENGTHS = ("seconds", "frames", "beats", "bars")


@dataclass(eq=False)
class Mention:
    """A noun phrase, as it was said. `targets` finds what it means in a cut."""

    role: str = ""
    """The preposition before it, if any."""
    noun: str = ""
    plural: bool = False
    definite: bool = False
    indefinite: bool = False
    """With "a" or "some". A mention with no article is neither."""
    is_one: bool = False
    """As "the short one", whose kind is that of what was spoken of."""
    numbers: list[int] = field(default_factory=list)
    """From 1, or from -1 for the last."""
    is_ordinal: bool = False
    count: int = 0
    """As in "two shots"."""
    times: list[float] = field(default_factory=list)
    span: tuple[float, float] | None = None
    """In seconds, where a negative start counts from the end."""
    share: tuple[float, float] | None = None
    of_film: bool = False
    """Whether its times were said to be the film's."""
    of_trailer: bool = False
    words: str = ""
    """A description."""
    quote: str = ""
    edge: str = ""
    """"start" or "end", as in "the tail of clip 3"."""
    near: "Mention | None" = None
    """The place that says which one is meant, as in "the shot after the bridge"."""
    tokens: range = range(0)
    """Where in the clause it stands, with its preposition."""
    follows: str = ""
    """What stands before it: "do", "flag", "role", "wish" and so on, or nothing."""
    listed: bool = False
    """Whether "and" joins it to the mention before."""
    ids: list[str] = field(default_factory=list)
    """The items meant, where they are known from an earlier request."""
    used: bool = False

    @property
    def is_precise(self) -> bool:
        return bool(self.numbers or self.times or self.span or self.share or self.quote or self.ids)

    @property
    def is_part(self) -> bool:
        return self.noun in PARTS or bool(self.span or self.share)

    @property
    def is_description(self) -> bool:
        return bool(self.words) and self.noun in ("", "clip") and not self.is_precise

    @property
    def is_bare_time(self) -> bool:
        return bool(self.times) and not (self.noun or self.words)

    @property
    def is_general(self) -> bool:
        """A noun with nothing to say which one, as "the cards" or "a line"."""
        return not (self.is_precise or self.words or self.near)


@dataclass
class Amount:
    value: float
    unit: str
    role: str = ""
    used: bool = False


class Want(NamedTuple):
    """A quality to have more or less of: "length", "pace", "level", "time", "size" or "light"."""

    scale: str
    sign: int
    implied: bool = False
    """Whether it follows from a complaint, and was not asked for in so many words."""


Test = Callable[[Mention], object]


@dataclass
class Clause:
    text: str
    words: list[str] = field(default_factory=list)
    """In lower case, without those in quotation marks."""
    verbs: list[str] = field(default_factory=list)
    wants: list[Want] = field(default_factory=list)
    """What was asked for outright comes before what a complaint implies."""
    mentions: list[Mention] = field(default_factory=list)
    amounts: list[Amount] = field(default_factory=list)
    flags: set[str] = field(default_factory=set)
    tags: dict[str, str] = field(default_factory=dict)
    """The value of its last word of each kind such as "mood", "style" and "degree"."""
    breaks: set[str] = field(default_factory=set)
    """The prepositions that its verb takes, and that so end the description of its object."""
    sentence: int = 0
    joint: str = "."
    is_last: bool = False
    is_remark: bool = False
    """Whether it says how things are, and not how they should be."""
    subject: Mention | None = None
    """What it is about: its own first mention, or what an earlier clause or request was about."""

    @property
    def degree(self) -> float:
        """0.5 for "a bit", 2 for "much", and otherwise 1."""
        return float(self.tags.get("degree", 1))

    @property
    def is_measured(self) -> bool:
        """Whether it gives a length, or a share of one."""
        return self.counts(*LENGTHS, "percent") or "factor" in self.tags

    @property
    def typed_sign(self) -> int:
        """1 for "+3", -1 for "-3", and otherwise 0."""
        signed = re.search(r"(?:^|\s)(\+|-|minus |plus )\d", self.text)
        return 0 if not signed else -1 if signed[1][0] in "-m" else 1

    def does(self, *verbs: str) -> bool:
        return any(verb in verbs for verb in self.verbs)

    def does_only(self, *verbs: str) -> bool:
        """Also true if it has no verb."""
        return set(self.verbs) <= set(verbs)

    def has(self, *flags: str) -> bool:
        return not self.flags.isdisjoint(flags)

    def says(self, *phrases: str) -> bool:
        """Whether it has one of these very words or phrases."""
        return any(f" {phrase} " in f" {' '.join(self.words)} " for phrase in phrases)

    def counts(self, *units: str) -> bool:
        return any(amount.unit in units for amount in self.amounts)

    def want(self, *scales: str) -> Want | None:
        return next((want for want in self.wants if want.scale in scales), None)

    def names(self, *nouns: str) -> bool:
        return any(mention.noun in nouns for mention in self.mentions)

    def is_about(self, *nouns: str) -> bool:
        return self.subject is not None and self.subject.noun in nouns

    def find(self, *roles: str, where: Test = bool) -> Mention | None:
        """The first mention not yet taken that has one of these roles, or with none any role."""
        free = (m for m in self.mentions if not m.used and (not roles or m.role in roles))
        return next(filter(where, free), None)

    def take(self, *roles: str, where: Test = bool) -> Mention | None:
        """As `find`, and the mention now counts as accounted for."""
        if mention := self.find(*roles, where=where):
            mention.used = True
        return mention

    def take_all(self, *roles: str, where: Test = bool) -> list[Mention]:
        return list(iter(lambda: self.take(*roles, where=where), None))

    def take_nouns(self, *nouns: str) -> list[Mention]:
        return self.take_all(where=lambda mention: mention.noun in nouns)

    def take_amount(self, *units: str) -> Amount | None:
        amount = next((a for a in self.amounts if not a.used and a.unit in units), None)
        if amount:
            amount.used = True
        return amount
