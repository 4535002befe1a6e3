"""From a request's text to its clauses."""

from collections.abc import Sequence
from itertools import pairwise

from beat_trailer.tools.editing.request.syntax import speech_acts
from beat_trailer.tools.editing.request.syntax.attaching import attach
from beat_trailer.tools.editing.request.syntax.clauses import Run, split
from beat_trailer.tools.editing.request.syntax.cursor import Cursor
from beat_trailer.tools.editing.request.syntax.descriptions import is_anchored
from beat_trailer.tools.editing.request.syntax.frames import (
    ACTS,
    BESIDE,
    SOUNDS,
    Amount,
    Clause,
    Mention,
)
from beat_trailer.tools.editing.request.syntax.literals import with_literals
from beat_trailer.tools.editing.request.syntax.mentions import MentionReader
from beat_trailer.tools.editing.request.syntax.names import with_compounds, with_known_texts
from beat_trailer.tools.editing.request.syntax.qualities import wanted
from beat_trailer.tools.editing.request.syntax.tokens import END, Token, any_with, tokenize

BREAKS = {
    "swap": {"with", "for"},
    "replace": {"with", "by", "for"},
    "change": {"to", "with", "for"},
    "move": {"to", "at"},
    "put": {"to", "at", "over"},
    "use": {"for"},
    "add": {"at", "over"},
    "hear": {"over"},
}

WEAK_VERBS = ("make", "put", "use", "last", "show", "say", "hear", "keep", "start")
"""Another verb can follow these, as in "have the music stop"."""
CLAUSE_ROLES = ("before", "after", "over", "until", "instead")
"""These can take a clause, as in "after she falls"."""
NOUNS_THAT_ORDER = ("dissolve", "fade", "fade_in", "flash", "hard_cut", "stop", "duck", "list")
"""After an article, any other verb is only a noun, as in "keep the exchange"."""
KEPT_TAGS = ("mood", "style", "case", "back", "follow", "factor", "degree")
ADDED = {"another", "one more", "more", "extra", "an extra", "a further"}


def parse(text: str, known: Sequence[str] = ()) -> list[Clause]:
    """`known` are the texts of the cut, which are recognised without quotation marks."""
    tokens = with_known_texts(with_literals(tokenize(text), text), text, known)
    clauses = [_Parser(run, text).read() for run in split(with_compounds(tokens))]
    for clause in clauses[-1:]:
        clause.is_last = True
    return clauses


