"""Where a description of a picture ends, and the clause's own grammar takes over."""

from dataclasses import dataclass

from beat_trailer.tools.editing.request.syntax.cursor import Cursor
from beat_trailer.tools.editing.request.syntax.frames import ACTS, PRONOUNS
from beat_trailer.tools.editing.request.syntax.tokens import END, Token

STRONG_ROLES = ("before", "after", "between", "instead", "except", "until", "without")
NEVER_DESCRIBE = ("wish", "want", "fault", "factor", "back", "follow", "quote", "time", "mark")
ORDINARY_FLAGS = ("very", "praise", "together", "different", "dull")
ORDINARY_NOUNS = ("act", "start", "end", "middle", "black", "hit", "swell", "mood", "pace", "stop")
"""In the midst of a description, these are words like any other."""
QUALITIES = ("has", "mood", "style")


def is_adjective(cursor: Cursor, ahead: int = 0) -> bool:
    """Whether a word of the lexicon here describes a picture, as "dark" does in "the dark cave"."""
    token, following = cursor.peek(ahead), cursor.peek(ahead + 1)
    noun_follows = following.is_unknown or following.has("noun", "clip", "clip+")
    if token.text in ("close", "little", "black", "back", "opening"):
        named = following.is_unknown and "article" in cursor.peek(ahead - 1)
        return named if token.text == "opening" else noun_follows
    chosen = token.text in ("better", "different", "other", "new")
    judges = token.is_a(*QUALITIES) or token.has("flag", "dull", "praise", "dislike")
    if not (judges or (chosen and "article" in cursor.peek(ahead - 1))):
        return False
    if following is END or ("want" in token and "has" not in token):
        return False
    return noun_follows or is_adjective(cursor, ahead + 1)


def is_anchored(cursor: Cursor, ahead: int) -> bool:
    """Whether what begins here is a thing of the cut, a time or an amount, and no description."""
    trial = cursor.ahead(ahead)
    if trial.at_amount() or "factor" in trial.peek():
        return True
    while _is_determiner(trial.peek(), trial.peek(1)):
        trial.pop()
    token, following = trial.peek(), trial.peek(1)
    if token.is_a("time", "quote", "case", "ordinal") or token.text == "number":
        return True
    if token.text in ("opening", "back", "front", "latter") and (
        trial.at_amount(1) or following.text == "half"
    ):
        return True
    if "number" in token:
        counts_things = token.text == "one" or following.is_unknown or following.text == "of"
        return not (token.text.isalpha() and counts_things)
    if token.has("noun", *ORDINARY_NOUNS, "escalation"):
        of_the_cut = any(trial.peek(n).has("noun", "clip", "trailer", *ACTS) for n in (2, 3))
        if following.is_unknown or (following.text == "of" and not of_the_cut):
            return False
    owns = "article" in token and following.is_unknown
    return "noun" in token and not (token.has("noun", "black") or owns)


def is_a_slot(cursor: Cursor) -> bool:
    """Whether the cursor is at such as "where the bridge is now", which is no description."""
    ending = [token.text for token in cursor.tokens[-2:] if "chat" not in token]
    return cursor.peek().text == "where" and ending[-1:] in (["is"], ["was"])


def _is_determiner(token: Token, following: Token) -> bool:
    if "article" in token and "noun" not in token:
        return following is not END
    return token.text in ("very", "about", "whole", "that", "this") and "noun" in following


