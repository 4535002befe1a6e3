"""Reading a noun phrase: a thing by its number, time, words or description, or a part of a whole."""

import re

from beat_trailer.tools.editing.request.cursor import Cursor
from beat_trailer.tools.editing.request.frames import PARTS, PRONOUNS, Mention
from beat_trailer.tools.editing.request.tokens import END, Token

ITEMS = ("clip", "line", "card")
TIMED_ROLES = ("at", "from", "before", "after", "until", "between")
STRONG_ROLES = ("before", "after", "between", "instead", "except", "until", "without")
ENDS_DESCRIPTION = (
    "wish",
    "want",
    "fault",
    "factor",
    "back",
    "follow",
    "quote",
    "time",
    "mark",
    "case",
    "pause",
    "ask",
)
PLAIN_FLAGS = ("very", "praise", "together", "different", "dull")
VAGUE_NOUNS = (
    "act",
    "start",
    "end",
    "middle",
    "black",
    "noise",
    "mood",
    "pace",
    "stop",
    "escalation",
)
"""In the midst of a description, these are ordinary words."""
SHOT_WORDS = {"close up", "close ups", "closeup", "closeups", "wide", "wides"}


class MentionReader:
    """`text` is the whole request. `breaks` are roles that the clause's verb needs for itself."""

    def __init__(self, cursor: Cursor, text: str, breaks: set[str]) -> None:
        self.cursor, self.text, self.breaks = cursor, text, breaks

    def read(self, role: str, as_verb: bool) -> Mention | None:
        """The mention at the cursor, which then moves past it. With `as_verb`, a first word that
        could be a verb is left to be one."""
        cursor, start = self.cursor, self.cursor.index
        mention = Mention(role=role)
        while self._is_article():
            mention.definite |= cursor.pop().has("article", "definite")
        bare = cursor.index == start
        if not (bare and as_verb and "do" in cursor.peek() and not self._is_noun_here()):
            readers = (self._quoted, self._counted_part, self._timed, self._numbered, self._named)
            if any(reader(mention, bare) for reader in readers):
                self._afterwords(mention)
                return mention
        cursor.index = start
        return None

    def _is_article(self) -> bool:
        token, following = self.cursor.peek(), self.cursor.peek(1)
        if "article" not in token or following is END:
            return False
        if "noun" not in token and token.text != "her":
            return True
        if any(
            kind in following
            for kind in (
                "be",
                "wish",
                "role",
                "want",
                "degree",
                "mark",
                "joint",
                "chat",
                "quote",
                "case",
            )
        ):
            return False
        return (
            not following.tags
            or "ordinal" in following
            or (
                "noun" in following
                and "flag" not in following
                and following.tags["noun"] not in PRONOUNS
            )
            or self._describes(1)
        )

    def _is_noun_here(self) -> bool:
        token, before = self.cursor.peek(), self.cursor.peek(-1)
        return "noun" in token and (
            "role" in before
            and not before.has("role", "to")
            or "ordinal" in before
            or "unit" in before
        )

    def _describes(self, ahead: int) -> bool:
        """Whether an adjective or such stands before a word that it describes."""
        token, following = self.cursor.peek(ahead), self.cursor.peek(ahead + 1)
        adjective = any(kind in token for kind in ("has", "mood", "style")) or token.text in (
            "better",
            "different",
            "other",
            "new",
        )
        adjective = (
            adjective
            and "article" in self.cursor.peek(ahead - 1)
            or any(kind in token for kind in ("has", "mood", "style"))
            or token.has("flag", "dull", "praise", "dislike")
        )
        if (
            token.text == "close"
            and following.has("flag", "up")
            or token.text in ("close", "little", "black", "back")
        ):
            adjective = (
                following.has("flag", "up")
                or not following.tags
                or following.has("noun", "clip", "clip+")
            )
            return adjective
        if not adjective or "want" in token and "has" not in token:
            return False
        return following is not END and (
            not following.tags
            or following.has("noun", "clip", "clip+")
            or self._describes(ahead + 1)
        )

    def _quoted(self, mention: Mention, bare: bool) -> bool:
        if "quote" not in self.cursor.peek():
            return False
        mention.quote = self.cursor.pop().text
        if self.cursor.peek().has("noun", "line", "card", "clip"):
            mention.noun = self.cursor.pop().tags["noun"].replace("clip", "")
        return True

    def _counted_part(self, mention: Mention, bare: bool) -> bool:
        """Such as "the first 3 seconds", "the second half" or "the last third"."""
        trial = self.cursor.ahead()
        end = {
            "first": 0,
            "1st": 0,
            "opening": 0,
            "front": 0,
            "last": 1,
            "final": 1,
            "closing": 1,
            "back": 1,
            "latter": 1,
        }.get(trial.pop().text)
        if self.cursor.peek().text in ("second", "2nd") and trial.peek().text == "half":
            end = 1
        if end is None:
            return False
        if trial.peek().has("unit", "minutes", "seconds") and not trial.peek(1).has("noun", *ITEMS):
            length_s = 60.0 if trial.pop().has("unit", "minutes") else 1.0
            mention.span = (-length_s, 0) if end else (0, length_s)
        elif (amount := trial.ahead().amount()) and amount.unit == "seconds":
            trial.amount()
            mention.span = (-amount.value, 0) if end else (0, amount.value)
        elif (share := trial.fraction()) and not trial.peek().has("noun", *ITEMS):
            mention.share = (1 - share, 1) if end else (0, share)
        else:
            return False
        self.cursor.index = trial.index
        return True

    def _timed(self, mention: Mention, bare: bool) -> bool:
        cursor, role = self.cursor, mention.role
        trial = cursor.ahead(cursor.peek().has("noun", "film"))
        of_film = trial.index > cursor.index
        clock = "time" in trial.peek() or (
            "unit" in trial.peek()
            and "number" in trial.peek(1)
            and not trial.peek().has("noun", "clip")
        )
        if (clock or role in ("from", "between", "of")) and (span := trial.span(role == "between")):
            mention.span = span
        elif (at_s := trial.moment()) is not None:
            marked = trial.peek().has("flag", "mark") or (
                trial.peek().text in ("in", "into")
                and (trial.peek(1) is END or trial.peek().text == "into" or "mark" in trial.peek(1))
            )
            relative = trial.peek().has("role", "before", "after") or "want" in trial.peek()
            if not (clock or marked or (role in TIMED_ROLES and not relative)):
                return False
            if trial.peek().text != "into":
                trial.index += marked
            mention.times = [at_s]
            while trial.peek().has("joint", "and") and "time" in trial.peek(1):
                mention.times.append(trial.peek(1).value)
                trial.index += 2
        else:
            return False
        mention.of_film, cursor.index = of_film, trial.index
        return True

    def _numbered(self, mention: Mention, bare: bool) -> bool:
        """Such as "shots 2 and 5", "number 4", "the last three clips" or a number alone."""
        cursor = self.cursor
        noun = cursor.peek().tags.get("noun", "").rstrip("+")
        trial = cursor.ahead(noun in (*ITEMS, "runner_up") or cursor.peek().text == "version")
        labelled = trial.skip("number", "numbers", "no", "nr", "num") or trial.index > cursor.index
        if cursor.peek().text == "one" and "number" not in cursor.peek(1):
            return False
        counts = not labelled and (
            not bare
            or not trial.peek(1).tags
            or trial.peek(1).has("noun", "clip+", "card+", "line+", "clip", "card", "line")
            and not ("number" in trial.peek(2))
        )
        if (
            counts
            and trial.peek().text.isdigit()
            and not trial.peek(1).tags.get("noun", "").endswith("+")
        ):
            counts = not bare and not mention.definite
        if not counts and (numbers := trial.numbers()):
            mention.noun = (
                "version" if cursor.peek().text == "version" else noun if labelled else ""
            )
            mention.numbers, cursor.index = numbers, trial.index
            return True
        return self._ordinal(mention, bare)

    def _ordinal(self, mention: Mention, bare: bool) -> bool:
        trial = self.cursor.ahead()
        while trial.skip("very"):
            pass
        if trial.peek().text == "opening" and trial.peek(1).has("noun", *ITEMS):
            numbers = [int(bool(trial.pop()))]
        elif trial.peek().text == "next" and [trial.peek(n).text for n in (1, 2)] == ["to", "last"]:
            numbers, trial.index = [-2], trial.index + 3
        else:
            numbers = trial.numbers("ordinal")
        if not numbers:
            return False
        link = trial.ahead(trial.peek().text in ("to", "from"))
        link.skip("the")
        if numbers[-1] > 1 and link.skip("last", "end"):
            numbers[-1], trial.index = -numbers[-1], link.index
        if (
            numbers in ([1], [-1])
            and "number" in trial.peek()
            and trial.peek().text != "one"
            and not trial.ahead().amount()
        ):
            count = min(int(trial.pop().value), 300)
            numbers = list(range(1, count + 1) if numbers == [1] else range(-count, 0))
        reader, rest = MentionReader(trial, self.text, self.breaks), Mention()
        if reader._named(rest, False) and rest.noun in (
            *ITEMS,
            "runner_up",
            "title",
            "dialogue",
            "",
        ):
            one = trial.peek(-1).text in ("one", "ones")
            mention.noun, mention.words = "" if one else rest.noun, rest.words
        elif bare or rest.noun:
            return False
        mention.numbers, mention.is_ordinal, self.cursor.index = numbers, True, trial.index
        return True

    def _named(self, mention: Mention, bare: bool) -> bool:
        """A noun of the lexicon, a description, or both."""
        cursor = self.cursor
        if (
            not bare
            and "number" in cursor.peek()
            and not cursor.ahead().amount()
            and cursor.peek().text != "one"
        ):
            if cursor.peek(1).tags and not cursor.peek(1).tags.get("noun", "").endswith("+"):
                return False
            cursor.pop()
        elif (
            "number" in cursor.peek()
            and (not cursor.peek(1).tags or cursor.peek(1).tags.get("noun", "").endswith("+"))
            and cursor.peek(1) is not END
            and cursor.peek().text != "one"
        ):
            cursor.pop()
        first = cursor.peek()
        if "noun" not in first or self._describes(0):
            mention.words = self._description(False, may_be_known=not bare)
        head = cursor.peek()
        if "noun" in head and not (
            mention.words and (head.tags["noun"] in PRONOUNS or self._ends(head))
        ):
            if (
                bare
                and not mention.words
                and (
                    "flag" in head
                    or "degree" in head
                    or head.text in ("one", "feel", "sounds", "close")
                )
            ):
                return False
            noun = cursor.pop().tags["noun"]
            if noun == "first_clip" or noun == "last_clip":
                mention.numbers, noun = [1 if noun == "first_clip" else -1], "clip"
            mention.noun, mention.plural = noun.rstrip("+"), noun.endswith("+") or noun == "them"
            while (
                cursor.peek().has(
                    "noun", "sound", "act", "trailer", "card", "card+", "effects", "clip"
                )
                and mention.noun not in (*PRONOUNS, "clip")
                and "do" not in cursor.peek()
                and "number" not in cursor.peek(1)
                and cursor.peek().text != "one"
            ):
                second = cursor.pop().tags["noun"]
                if mention.noun in PARTS and second.rstrip("+") in ("clip", "card"):
                    mention.numbers = (
                        [1]
                        if mention.noun in ("opening", "start")
                        else [-1]
                        if mention.noun == "end"
                        else []
                    )
                    mention.noun = second.rstrip("+") if mention.numbers else mention.noun
            if mention.noun in PARTS and cursor.peek().has("noun", "clip+"):
                cursor.pop()
        elif mention.words:
            last = re.split(r" (?:\w+ing|of|with|in|on|at|by|from|over)\b", mention.words.lower())[
                0
            ].split()[-1]
            mention.plural = last.endswith("s") and not last.endswith("ss")
        return bool(mention.noun or mention.words)

    def _ends(self, token: Token) -> bool:
        """Whether a word that could be a noun is rather the clause's verb or particle."""
        return (
            ("do" in token and token.text not in ("take", "cut", "cutdown"))
            or "flag" in token
            or "be" in token
        )

    def _afterwords(self, mention: Mention) -> None:
        """What follows the noun and says which one it is."""
        cursor = self.cursor
        token = cursor.peek()
        if mention.noun in ("start", "end") and token.text == "of":
            reader = MentionReader(cursor.ahead(1), self.text, self.breaks)
            whole = reader.read("", False)
            if whole and whole.noun not in ("trailer",) and not (whole.noun == "it" and False):
                edge, role, cursor.index = mention.noun, mention.role, reader.cursor.index
                vars(mention).update(vars(whole) | {"edge": edge, "role": role})
                return
        if mention.noun in ITEMS and not mention.quote:
            lead = token.has("mark", ":", ",") or token.text in ("that says", "which says", "about")
            if mention.noun == "line" or (
                mention.definite and not mention.numbers and not token.has("mark", ":")
            ):
                if "quote" in cursor.peek(lead) and not cursor.peek(lead).has("quote", "bare"):
                    cursor.index += lead
                    mention.quote = cursor.pop().text
        if mention.noun in (*ITEMS, "act", "") and not mention.is_precise:
            opens = "relative" in token or token.text in ("of", "with", "when", "w")
            opens = opens and not (
                token.text in ("with", "w") and "with" in self.breaks and mention.words
            )
            opens = (
                opens
                and token.text not in ("that says", "which says")
                or (opens and mention.definite)
            )
            if opens and not self._anchored(1):
                cursor.pop()
                if words := self._description("relative" in token or token.text == "when", True):
                    mention.words = f"{mention.words} {words}".strip()
                    mention.noun = "clip" if mention.noun == "act" else mention.noun
                else:
                    cursor.index -= 1
        trial = cursor.ahead()
        if (
            (mention.noun in ITEMS or mention.words)
            and not (mention.numbers or mention.times)
            and mention.definite
        ):
            at = trial.pop()
            if (
                at.has("role", "at")
                and "at" not in self.breaks
                or at.has("role", "at")
                and any(t.has("role", "to", "before", "after") for t in trial.tokens[trial.index :])
            ):
                trial.skip("the", "about", "around")
                timed = Mention(role="at")
                if MentionReader(trial, self.text, set())._timed(timed, True) and timed.times:
                    mention.times, mention.of_film, cursor.index = (
                        timed.times,
                        timed.of_film,
                        trial.index,
                    )
        trial = cursor.ahead()
        if (
            mention.times or mention.span or mention.share or mention.noun in PARTS
        ) and trial.pop().has("role", "of", "in", "from"):
            trial.skip("the", "my", "our", "this")
            if trial.peek().has("noun", "film", "trailer"):
                mention.of_film, cursor.index = trial.pop().has("noun", "film"), trial.index

    def _description(self, relative: bool, may_be_known: bool) -> str:
        """Words up to where the clause's own grammar takes over. A relative clause has a verb."""
        cursor, start = self.cursor, self.cursor.index
        verbs_left = int(relative)
        while (token := cursor.peek()) is not END:
            first, following = cursor.index == start, cursor.peek(1)
            after_article = "article" in cursor.peek(-1) or (first and may_be_known)
            if "plain" in token and not self._describes(0):
                if first or not (
                    relative
                    and token.has("plain", "verb")
                    or token.text.endswith("ing")
                    or token.has("plain", "abstract")
                    and not following.tags
                    and following is not END
                ):
                    break
                cursor.index += 1
                continue
            if not token.tags or self._describes(0):
                cursor.index += 1 + (token.text == "close" and following.has("flag", "up"))
                continue
            if first and not may_be_known:
                break
            if token.text in ("a little", "little") and not following.tags:
                pass
            elif (
                any(kind in token for kind in ENDS_DESCRIPTION)
                or cursor.ahead().amount()
                or "degree" in token
            ):
                break
            elif "be" in token or (
                relative and "do" in token and "noun" not in token and verbs_left
            ):
                if not verbs_left:
                    break
                verbs_left -= 1
            elif "actor" in token or "speaker" in token and "article" not in token:
                if not (
                    relative
                    or first
                    or "role" in cursor.peek(-1)
                    or token.text in ("people", "someone", "somebody")
                ):
                    break
                verbs_left -= token.text.endswith("s") and verbs_left
            elif "role" in token or "joint" in token:
                listed = "joint" in token and not (
                    relative or cursor.peek(-1).text in ("her", "him")
                )
                if (
                    first
                    or listed
                    or token.has("role", *STRONG_ROLES)
                    or (
                        token.tags.get("role") in self.breaks
                        and not (
                            relative and token.text in ("with", "w") and not self._article_at(1)
                        )
                    )
                ):
                    break
                if following is END or self._anchored(1):
                    break
            elif "article" in token:
                if not (
                    first
                    or relative
                    or "role" in cursor.peek(-1)
                    or "joint" in cursor.peek(-1)
                    or cursor.peek(-1).text.endswith("ing")
                    or "flag" in cursor.peek(-1)
                ):
                    break
                if "noun" in token and following.tags and not self._describes(1):
                    break
            elif "noun" in token:
                owned = token.tags["noun"] in VAGUE_NOUNS and not (first and following.tags)
                if (
                    not (
                        owned
                        or (relative and token.tags["noun"] in PRONOUNS and token.text != "there")
                    )
                    or "do" in token
                    and not after_article
                ):
                    break
            elif token.has("flag", "up", "down", "out"):
                if (
                    following is END
                    or self._anchored(1)
                    or not (relative or cursor.peek(-1).text.endswith("ing"))
                ):
                    break
            elif "mood" in token or "has" in token or "style" in token:
                if not (
                    relative
                    or "role" in cursor.peek(-1)
                    or cursor.peek(-1).text.endswith("ing")
                    or (after_article and not first)
                ):
                    break
            elif (
                "relative" in token and not first and following is not END and not self._anchored(1)
            ):
                verbs_left, relative = 1, True
            elif not (
                after_article
                and "do" in token
                and not first
                or token.has("flag", *PLAIN_FLAGS)
                and not first
                or "number" in token
                and token.text.isalpha()
                and not following.tags
            ):
                break
            cursor.index += 1
        while cursor.index > start and (
            "role" in cursor.peek(-1)
            or "joint" in cursor.peek(-1)
            or cursor.peek(-1).text in ("the", "a", "an")
        ):
            cursor.index -= 1
        if cursor.index == start:
            return ""
        return self.text[cursor.tokens[start].start : cursor.peek(-1).end]

    def _article_at(self, ahead: int) -> bool:
        return self.cursor.peek(ahead).text in ("a", "an", "the", "some", "something")

    def _anchored(self, ahead: int) -> bool:
        """Whether what begins here is a thing of the cut, a time or an amount, and no description."""
        trial = self.cursor.ahead(ahead)
        if trial.ahead().amount() or "factor" in trial.peek():
            return True
        while (
            "article" in trial.peek()
            and trial.peek(1) is not END
            and "noun" not in trial.peek()
            or trial.peek().text in ("very", "about", "whole", "that", "this")
            and "noun" in trial.peek(1)
        ):
            trial.pop()
        token, following = trial.peek(), trial.peek(1)
        if any(kind in token for kind in ("time", "quote", "case")) or token.text == "number":
            return True
        if token.text in ("first", "last", "final", "second", "opening") and (
            trial.ahead(1).amount() or following.text == "half"
        ):
            return True
        if "number" in token or "ordinal" in token:
            return (
                not token.text.isalpha()
                or "ordinal" in token
                or token.text != "one"
                and bool(following.tags)
                and following.text != "of"
            )
        if token.tags.get("noun") in VAGUE_NOUNS and (
            not following.tags
            or following.text == "of"
            and not trial.peek(2).has("noun", "clip")
            and not trial.peek(3).has("noun", "trailer")
        ):
            return False
        return (
            "noun" in token
            and not token.has("noun", "noise", "black")
            and not ("article" in token and not following.tags)
        )
