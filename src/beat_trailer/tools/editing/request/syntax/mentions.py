"""Reading a noun phrase: a thing by its number, time, words or description, or a part."""

import re
from dataclasses import dataclass, replace

from beat_trailer.tools.editing.request.syntax.cursor import LONGEST_LIST, Cursor
from beat_trailer.tools.editing.request.syntax.descriptions import (
    Description,
    is_a_slot,
    is_adjective,
    is_anchored,
)
from beat_trailer.tools.editing.request.syntax.frames import CUES, ITEMS, PARTS, PRONOUNS, Mention
from beat_trailer.tools.editing.request.syntax.spans import read_counted_part, read_time
from beat_trailer.tools.editing.request.syntax.tokens import END, Token, any_with

NOT_AFTER_ARTICLE = (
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
EDGE_NOUNS = {"first_clip": 1, "last_clip": -1, "opening": 1, "start": 1, "end": -1}
SECOND_NOUNS = ("sound", "act", "trailer", "card", "card+", "effects", "clip")
"""These can end a compound, as in "the music level" and "the end card"."""
SAYS = ("that says", "which says")
AFTER_HEAD = re.compile(r" (?:\w+ing|of|with|in|on|at|by|from|over)\b")


@dataclass
class MentionReader:
    """`text` is the whole request. `breaks` are roles that the clause's verb needs for itself."""

    cursor: Cursor
    text: str
    breaks: set[str]

    def read(self, role: str = "", as_verb: bool = False) -> Mention | None:
        """The mention at the cursor, which then moves past it. With `as_verb`, a first word that
        could be a verb is left to be one."""
        cursor, start, mention = self.cursor, self.cursor.index, Mention(role=role)
        while self._at_article():
            mention.definite |= not cursor.pop().has("article", "indefinite")
        bare = cursor.index == start
        mention.indefinite = not (bare or mention.definite)
        while not bare and cursor.peek().text in (
            "very",
            "whole",
            "entire",
            "same",
            "own",
            "story",
        ):
            cursor.pop()
        if not (bare and as_verb and self._at_verb()) and (
            self._quoted(mention)
            or read_counted_part(cursor, mention)
            or read_time(cursor, mention)
            or self._numbered(mention, bare)
            or self._ordinal(mention, bare)
            or self._named(mention, bare)
        ):
            return self._whole_of(mention) or self._narrowed(mention)
        cursor.index = start
        return None

    def read_event(self, role: str) -> Mention | None:
        """What happens in a clip or is said in a line, as in "after we see her fall"."""
        trial = self.cursor.ahead()
        if not (trial.peek().is_a("actor") or trial.peek().text in ("we", "weve")):
            return None
        start = trial.index
        while trial.peek() is not END and not _ends_event(trial):
            trial.pop()
        while trial.peek(-1).is_a("role", "article", "chat") and trial.index > start + 1:
            trial.index -= 1
        names_a_thing = (
            is_anchored(trial, trial.peek().has("article", "definite"))
            and "role" not in trial.peek()
        )
        if trial.index - start < 2 or names_a_thing:
            return None
        self.cursor.index = trial.index
        words = self.text[trial.tokens[start].start : trial.peek(-1).end]
        return Mention(role=role, words=words, definite=True)

    def _at(self, cursor: Cursor) -> "MentionReader":
        return replace(self, cursor=cursor)

    def _at_article(self) -> bool:
        """False for "that" and "her" where they are pronouns."""
        token, following = self.cursor.peek(), self.cursor.peek(1)
        if token.text == "both" and (following.is_a("article", "noun") or following.is_unknown):
            return True
        if "article" not in token or following is END:
            return False
        if "noun" not in token and token.text != "her":
            return True
        if token.text == "its":
            owned = following.has("noun", "trailer", "start", "end") or "ordinal" in following
            return owned or following.text in ("very", "own")
        if following.is_a(*NOT_AFTER_ARTICLE):
            return False

        thing = "noun" in following and "flag" not in following
        thing = thing and not following.has("noun", *PRONOUNS)
        return (
            thing or following.is_unknown or "ordinal" in following or is_adjective(self.cursor, 1)
        )

    def _at_verb(self) -> bool:
        token, before = self.cursor.peek(), self.cursor.peek(-1)
        governed = before.is_a("ordinal", "unit") or before.tags.get("role", "to") != "to"
        return "do" in token and not (token.is_a("noun", "ordinal") and governed)

    def _quoted(self, mention: Mention) -> bool:
        if "quote" not in self.cursor.peek():
            return False
        mention.quote = self.cursor.pop().text
        if self.cursor.peek().has("noun", *ITEMS, "dialogue"):
            mention.noun = (
                self.cursor.pop().tags["noun"].replace("clip", "").replace("dialogue", "line")
            )
        return True

    def _numbered(self, mention: Mention, bare: bool) -> bool:
        """Such as "shots 2 and 5", "number 4", "version 2" or a number alone."""
        cursor, first = self.cursor, self.cursor.peek()
        if first.text == "one" and ("number" not in cursor.peek(1) or not bare):
            return False
        noun = "version" if first.text == "version" else first.tags.get("noun", "").rstrip("+")
        trial = cursor.ahead(noun in (*ITEMS, "runner_up", "version"))
        labelled = trial.skip("number", "numbers", "no", "nr", "num") or trial.index > cursor.index
        if not labelled and _counts_things(trial, bare, mention.definite):
            return False
        if not (numbers := trial.numbers()):
            return False
        mention.noun, mention.numbers, cursor.index = noun * labelled, numbers, trial.index
        return True

    def _ordinal(self, mention: Mention, bare: bool) -> bool:
        """Such as "the third card", "the last two clips" or "the second to last one"."""
        trial, rest = self.cursor.ahead(), Mention()
        if not (numbers := _ordinals(trial)):
            return False
        named = self._at(trial)._named(rest, bare=False)
        if named and rest.noun in (*ITEMS, *CUES, "runner_up", "title", "dialogue", ""):
            mention.noun = "" if trial.peek(-1).text in ("one", "ones") else rest.noun
            mention.words = rest.words
        elif bare or rest.noun:
            return False
        mention.numbers, mention.is_ordinal, self.cursor.index = numbers, True, trial.index
        return True

    def _named(self, mention: Mention, bare: bool) -> bool:
        """A noun of the lexicon, a description, or both, with any count before it."""
        cursor, token, following = self.cursor, self.cursor.peek(), self.cursor.peek(1)
        if "number" in token and token.text != "one":
            if following.is_unknown or following.is_plural:
                mention.count = int(cursor.pop().value)
            elif not bare and not cursor.at_amount():
                return False
        elif token.text == "one" and bare and _counts_one(cursor):
            mention.count, mention.indefinite, bare = 1, True, False
            cursor.index += following.text != "of"
        if token.text == "word" and "quote" in following:
            cursor.pop()
            return self._quoted(mention)
        while "has" in cursor.peek() and cursor.peek(1).tags.get("noun", "").rstrip("+") in CUES:
            cursor.pop()
        if "noun" not in cursor.peek() or is_adjective(cursor):
            pictured = token.text == "her" and following.is_a("role", "mark", "chat", "joint")
            breaks = self.breaks - {mention.role}
            mention.words = Description(cursor, breaks, pictured or not bare).read(self.text)
        head = cursor.peek()
        is_noun = "be" in cursor.peek(1) and not head.has("noun", *PRONOUNS)
        if "noun" not in head or (mention.words and _ends_description(head) and not is_noun):
            last = AFTER_HEAD.split(mention.words.lower())[0].rpartition(" ")[2]
            mention.plural = last.endswith("s") and not last.endswith("ss")
            return bool(mention.words)
        is_grammar = head.is_a("flag", "degree") or head.text in ("one", "feel", "sounds", "close")
        if bare and is_grammar and not mention.words:
            return False
        self._noun(mention)
        return True

    def _noun(self, mention: Mention) -> None:
        cursor = self.cursor
        mention.plural = cursor.peek().is_plural or cursor.peek().has("noun", "them")
        mention.is_one = cursor.peek().text == "one"
        mention.noun = cursor.pop().tags["noun"].rstrip("+")
        owner = cursor.peek(-2 - (cursor.peek(-2).text == "very"))
        if owner.text in ("its", "their") and mention.noun in ("trailer", "start", "end"):
            mention.noun, mention.edge = "it", mention.noun.replace("trailer", "")
        if mention.noun == "music" and cursor.peek().text in (
            "intro",
            "opening",
            "beginning",
            "ending",
        ):
            mention.edge = cursor.pop().tags["noun"].replace("opening", "start")
        if mention.noun.endswith("_clip"):
            mention.numbers, mention.noun = [EDGE_NOUNS[mention.noun]], "clip"
        while mention.noun not in (*PRONOUNS, "clip") and self._at_second_noun():
            second = cursor.pop().tags["noun"].rstrip("+")
            if second in ("clip", "card") and mention.noun in EDGE_NOUNS:
                mention.numbers, mention.noun = [EDGE_NOUNS[mention.noun]], second
        if mention.noun in PARTS and cursor.peek().has("noun", "clip+"):
            cursor.pop()

    def _at_second_noun(self) -> bool:
        token = self.cursor.peek()
        other = "do" in token or token.text == "one" or "number" in self.cursor.peek(1)
        return token.has("noun", *SECOND_NOUNS) and not other

    def _whole_of(self, edge: Mention) -> Mention | None:
        """ "the tail of clip 3" is clip 3, with an edge."""
        if edge.noun not in ("start", "opening", "end") or self.cursor.peek().text != "of":
            return None
        reader = self._at(self.cursor.ahead(1))
        if not (whole := reader.read()) or whole.noun == "trailer":
            return None
        self.cursor.index = reader.cursor.index
        return replace(whole, edge=edge.noun.replace("opening", "start"), role=edge.role)

    def _narrowed(self, mention: Mention) -> Mention:
        """With what follows the noun and says which one it is."""
        if mention.noun in ITEMS and not mention.quote:
            self._its_words(mention)
        if mention.noun in (*ITEMS, "act", "") and not mention.is_precise:
            self._its_picture(mention)
        if mention.noun in (*ITEMS, *CUES, "film") or mention.words or mention.is_one:
            self._its_time(mention)
        if mention.times or mention.is_part:
            self._its_whole(mention)
        return mention

    def _its_words(self, mention: Mention) -> None:
        """As in: the card that says "Soon"."""
        token = self.cursor.peek()
        lead = token.has("mark", ":", ",") or token.text in (*SAYS, "about")
        points = mention.definite and not mention.numbers and not token.has("mark", ":")
        quote = self.cursor.peek(lead)
        if (
            (mention.noun == "line" or points)
            and "quote" in quote
            and not quote.has("quote", "bare")
        ):
            self.cursor.index += lead + 1
            mention.quote = quote.text

    def _its_picture(self, mention: Mention) -> None:
        """As in "the shot of the bridge" and "the bit where she falls"."""
        cursor, token = self.cursor, self.cursor.peek()
        relative = "relative" in token or token.text == "when"
        needed = token.text in ("with", "w") and "with" in self.breaks and mention.words
        new_text = token.text in SAYS and not mention.definite
        opens = (
            relative
            or token.text in ("of", "with", "w")
            or (token.text == "in" and mention.is_general)
        )
        if not opens or needed or new_text or is_a_slot(cursor) or is_anchored(cursor, 1):
            return
        trial = cursor.ahead(1)
        if words := Description(trial, self.breaks, True, relative).read(self.text):
            mention.words, cursor.index = f"{mention.words} {words}".strip(), trial.index
            mention.noun = "clip" if mention.noun == "act" else mention.noun

    def _its_time(self, mention: Mention) -> None:
        """As in "the shot at 0:12", unless that is where the verb puts it."""
        trial, timed = self.cursor.ahead(), Mention(role="at")
        if mention.numbers or mention.times or not trial.pop().has("role", "at"):
            return
        placed_later = any_with(trial.tokens[trial.index :], "role", "to", "before", "after")
        trial.skip("the", "about", "around")
        if (mention.plural and trial.at_amount()) or not (read_time(trial, timed) and timed.times):
            return
        self._at(trial)._its_whole(timed)
        of_film = timed.of_film or mention.noun == "film"
        if of_film or (not mention.indefinite and ("at" not in self.breaks or placed_later)):
            mention.times, mention.of_film, self.cursor.index = timed.times, of_film, trial.index
            mention.noun = mention.noun.replace("film", "")

    def _its_whole(self, mention: Mention) -> None:
        """As in "5:20 of the film"."""
        trial = self.cursor.ahead()
        if trial.pop().has("role", "of", "in", "from"):
            trial.skip("the", "my", "our", "this")
            if trial.peek().has("noun", "film", "trailer"):
                mention.of_film = trial.peek().has("noun", "film")
                mention.of_trailer, self.cursor.index = not mention.of_film, trial.index + 1


def _counts_things(cursor: Cursor, bare: bool, definite: bool) -> bool:
    """Whether the number at the cursor is a count, as in "two cards", and no item's number."""
    number, following = cursor.peek(), cursor.peek(1)
    if number.text.isdigit() and not following.is_plural:
        return not (bare or definite) and following.is_a("noun") | following.is_unknown
    thing = following.tags.get("noun", "").rstrip("+") in ITEMS and "number" not in cursor.peek(2)
    return definite or following.is_unknown or thing or (not bare and "noun" in following)


def _ordinals(cursor: Cursor) -> list[int]:
    """From 1, or from -1 for the last."""
    while cursor.skip("very"):
        pass
    if cursor.peek().text == "opening" and cursor.peek(1).has("noun", *ITEMS):
        cursor.pop()
        return [1]
    if (cursor.peek().text, cursor.peek(1).text) == ("next to", "last"):
        cursor.index += 2
        return [-2]
    if not (numbers := cursor.numbers("ordinal")):
        return []
    link = cursor.ahead(cursor.peek().text in ("to", "from"))
    link.skip("the")
    if numbers[-1] > 1 and link.skip("last", "end"):
        numbers[-1], cursor.index = -numbers[-1], link.index
    counted = "number" in cursor.peek() and cursor.peek().text != "one" and not cursor.at_amount()
    if counted and numbers in ([1], [-1]):
        count = min(int(cursor.pop().value), LONGEST_LIST)
        return list(range(1, count + 1) if numbers == [1] else range(-count, 0))
    return numbers


def _ends_description(token: Token) -> bool:
    """Whether a word that could be the noun is rather a pronoun, or the verb or its particle."""
    is_verb = "do" in token and token.text not in ("take", "cut", "cutdown")
    return is_verb or token.is_a("flag", "be") or token.has("noun", *PRONOUNS)


def _counts_one(cursor: Cursor) -> bool:
    """As in "one shot", "one quick shot" and "one of her running"."""
    following = cursor.peek(1)
    return following.has("noun", *ITEMS) or following.text == "of" or is_adjective(cursor, 1)


def _ends_event(cursor: Cursor) -> bool:
    token = cursor.peek()
    exact = token.is_a("quote", "time", "number", "ordinal") or token.has("noun", *ITEMS, "title")
    return exact or token.is_a("mark", "wish") or token.has("role", "before", "after", "instead")
