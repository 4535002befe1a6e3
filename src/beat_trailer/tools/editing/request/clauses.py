"""Splitting a request's tokens into clauses, each of which asks or remarks one thing."""

from dataclasses import dataclass, field

from beat_trailer.tools.editing.request.tokens import END, Token

PREDICATES = (
    "do",
    "want",
    "fault",
    "be",
    "wish",
    "back",
    "follow",
    "ask",
    "pause",
    "factor",
    "case",
)
STANCES = ("no", "more", "less", "excess", "lack", "too", "dislike", "praise", "up", "down", "out")


@dataclass
class Run:
    """The tokens of one clause."""

    tokens: list[Token] = field(default_factory=list)
    sentence: int = 0
    joint: str = "."
    """What parts it from the one before: ".", ",", "and", "then" or "reason"."""
    asks: bool = False
    """Whether its sentence ends in a question mark."""


def split(tokens: list[Token]) -> list[Run]:
    runs: list[Run] = []
    for piece in _pieces(tokens):
        last = runs[-1] if runs and runs[-1].sentence == piece.sentence else None
        if last and _continues(last, piece):
            joint = (
                Token("and", 0, 0, {"joint": "and"})
                if _lists(last, piece)
                else Token(",", 0, 0, {"mark": ","})
            )
            last.tokens += [joint, *piece.tokens]
        else:
            runs.append(piece)
    return runs


def has_predicate(tokens: list[Token]) -> bool:
    """A word that can be a thing is one after an article."""
    for before, token in zip([END, *tokens], tokens, strict=False):
        if "article" in before and "noun" in token:
            continue
        if any(kind in token for kind in PREDICATES) or token.has("flag", *STANCES):
            return True
    return all(
        "mood" in token or "chat" in token or "has" in token or "degree" in token
        for token in tokens
    )


def _pieces(tokens: list[Token]) -> list[Run]:
    pieces = [Run()]
    for before, token, after in zip([END, *tokens], tokens, [*tokens[1:], END], strict=False):
        joint, sentence = _joint(before, token, after), pieces[-1].sentence
        if joint is None:
            if _runs_on(pieces[-1], token, after):
                pieces.append(Run(sentence=sentence, joint="then"))
            pieces[-1].tokens += [token] * (
                "role" not in token
                or bool(pieces[-1].tokens)
                or not after.has("flag", "no", "more", "less")
            )
            continue
        if token.has("mark", "?"):
            for piece in pieces:
                piece.asks |= piece.sentence == sentence
        if pieces[-1].tokens:
            pieces.append(Run(sentence=sentence + (joint == "."), joint=joint))
        elif pieces[-1].joint != "." and joint in (".", "reason", "then", "and"):
            pieces[-1] = Run(sentence=sentence + (joint == "."), joint=joint)
        elif joint == "reason" and token.text != "so":
            pieces[-1].joint = joint
    return [piece for piece in pieces if piece.tokens]


def _joint(before: Token, token: Token, after: Token) -> str | None:
    counted = any(kind in before for kind in ("number", "time", "unit")) and (
        "number" in after or "time" in after
    )
    if token.has("mark", ".", "!", "?", ";"):
        return "."
    if token.has("mark", "-", "/"):
        return None if counted else ","
    if token.has("mark", "->", "=") or (token.has("mark", ":") and "quote" in after):
        return None
    if "mark" in token:
        return ","
    if token.text == "so":
        if any(kind in after for kind in ("has", "fault", "mood", "degree")) or "be" in before:
            return None
        return (
            "then"
            if "do" in after
            or "wish" in after
            or "quote" in after
            or after.has("flag", "no", "more", "less")
            else "reason"
        )
    if (
        token.has("joint", "reason")
        and token.text.startswith("to ")
        and ("wish" in before or before is END)
    ):
        return None
    return token.tags.get("joint")


def _lists(last: Run, piece: Run) -> bool:
    """Whether the piece is the next of a list of things, and not a detail of the clause."""
    if piece.joint == "and":
        return True
    first, before = piece.tokens[0], last.tokens[-1]
    if any(kind in before and kind in first for kind in ("number", "ordinal", "time", "quote")):
        return not any("unit" in token for token in piece.tokens[1:2]) or "ordinal" in first
    listing = any(
        t.has("flag", "no", "more", "less") or t.has("do", "remove") for t in last.tokens[:2]
    )
    return (
        listing
        and len(piece.tokens) <= 2
        and not (before.tags or any(t.tags for t in piece.tokens))
    )


