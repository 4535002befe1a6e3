"""Text for a card that was typed without quotation marks. In doubt it is not taken as text."""

from dataclasses import dataclass

from beat_trailer.tools.editing.request.syntax.cursor import Cursor
from beat_trailer.tools.editing.request.syntax.tokens import END, Token, any_of, any_with

MOST_WORDS = 14
CARD_NOUNS = ("card", "card+", "title", "slate")
PLACE_NOUNS = (*CARD_NOUNS, "clip", "start", "end", "opening", "climax", "middle")
SAYS = ("say", "says", "saying", "read", "reads", "reading", "that says", "which says")
VAGUE = ("something", "anything", "smth", "what", "whatever", "that", "too", "less", "more", "so")
OPENS_REQUEST = ("do", "want", "wish", "case", "back", "chat", "number", "role", "speaker", "pause")
SENTENCE_ENDS = (".", "!", "?", ";", "--", "(", "-")


def with_literals(tokens: list[Token], text: str) -> list[Token]:
    """The tokens with each run that is plainly a card's text turned into one quotation."""
    found: list[Token] = []
    while tokens:
        if length := _Candidate(found, tokens, text).length():
            start, end = tokens[0].start, tokens[length - 1].end
            found.append(Token(text[start:end], start, end, {"quote": "bare"}))
        else:
            found.append(tokens[0])
        tokens = tokens[length or 1 :]
    return found