@dataclass
class Description:
    """`breaks` are the roles that the clause's verb needs for itself."""

    cursor: Cursor
    breaks: set[str]
    announced: bool
    """Whether an article or such came before it, so that it may begin with a known word."""
    relative: bool = False
    """Whether it is a clause, as after "the shot where", and so has a verb of its own."""
    start: int = 0
    verbs_left: int = 0

    def read(self, text: str) -> str:
        """The words as they were typed, which may be none. The cursor moves past them."""
        cursor = self.cursor
        self.start, self.verbs_left = cursor.index, int(self.relative)
        while cursor.peek() is not END and self._goes_on(cursor.peek()):
            cursor.pop()
        while cursor.index > self.start and _dangles(cursor.peek(-1)):
            cursor.index -= 1
        if cursor.index == self.start:
            return ""
        return text[cursor.tokens[self.start].start : cursor.peek(-1).end]

    @property
    def _is_first(self) -> bool:
        return self.cursor.index == self.start

    @property
    def _after_article(self) -> bool:
        return self.announced if self._is_first else "article" in self.cursor.peek(-1)

    @property
    def _takes_an_object(self) -> bool:
        """Whether the word before needs more, as "in" and "holding" do."""
        before = self.cursor.peek(-1)
        return self.relative or "role" in before or before.text.endswith("ing")

    def _goes_on(self, token: Token) -> bool:
        following = self.cursor.peek(1)
        if self.cursor.at_amount():
            return False
        if token.is_unknown or is_adjective(self.cursor):
            return True
        if "plain" in token:
            acts = token.text.endswith("ing") or (self.relative and token.has("plain", "verb"))
            qualifies = token.has("plain", "abstract") and following.is_unknown
            return not self._is_first and (acts or qualifies)
        if self._is_first and not self.announced:
            return False
        if (
            token.text in ("that", "which")
            and not self._is_first
            and following.text.endswith("s")
            and not following.is_a("do", "noun", "be", "wish")
        ):
            return True
        if token.text in ("a little", "little") and following.is_unknown:
            return True
        if token.is_a(*NEVER_DESCRIBE, "case", "pause", "ask", "degree"):
            return False
        is_verb = self.relative and self.verbs_left and "do" in token and "noun" not in token
        if "be" in token or is_verb:
            self.verbs_left -= 1
            return self.verbs_left >= 0
        return self._small_word_goes_on(token, following)

    def _small_word_goes_on(self, token: Token, following: Token) -> bool:
        before, first = self.cursor.peek(-1), self._is_first
        if "actor" in token or ("speaker" in token and "article" not in token):
            if token.text.endswith("s"):
                self.verbs_left = 0
            anyone = token.text in ("people", "someone", "somebody")
            return self.relative or first or anyone or "role" in before
        if token.is_a("role", "joint"):
            return self._links(token, following)
        if "article" in token:
            is_pronoun = (
                "noun" in token and bool(following.tags) and not is_adjective(self.cursor, 1)
            )
            return not is_pronoun and (
                first or self._takes_an_object or before.is_a("joint", "flag")
            )
        if "noun" in token:
            ordinary = token.has("noun", *ORDINARY_NOUNS, "escalation")
            ordinary = ordinary and not ((first or token.text == "back") and following.tags)
            pronoun = self.relative and token.has("noun", *PRONOUNS) and token.text != "there"
            return (ordinary or pronoun) and ("do" not in token or self._after_article)
        if token.has("flag", "up", "down", "out"):
            said = self.cursor.tokens[self.start : self.cursor.index]
            acted = self.relative or any(word.text.endswith("ing") for word in said)
            return acted and self._more_follows()
        if token.is_a(*QUALITIES):
            acts = token.text.endswith("ing") and not first
            return acts or self._takes_an_object or (self._after_article and not first)
        if "relative" in token and not (first or is_a_slot(self.cursor)) and self._more_follows():
            self.verbs_left, self.relative = 1, True
            return True
        if "number" in token and token.text.isalpha() and following.is_unknown:
            return True
        used_as_noun = self._after_article and "do" in token
        return not first and (used_as_noun or token.has("flag", *ORDINARY_FLAGS))

    def _links(self, token: Token, following: Token) -> bool:
        """Whether a preposition or "and" leads to more of the description."""
        lists = "joint" in token and not (
            self.relative or self.cursor.peek(-1).text in ("her", "him")
        )
        fresh = following.text in ("a", "an", "the", "some", "something")
        own_with = self.relative and token.text in ("with", "w") and not fresh
        needed = token.tags.get("role") in self.breaks and not own_with
        ends = self._is_first or lists or needed or token.has("role", *STRONG_ROLES)
        return not ends and self._more_follows()

    def _more_follows(self) -> bool:
        return self.cursor.peek(1) is not END and not is_anchored(self.cursor, 1)


def _dangles(token: Token) -> bool:
    return token.is_a("role", "joint") or token.text in ("the", "a", "an")