class _Parser:
    """Reads one clause from left to right."""

    def __init__(self, run: Run, text: str) -> None:
        placed = [token for token in run.tokens if token.end]
        self.clause = Clause(
            text=text[placed[0].start : placed[-1].end],
            words=" ".join(token.text for token in placed if "quote" not in token).split(),
            flags={"?"} if run.asks else set(),
            sentence=run.sentence,
            joint=run.joint,
        )
        self.cursor = Cursor(run.tokens)
        self.mentions = MentionReader(self.cursor, text, self.clause.breaks)
        self.role, self.role_at = "", 0
        """The preposition that waits for its object."""

    def read(self) -> Clause:
        clause, cursor = self.clause, self.cursor
        speech_acts.read_opening(clause, cursor)
        while cursor.peek() is not END:
            self._step(cursor.peek(), cursor.peek(1))
        if clause.words[-1:] == ["too"] and not (clause.verbs or clause.wants or clause.tags):
            clause.tags["follow"] = "same"
        speech_acts.settle(clause)
        attach(clause, cursor.tokens, self.mentions.text)
        return clause

    def _step(self, token: Token, following: Token) -> None:
        clause, cursor, start = self.clause, self.cursor, self.cursor.index
        as_verb = clause.does_only(*WEAK_VERBS) and not clause.has("be")
        if token.text == "2" and "has" in following:
            clause.flags.add("too")
            cursor.pop()
        elif token.has("flag", "most", "least") and cursor.at_amount(1):
            clause.flags.add(cursor.pop().tags["flag"])
        elif self.role in CLAUSE_ROLES and (mention := self.mentions.read_event(self.role)):
            self._add_mention(mention, start)
        elif speech_acts.is_unknown_verb(clause, cursor):
            speech_acts.note_unknown_verb(clause)
            cursor.pop()
        elif not self._is_grammar() and (mention := self.mentions.read(self.role, as_verb)):
            self._add_mention(mention, start)
        elif amount := cursor.amount():
            self._add_amount(amount, start)
        elif "role" in token and not self._is_particle(token, following):
            role = cursor.pop().tags["role"]
            self.role, self.role_at = "not" if self.role == "not" else role, start
        elif token.text == "where" and (
            is_anchored(cursor, 1) or following.is_a("actor", "article")
        ):
            self.role, self.role_at, cursor.index = "instead", start, start + 1
        elif token.text == "not" and cursor.peek(-1).text in (",", "and"):
            self.role, self.role_at = cursor.pop().text, start
        else:
            self._add_word(token)

    def _is_grammar(self) -> bool:
        """Whether the next token is no noun phrase here, though it could begin one."""
        before, token, following = (self.cursor.peek(step) for step in (-1, 0, 1))
        if token.has("flag", "first", "last"):
            names = following.is_unknown or following.has("joint", "and")
            names = names or following.is_a("noun", "number", "unit", "ordinal", "has", "mood")
            return not names or (token.text == "last" and "wish" in before)
        if token.has("flag", "praise", "dislike", "dull") and before.is_a("speaker", "be"):
            return True
        if "speaker" in token and "article" in token:
            return not self.cursor.index and following.is_unknown
        if token.is_a("back", "follow", "case") or ("want" in token and "has" not in token):
            return True
        counts = token.text in ("a", "an", "another") and self.cursor.at_amount()
        return counts or ("style" in token and self.clause.names("lettering"))

    def _is_particle(self, token: Token, following: Token) -> bool:
        """Whether a preposition has no object, as in "put it on" and "to see"."""
        follows_up = "follow" in token and not following.is_a("article", "number")
        infinitive = token.text == "to" and "do" in following and "noun" not in following
        return (
            following.is_a("mark")
            or follows_up
            or infinitive
            or (
                token.text == "off"
                and (
                    following.is_a("role", "chat")
                    or following.has("flag", "all")
                    or following.text == "each"
                )
            )
        )

    def _add_mention(self, mention: Mention, start: int) -> None:
        clause, cursor = self.clause, self.cursor
        before = cursor.tokens[start - 1] if start else END
        kinds = (kind for kind in ("do", "flag", "wish", "be", "joint") if kind in before)
        mention.follows = "role" if self.role else next(kinds, "")
        mention.listed = bool(clause.mentions) and before.has("joint", "and")
        mention.tokens = range(self.role_at if self.role else start, cursor.index)
        clause.mentions.append(mention)
        last = cursor.peek(-1)
        elided = self.mentions.text[: cursor.peek().start].rstrip().endswith(("'s", "\u2019s"))
        if last.text in ("its", "theyre") or (
            elided and cursor.peek().is_a("degree", "has", "fault", "flag")
        ):
            clause.flags.add("be")
            speech_acts.note_head(clause, states=True)
        partitive = cursor.peek().text == "of" and mention.noun == "trailer"
        if not (cursor.peek().has("joint", "and") or partitive):
            self.role = ""

    def _add_amount(self, amount: Amount, start: int) -> None:
        before, *said = (
            self.cursor.tokens[start - 1],
            *self.cursor.tokens[start : self.cursor.index],
        )
        added = ADDED & {token.text for token in said}
        amount.role, self.role = "by" if added else self.role, ""
        self.clause.amounts.append(amount)
        if start and before.has("mark", ",", ":"):
            self.clause.flags.add("detail")

    def _add_word(self, token: Token) -> None:
        clause, before = self.clause, self.cursor.peek(-1)
        self.cursor.pop()
        if self.role not in ("instead", "not"):
            clause.tags |= {kind: token.tags[kind] for kind in KEPT_TAGS if kind in token}
        if (
            token.text == "like"
            and not before.is_a("speaker", "be")
            and not clause.has("not", "speaker")
        ):
            return
        against = before.has("flag", "too", "less", "not") or clause.has("too", "excess")
        if "mood" in token and against:
            clause.flags.add("against mood")
        lasts = token.text == "last" and self.cursor.at_amount()
        if (
            "flag" in token
            and not lasts
            and not ("role" in token and token.has("flag", "most", "least"))
        ):
            clause.flags.add(token.tags["flag"])
        is_noun = before.text in ("the", "a", "an") and not token.has("do", *NOUNS_THAT_ORDER)
        if (
            "do" in token
            and (" " in token.text or not is_noun)
            and (lasts or not token.has("flag", "last"))
        ):
            clause.verbs.append(self._verb(token))
            clause.breaks |= BREAKS.get(clause.verbs[-1], set())
        if token.has("mark", "->", "=") or token.text in ("off", "in", "on", "over"):
            clause.flags.add(token.tags.get("mark", token.text))
        speech_acts.note_word(clause, token)
        if want := wanted(clause, self.cursor):
            clause.wants.append(want)
        if "do" in token or not token.is_a(
            "chat", "flag", "article", "joint", "relative", "degree", "ask"
        ):
            self._drop_role()

    def _verb(self, token: Token) -> str:
        """ "can go" and "drop it" remove, unless a place follows. "end the act on" closes."""
        rest = [each for each in self.cursor.tokens[self.cursor.index :] if "chat" not in each]
        ahead = [each for each in rest if each.text not in ("just", "it", "back")][:1]
        placed = any_with(ahead, "role", *BESIDE, "at", "to", "over") or any_with(
            ahead, "flag", "first", "last", "next"
        )
        pairs = pairwise(each for each in rest if each.text != "just")
        into = any(one.text == "in" and "role" in two for one, two in pairs)
        placed = placed or (token.text == "drop" and into)
        if placed and (token.text.endswith(" go") or token.text == "drop"):
            return "put"
        if token.text == "hold" and any(each.text == "back" for each in rest):
            return "delay"
        if token.text == "turn" and any(each.text == "into" for each in rest):
            return "replace"
        if token.text in ("goes", "go") and not rest and self.clause.mentions:
            return "remove"
        if token.text == "lift" and any_with(rest[:3], "noun", *SOUNDS):
            return "raise"
        of_part = any_with(rest[:2], "noun", *ACTS) and any_with(rest[:3], "role", "over", "with")
        opens = not self.clause.mentions and any_with(rest[:1], "role", "in", "over", "with")
        if token.has("do", "start") and (opens or any_with(rest[:2], "noun", "trailer")):
            self.cursor.index += opens
            return "open"
        if of_part and token.has("do", "start", "stop"):
            return "open" if token.has("do", "start") else "close"
        return token.tags["do"]

    def _drop_role(self) -> None:
        """Only a place waits past a verb, as in "after she says the line"."""
        taken = self.clause.mentions and self.clause.mentions[-1].role == self.role
        if taken or self.role not in ("over", "after", "before"):
            self.role = ""