@dataclass(frozen=True)
class _Candidate:
    """The tokens from some point of the request on, which may begin with a card's text."""

    before: list[Token]
    tokens: list[Token]
    text: str

    def length(self) -> int:
        """How many of the tokens are the text: 0 if they are not."""
        first = self.tokens[0]
        if "mark" in first or first.has("quote", "quote") or self._is_still_the_request():
            return 0
        if Cursor(self.tokens).at_amount() and not self.text[first.start].isupper():
            return 0
        if self._is_announced():
            return self._announced_length()
        if not (self._is_capital() and self.text[first.start].isalpha()):
            return 0
        if self._is_hinted_at():
            length = self._to_its_end()
            return 0 if any_of(self.tokens[:length], "case") or self._is_title_cased() else length
        return self._capitals() if self._back(1).has("do", "add", "put") else 0

    def _back(self, steps: int) -> Token:
        return self.before[-steps] if len(self.before) >= steps else END

    @property
    def _cue(self) -> Token:
        """The word before the text, past any colon."""
        return self._back(2) if self._back(1).has("mark", ":") else self._back(1)

    @property
    def _of_card(self) -> bool:
        return any_with(self.before[-MOST_WORDS:], "noun", *CARD_NOUNS)

    def _is_lower(self, token: Token) -> bool:
        return self.text[token.start].islower()

    def _is_capital(self) -> bool:
        first = self.tokens[0]
        only_i = first.text.startswith("i ") or (
            first.text in ("i", "im", "id", "ive") and not self._back(1).has("mark", ":")
        )
        return not (self._is_lower(first) or self.text.isupper() or only_i)

    def _is_title_cased(self) -> bool:
        """Whether every word of the request has a capital, so that none tells of a text."""
        return self.text.istitle() and len(self.before) > 3

    def _is_still_the_request(self) -> bool:
        """As "I'd like" is, or "first card should say" after a colon."""
        first, opening = self.tokens[0], self.tokens[:8]
        if self._back(1).has("mark", ":") and first.has("noun", *CARD_NOUNS):
            return True
        verb = next((n for n, token in enumerate(opening) if token.text in SAYS), 0)
        wishes = "wish" in first and first.text.split()[0] in ("i", "id")
        return wishes or any_with(opening[:verb], "noun", *CARD_NOUNS)

    def _is_announced(self) -> bool:
        """By "call it", "card:", "a card saying" or "it should read"."""
        cue = self._cue
        if any_with(self.before[:1], "ask", "what", "where", "why", "whether"):
            return False
        if cue.has("do", "rename") or (cue is not self._back(1) and cue.has("noun", *CARD_NOUNS)):
            return True
        if cue.text not in SAYS or (cue.text.endswith("ing") and "be" in self._back(2)):
            return False
        wished = any_of(self.before[-3:], "wish") and not any_of(self.before[-4:], "actor")
        return self._of_card or (wished and self._is_capital())

    def _is_hinted_at(self) -> bool:
        """By a word that announces a text only if a capital follows, as "to" does."""
        last = self._back(1)
        links = last.has("mark", ":", "->", "=") or last.text in ("to", "be", "is", "as", "with")
        changes_to = last.text == "to" and self._back(2).has("do", "change")
        named = last.has("noun", "card", "title")
        return changes_to or named or (self._of_card and (links or last.text == "it"))

    def _announced_length(self) -> int:
        first, length = self.tokens[0], self._to_its_end()
        if first.has("noun", *CARD_NOUNS, "film", "trailer"):
            return 0
        if self._is_capital():
            return length
        vague = first.text in VAGUE or first.is_a("case", "want", "degree", "fault")
        vague = vague or first.has("noun", "it", "them")
        if vague or self._cue.text in ("rename", "retitle") or self._is_remark(length):
            return 0
        return length

    def _is_remark(self, length: int) -> bool:
        """As in "the card reads too slowly", "call it a day" and "a card saying so at the end"."""
        run = self.tokens[:length]
        if " ".join(token.text for token in run) in ("a day", "quits", "done"):
            return True
        judged = self._cue.text in ("reads", "read") and any_of(run[:2], "has", "case", "want")
        return judged or (any_of(run[:1], "role") and any_of(run, "noun"))

    def _to_its_end(self) -> int:
        """Text runs to the end of its sentence, or to where a place or another request begins."""
        length = 1
        while length < len(self.tokens) and not self._ends_at(length):
            length += 1
        if any_with(self.tokens[length:][:1], "mark", "?", "!") and not self._is_asked_for():
            length += 1
        while length > 1 and self.tokens[length - 1].text in ("right", "just", "straight"):
            length -= 1
        run = self.tokens[:length]
        too_long = len(self.text[run[0].start : run[-1].end].split()) > MOST_WORDS
        return 0 if too_long or any_with(run, "quote", "quote") else length

    def _ends_at(self, index: int) -> bool:
        token, rest = self.tokens[index], self.tokens[index + 1 : index + 5]
        if token.has("mark", *SENTENCE_ENDS):
            # Text in capitals runs over its own full stops: "ONE GIRL. ONE PROMISE."
            so_far = self.text[self.tokens[0].start : token.start]
            goes_on = self.text[token.end :].isupper() or (not rest and "." in so_far)
            return not (so_far.isupper() and goes_on)
        if token.has("mark", ",") or ("joint" in token and self._is_lower(token)):
            return self._opens_request(rest) or any_with(rest[:1], "flag", "not")
        polite = token.text in ("please", "pls", "instead", "thanks")
        return self._is_lower(token) and (polite or self._opens_place(token, rest))

    def _is_asked_for(self) -> bool:
        """Whether a question mark after the text is the request's own."""
        asking = ("can", "could", "would", "how", "what")
        return any("wish" in token and token.text.split()[0] in asking for token in self.before)

    def _opens_request(self, rest: list[Token]) -> bool:
        first = rest[0] if rest else END
        if not rest or (
            self.text[first.start].isupper() and first.text[:2] not in ("i", "i ", "id")
        ):
            return False
        stance = first.has("flag", "no", "more", "less") or "mood" in first
        return stance or first.is_a(*OPENS_REQUEST) or first.has("noun", "it", *CARD_NOUNS)

    def _opens_place(self, token: Token, rest: list[Token]) -> bool:
        """As in "after the title", "at 0:30", "for 3 seconds" and "with elegant cards"."""
        beside = token.has("role", "before", "after", "between")
        if not (beside or token.has("role", "at", "over", "for", "in", "with")):
            return token.has("role", "instead")
        for each in rest:
            if self.text[each.start].isupper() or "mark" in each:
                return False
            named = each.has("noun", *PLACE_NOUNS, "lettering", "black")
            if named or each.is_a("time", "case", "unit") or (beside and "number" in each):
                return True
        return False

    def _capitals(self) -> int:
        """Two or more words with capitals, as the object of "add"."""
        ends = (n for n, t in enumerate(self.tokens) if self._is_lower(t) or "mark" in t)
        length = next(ends, len(self.tokens))
        named = any_with(self.tokens[:length], "noun", "clip", "line", "card")
        return length if length > 1 and not named else 0
