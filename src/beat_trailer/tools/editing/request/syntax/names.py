"""Words that name a card, a line or a shot, and so are no grammar whatever the lexicon says."""

from collections.abc import Sequence
from dataclasses import replace

from beat_trailer.tools.editing.request.syntax.tokens import END, Token, any_of, tokenize

WORDED = ("card", "line", "card+", "line+")
NO_NAME = ("be", "wish", "mark", "joint", "quote", "time", "ask", "relative", "pause", "article")

SAY_WHICH = (
    *("opening", "closing", "end", "title", "text", "whole", "same", "other", "new", "very"),
    *("next", "previous", "following", "different", "spoken", "dialogue", "story", "own"),
    *("longest", "shortest", "average"),
)
"""In "the opening shot", the word before the noun describes nothing."""
LONGEST_NAME = 4
FEWEST_QUOTED = 3


def with_known_texts(tokens: list[Token], text: str, known: Sequence[str]) -> list[Token]:
    """The tokens with each run of several words of a known text turned into one quotation."""
    spelled = [f" {_spelled(tokenize(each))} " for each in known]
    found: list[Token] = []
    while tokens:
        length = 0
        while length < len(tokens) and _is_among(tokens[: length + 1], spelled):
            length += 1
        run, before = tokens[:length], found[-1] if found else END
        long = len(_spelled(run).split()) >= FEWEST_QUOTED
        telling = sum(len(word) > 3 for word in _spelled(run).split()) >= 2
        typed = text[run[0].start : run[-1].end] if run else ""
        shouted = typed.isupper() and not text.isupper() and f" {_spelled(run)} " in spelled
        if (shouted or (long and telling)) and before.text not in (
            "of",
            "more of",
            "less of",
            "no",
        ):
            start, end = run[0].start, run[-1].end
            found.append(Token(text[start:end], start, end, {"quote": "known"}))
        else:
            found.append(tokens[0])
            length = 1
        tokens = tokens[length:]
    return found


def with_compounds(tokens: list[Token]) -> list[Token]:
    """In "the dark past card" and "that long run shot", the middle words lose their kinds."""
    tokens = list(tokens)
    for start, article in enumerate(tokens):
        if "article" in article or article.text == "both":
            first = start + 1 + any_of(tokens[start + 1 : start + 2], "ordinal")
            for index in range(first, first + _compound(tokens[first:], "noun" in article)):
                if tokens[index].text not in SAY_WHICH:
                    tokens[index] = replace(tokens[index], tags={})
    return tokens


def _compound(tokens: list[Token], after_pronoun: bool) -> int:
    """How many words stand before the head noun, if the tokens begin with such a compound."""
    for length, token in enumerate(tokens[: LONGEST_NAME + 1]):
        name, worded = tokens[:length], token.has("noun", *WORDED)
        if worded or token.text in ("shot", "shots", "clip", "clips"):
            numbered = any_of(tokens[length + 1 : length + 2], "number")
            # A card is named by its words, which can be any. A shot is named by nouns.
            foreign = (
                any_of(name, "role", "want", "unit", "degree", "speaker", "actor") and not worded
            )
            clause_like = after_pronoun and any_of(name[:1], "do", "role")
            of_the_cut = any(each.has("noun", "music", "dialogue", "it", "them") for each in name)
            plain = not (numbered or foreign or clause_like or of_the_cut)
            return length if plain and not any_of(name, "style", "case") else 0
        if token.is_a(*NO_NAME, "number", "ordinal") or token.has("noun", "clip", "clip+", "title"):
            break
    return 0


def _is_among(run: list[Token], spelled: list[str]) -> bool:
    if run[-1].is_a("mark") or run[-1].has("quote", "quote", "bare"):
        return False
    return any(f" {_spelled(run)} " in each for each in spelled)


def _spelled(tokens: list[Token]) -> str:
    return " ".join(token.text.lower() for token in tokens if "mark" not in token)
