"""Text for a card that was typed without quotation marks. In doubt it is not taken as text."""

from beat_trailer.tools.editing.request.tokens import END, Token

MOST_WORDS = 14
CARD_NOUNS = ("card", "card+", "title", "slate")
CARD_VERBS = ("say", "says", "saying", "read", "reads", "reading")
NOT_TEXT = ("case", "want", "degree", "fault")
VAGUE = {"something", "anything", "smth", "what", "whatever", "that", "too", "less", "more", "so"}
REQUESTS = ("do", "want", "wish", "case", "back")


def with_literals(tokens: list[Token], text: str) -> list[Token]:
    """The tokens with each run that is plainly a card's text turned into one quotation."""
    found: list[Token] = []
    index = 0
    while index < len(tokens):
        end = _literal_end(found, tokens, index, text)
        if end > index:
            start, stop = tokens[index].start, tokens[end - 1].end
            found.append(Token(text[start:stop], start, stop, {"quote": "bare"}))
            index = end
        else:
            found.append(tokens[index])
            index += 1
    return found


def _literal_end(before: list[Token], tokens: list[Token], index: int, text: str) -> int:
    first, cue = tokens[index], before[-1] if before else END
    if "mark" in first or first.has("quote", "quote"):
        return index
    earlier = before[-2] if cue.has("mark", ":") and len(before) > 1 else cue
    of_card = any(token.has("noun", *CARD_NOUNS) for token in before[-14:])
    capital = (
        not text[first.start].islower() and not text.isupper() and not first.text.startswith("i ")
    )
    capital = capital and (first.text not in ("i", "im", "id", "ive") or cue is not earlier)
    strong = earlier.has("do", "rename") or (of_card and earlier.text in CARD_VERBS)
    strong = strong or (
        earlier.text in CARD_VERBS
        and any("wish" in t for t in before[-3:])
        and capital
        and not any("actor" in t for t in before[-4:])
    )
    strong = strong and not (
        earlier.text in ("reading", "saying") and "be" in (before[-2] if len(before) > 1 else END)
    )
    strong = strong or (earlier.has("noun", *CARD_NOUNS) and cue.has("mark", ":"))
    strong = strong or (of_card and earlier.text in ("that says", "which says"))
    inner = next(
        (
            n
            for n, t in enumerate(tokens[index : index + 8])
            if t.text in (*CARD_VERBS, "that says")
        ),
        None,
    )
    if (
        inner is not None
        and any(t.has("noun", *CARD_NOUNS) for t in tokens[index : index + inner])
        or first.text.split()[0] in ("i", "id")
        and "wish" in first
    ):
        return index
    weak = of_card and (
        cue.has("mark", ":", "->", "=") or cue.text in ("to", "be", "is", "as", "with", "it")
    )
    weak = (
        weak
        or cue.has("noun", "card", "title")
        or (
            cue.text == "to"
            and earlier is cue
            and len(before) > 1
            and before[-2].has("do", "change")
        )
    )
    if strong and (capital or not (first.text in VAGUE or any(kind in first for kind in NOT_TEXT))):
        if first.has("noun", *CARD_NOUNS, "film", "trailer") or (
            earlier.text in ("rename", "retitle") and not capital
        ):
            return index
        end = _end(tokens, index, text)
        return index if not capital and _is_remark(tokens[index:end], earlier) else end
    if weak and capital and text[first.start].isalpha():
        end = _end(tokens, index, text)
        return index if any("case" in token for token in tokens[index:end]) else end
    if capital and cue.has("do", "add", "put") and text[first.start].isalpha():
        return _capitals_end(tokens, index, text)
    return index


def _is_remark(run: list[Token], cue: Token) -> bool:
    """As in "the card reads too slowly" and "call it a day"."""
    words = " ".join(token.text for token in run)
    judged = any(any(kind in token for kind in ("has", "case", "want")) for token in run[:2])
    opens_place = "role" in run[0] and any("noun" in token for token in run)
    return (
        words in ("a day", "quits", "done")
        or opens_place
        or (judged and cue.text in ("reads", "read"))
    )


def _end(tokens: list[Token], index: int, text: str) -> int:
    """Text runs to the end of its sentence, or to where a place or another request begins."""
    end = index + 1
    while end < len(tokens):
        token, rest = tokens[end], tokens[end + 1 : end + 5]
        following = rest[0] if rest else END
        lower = text[token.start].islower()
        if token.has("mark", ".", "!", "?", ";", "--", "(", "-"):
            shouted = text[tokens[index].start : token.start].isupper()
            if not (
                shouted
                and text[token.end :].isupper()
                or (shouted and not rest and "." in text[tokens[index].start : token.start])
            ):
                asks = token.has("mark", "?", "!") and not _is_question(tokens, index)
                return _within_limit(tokens, index, end + asks, text)
        elif token.has("mark", ",") or ("joint" in token and lower):
            if _opens_request(rest, text) or following.has("flag", "not"):
                break
        elif lower and (
            _opens_place(token, rest, text) or token.text in ("please", "pls", "instead", "thanks")
        ):
            break
        end += 1
    while end > index + 1 and tokens[end - 1].text in ("right", "just", "straight", "directly"):
        end -= 1
    return _within_limit(tokens, index, end, text)


def _within_limit(tokens: list[Token], index: int, end: int, text: str) -> int:
    if any(token.has("quote", "quote") for token in tokens[index:end]):
        return index
    return (
        end if len(text[tokens[index].start : tokens[end - 1].end].split()) <= MOST_WORDS else index
    )


def _is_question(tokens: list[Token], index: int) -> bool:
    return any(
        "wish" in token and token.text.split()[0] in ("can", "could", "would", "how", "what")
        for token in tokens[:index]
    )


def _opens_request(rest: list[Token], text: str) -> bool:
    if (
        not rest
        or not text[rest[0].start].islower()
        and not text[rest[0].start].isdigit()
        and rest[0].text[:2] not in ("i", "i ", "id")
    ):
        return False
    kinds = (*REQUESTS, "chat", "number", "role", "speaker", "pause", "mood")
    return (
        any(kind in rest[0] for kind in kinds)
        or rest[0].has("flag", "no", "more", "less")
        or rest[0].has("noun", "it", *CARD_NOUNS)
    )


def _opens_place(token: Token, rest: list[Token], text: str) -> bool:
    """As in "after the title", "at 0:30", "for 3 seconds" and "with elegant cards"."""
    if not token.has(
        "role", "before", "after", "between", "at", "over", "for", "in", "with", "instead"
    ):
        return False
    if token.has("role", "instead"):
        return True
    for each in rest:
        if text[each.start].isupper() or "mark" in each:
            return False
        nouns = (
            *CARD_NOUNS,
            "clip",
            "start",
            "end",
            "opening",
            "climax",
            "middle",
            "lettering",
            "black",
        )
        if "time" in each or "case" in each or "unit" in each or each.has("noun", *nouns):
            return True
        if "number" in each and token.has("role", "before", "after", "between"):
            return True
    return False


def _capitals_end(tokens: list[Token], index: int, text: str) -> int:
    """Two or more words with capitals, as the object of "add"."""
    end = index
    while end < len(tokens) and not text[tokens[end].start].islower() and "mark" not in tokens[end]:
        end += 1
    named = any(token.has("noun", "clip", "line", "card") for token in tokens[index:end])
    return end if end - index > 1 and not named else index