def _continues(last: Run, piece: Run) -> bool:
    first, ended = piece.tokens[0], last.tokens[-1]
    if piece.joint == "reason" and _says_where(piece.tokens):
        piece.tokens = (
            [t for t in piece.tokens[1:] if "do" not in t]
            if first.text == "it"
            else [t for t in piece.tokens if "do" not in t]
        )
        return True
    if "reason" in (piece.joint, last.joint):
        return (
            last.joint == "reason"
            and piece.joint == "and"
            and "do" not in first
            and "wish" not in first
        )
    if piece.joint == "and":
        paired = any(t.has("role", "between") or t.has("do", "swap") for t in last.tokens)
        if (
            paired
            and not any("joint" in t for t in last.tokens)
            and not ("do" in first and "noun" not in first)
        ):
            return (
                not any("number" in token for token in last.tokens[-3:-1])
                or "number" in first
                or "noun" in first
                or "article" in first
            )
        if any(t.has("do", "swap") for t in piece.tokens[1:]) and not any(
            "do" in t for t in last.tokens
        ):
            return True
        if not has_predicate(piece.tokens):
            if (
                not first.tags
                and any(t.has("noun", "it", "them") for t in piece.tokens[1:2])
                or first.has("plain", "verb")
            ):
                return False
            return not _is_length(piece.tokens) or "time" in ended or "unit" in ended
        if all("style" in token for token in piece.tokens[:1]) and "style" in ended:
            return True
        opens = any(kind in first for kind in (*PREDICATES, "speaker", "actor")) or first.has(
            "flag", *STANCES, "not"
        )
        numbers = (
            "number" in first
            and "number" in ended
            and not any("unit" in t for t in piece.tokens[1:2])
        )
        if numbers and not any(kind in t for t in piece.tokens for kind in ("be", "wish", "do")):
            return (
                not any("role" in t for t in last.tokens[1:])
                or not has_predicate(piece.tokens)
                or last.tokens[-2].has("noun", "clip+")
            )
        return not opens and not has_predicate(
            [t for t in last.tokens if "wish" not in t and not t.has("do", "make", "put")] or [END]
        )
    if piece.joint == "then":
        return "quote" in first and "quote" in ended
    opening = next(
        (token for token in piece.tokens if "chat" not in token and not token.has("flag", "just")),
        END,
    )
    if not has_predicate(last.tokens) and "role" in last.tokens[0]:
        return True
    if "number" in ended and "number" in first and not has_predicate(last.tokens):
        return True
    if (
        "number" in ended
        and "number" in first
        and len(piece.tokens) > 1
        and "unit" not in piece.tokens[1]
    ):
        return not any("be" in token for token in piece.tokens)
    if (
        opening.has("flag", "not")
        and opening.text == "not"
        and not has_predicate(piece.tokens[1:] or [END])
    ):
        return True
    if opening.has("role", "except", "instead") or (
        opening.text in ("saying", "reading") and len(piece.tokens) > 1
    ):
        return True
    if has_predicate(piece.tokens) and not opening.has("role", "before", "after", "between"):
        return False
    if opening.has("role", "without") or (opening.has("role", "with") and _is_length(last.tokens)):
        return False
    if _is_length(piece.tokens):
        return not any(
            token.has("flag", *STANCES) or token.has("want", "pace+", "pace-") or "mood" in token
            for token in last.tokens
        )
    detail = any(kind in opening for kind in ("role", "number", "time", "quote")) or opening.has(
        "flag", "same", "most"
    )
    return (
        detail
        or opening.text == "number"
        or _lists(last, piece)
        or any("number" in t or "time" in t for t in piece.tokens[-1:])
        or (opening.text == "either")
    )


def _says_where(tokens: list[Token]) -> bool:
    """As in "so that it starts on clip 11"."""
    tokens = tokens[tokens[0].text == "it" :]
    placing = (
        len(tokens) > 2
        and tokens[0].has("do", "start", "put")
        and any("role" in t for t in tokens[1:3])
    )
    return placing and any(
        "number" in t or "time" in t or "ordinal" in t or t.has("noun", "title") for t in tokens
    )


def _runs_on(piece: Run, token: Token, after: Token) -> bool:
    """Whether an order follows a remark with nothing between, as in "it is boring kill it"."""
    ordered = token.has(
        "do", "remove", "cut", "trim", "swap", "replace", "move", "lock"
    ) and after.has("noun", "it", "them")
    ordered = ordered or (token.text in ("with", "w") and after.has("flag", "no", "more", "less"))
    before = piece.tokens[-1] if piece.tokens else END
    if token.text in ("with", "w"):
        return ordered and bool(piece.tokens)
    return (
        ordered
        and any("be" in t for t in piece.tokens)
        and "wish" not in before
        and "role" not in before
    )


def _is_length(tokens: list[Token]) -> bool:
    return any(token.has("unit", "seconds", "minutes") for token in tokens) and not any(
        "role" in t for t in tokens[:1]
    )
