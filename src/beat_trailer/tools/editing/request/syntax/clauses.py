"""Splitting a request's tokens into clauses, each of which asks or remarks one thing."""

from dataclasses import dataclass, field

from beat_trailer.tools.editing.request.syntax.tokens import END, Token, any_of, any_with

PREDICATES = ("do", "want", "fault", "be", "wish", "back", "follow", "ask", "pause", "factor")
AMOUNTS = ("no", "more", "less")
STANCES = (*AMOUNTS, "excess", "lack", "too", "dislike", "praise", "up", "down", "out")
BESIDE = ("before", "after", "between")
AFTER_SUBJECT = ("should", "must", "ought to", "has to", "needs to", "would", "can go")
ORDERS = ("remove", "cut", "trim", "hold", "move", "put", "add", "use", "make", "swap", "replace")
SAYING = ("saying", "reading", "that says", "which says")
AND, COMMA = Token("and", 0, 0, {"joint": "and"}), Token(",", 0, 0, {"mark": ","})
ON = Token("on", 0, 0, {"role": "over"})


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
    """Cuts at every joint, and joins again each piece that only goes on with the one before."""
    runs: list[Run] = []
    for piece in _pieces(tokens):
        last = runs[-1] if runs and runs[-1].sentence == piece.sentence else None
        if last and piece.joint == "," and _only_names(last.tokens) and _is_predicate(piece.tokens):
            last.tokens += [COMMA, *piece.tokens]
        elif last and (place := _place_in_reason(piece)):
            last.tokens += [COMMA, *place]
        elif last and _continues(last, piece):
            last.tokens += [AND if _lists(last, piece) else COMMA, *piece.tokens]
        else:
            runs.append(piece)
    return runs


def _has_predicate(tokens: list[Token]) -> bool:
    """Whether they say something, and do not only name a thing or a place."""
    for before, token in zip([END, *tokens], tokens, strict=False):
        is_thing = "article" in before and token.is_a("noun", "ordinal")
        if not is_thing and (token.is_a(*PREDICATES, "case") or token.has("flag", *STANCES)):
            return True
    return bool(tokens) and all(token.is_a("mood", "chat", "has", "degree") for token in tokens)


def _only_names(tokens: list[Token]) -> bool:
    """Whether they name something and wait for their verb, as in "the wide shot, 27, should go"."""
    return not _has_predicate(tokens) and not all("chat" in token for token in tokens)


def _is_predicate(tokens: list[Token]) -> bool:
    """Whether they begin with a verb that needs a subject before it."""
    first = tokens[0]
    inflected = first.is_a("do", "fault") and first.text.split()[0].endswith("s")
    return inflected or first.text.startswith(AFTER_SUBJECT) or first.text in ("is", "are")


def _pieces(tokens: list[Token]) -> list[Run]:
    pieces = [Run()]
    for before, token, after in zip([END, *tokens], tokens, [*tokens[1:], END], strict=False):
        joint, sentence = _joint(before, token, after), pieces[-1].sentence
        if joint is None:
            if _runs_on(pieces[-1].tokens, token, after):
                pieces.append(Run(sentence=sentence, joint="then"))
            if pieces[-1].tokens or not ("role" in token and after.has("flag", *AMOUNTS)):
                pieces[-1].tokens.append(token)
            continue
        if token.has("mark", "?"):
            for piece in pieces:
                piece.asks |= piece.sentence == sentence
        fresh = Run(sentence=sentence + (joint == "."), joint=joint)
        if pieces[-1].tokens:
            pieces.append(fresh)
        elif pieces[-1].joint != "." and joint != ",":
            pieces[-1] = fresh
        elif joint == "reason" and token.text != "so":
            pieces[-1].joint = joint
    return [piece for piece in pieces if piece.tokens]


def _joint(before: Token, token: Token, after: Token) -> str | None:
    """How the token parts two clauses, or None if it does not."""
    if token.has("mark", ".", "!", "?", ";"):
        return "."
    if token.has("mark", "-", "/"):
        ranged = before.is_a("number", "time", "unit") and after.is_a("number", "time")
        return None if ranged else ","
    if token.has("mark", "->", "=") or (token.has("mark", ":") and "quote" in after):
        return None
    if "mark" in token:
        return ","
    if token.text == "so":
        if after.is_a("has", "fault", "mood", "degree") or "be" in before:
            return None
        orders = after.is_a("do", "wish", "quote", "number") or after.has("flag", *AMOUNTS)
        return "then" if orders or (before.has("mark", ",") and "article" in after) else "reason"
    opens = before.has("mark", ".", "!", "?")
    if (token.text.startswith("to ") and (opens or "wish" in before)) or (opens and "ask" in token):
        return None
    return token.tags.get("joint")


def _runs_on(so_far: list[Token], token: Token, after: Token) -> bool:
    """Whether a request begins here with no joint, as in "it is boring kill it"."""
    if token.text in ("with", "w"):
        bounded = any_of(so_far[-1:], "unit", "article") or any_with(
            so_far, "noun", "title", "card", "clip"
        )
        return bool(so_far) and not bounded and after.has("flag", *AMOUNTS)
    if token.text == "its" and any_with(so_far[-1:], "wish", ""):
        return len(so_far) > 1
    orders = token.has("do", "remove", "cut", "trim", "swap", "replace", "move", "lock")
    remarked = any_of(so_far, "be") and not any_of(so_far[-1:], "wish", "role")
    return orders and remarked and after.has("noun", "it", "them")


def _place_in_reason(piece: Run) -> list[Token]:
    """The place in a reason such as "so that it starts on clip 11", if it gives one."""
    tokens = piece.tokens[piece.tokens[0].text in ("it", "they") :]
    if piece.joint != "reason" or len(tokens) < 2:
        return []
    if tokens[0].has("do", "open"):
        return [ON, *tokens[1:]]
    verb = tokens[0].has("do", "start", "put", "last") or "be" in tokens[0]
    place = [token for token in tokens[verb:] if "chat" not in token and token.text != "just"]
    return place if any_with(place[:1], "role", *BESIDE, "over", "at") else []


def _lists(last: Run, piece: Run) -> bool:
    """Whether the piece is the next of a list of things, and not a detail of the clause."""
    first, ended = piece.tokens[0], last.tokens[-1]
    if piece.joint == "and":
        return True
    if any(kind in ended and kind in first for kind in ("number", "ordinal", "time", "quote")):
        return "ordinal" in first or not any_of(piece.tokens[1:2], "unit")
    opening = last.tokens[:2]
    listing = any_with(opening, "flag", *AMOUNTS) or any_with(opening, "do", "remove")
    return listing and len(piece.tokens) <= 2 and all(t.is_unknown for t in (ended, *piece.tokens))


def _continues(last: Run, piece: Run) -> bool:
    first = piece.tokens[0]
    if "reason" in (piece.joint, last.joint):
        return (last.joint, piece.joint) == ("reason", "and") and not first.is_a("do", "wish")
    if piece.joint == "then":
        return "quote" in first and "quote" in last.tokens[-1]
    if piece.joint == "and":
        return _continues_after_and(last.tokens, piece.tokens)
    return _continues_after_comma(last, piece)


def _continues_after_and(last: list[Token], piece: list[Token]) -> bool:
    first, ended = piece[0], last[-1]
    needs_two = any_with(last, "role", "between") or any_with(last, "do", "swap")
    if needs_two and not any_of(last, "joint") and ("noun" in first or "do" not in first):
        return not any_of(last[-3:-1], "number") or first.is_a("number", "noun", "article")
    if "number" in first and "number" in ended and not _has_predicate(_without_helpers(last)):
        return True
    if first.text == "vice versa" or ("ordinal" in first and "ordinal" in ended):
        return True
    if any_with(piece[1:], "do", "swap") and not _has_predicate(_without_helpers(last)):
        return True
    if not _has_predicate(piece):
        second = next(iter(piece[1:]), END)
        unknown_verb = first.is_unknown and (second.has("noun", "it", "them") or "flag" in second)
        if unknown_verb or first.has("plain", "verb") or first.text in ("i", "we"):
            return False
        return not _is_length(piece) or ended.is_a("time", "unit", "number")
    if "style" in first and "style" in ended:
        return True

    counted = "number" in first and "number" in ended and not any_of(piece[1:2], "unit")
    if counted and not any_of(piece, "be", "wish", "do"):
        return not any_of(last[1:], "role") or any_with(last[-2:-1], "noun", "clip+")
    opens = first.is_a(*PREDICATES, "case", "speaker", "actor") or first.has(
        "flag", *STANCES, "not"
    )
    # In "make clips 1 and 2 longer", the first part has said nothing yet.
    return not opens and not _has_predicate(_without_helpers(last))


def _without_helpers(tokens: list[Token]) -> list[Token]:
    helps = ("make", "put")
    return [t for t in tokens if "wish" not in t and not t.has("do", *helps) and "ordinal" not in t]


def _continues_after_comma(last: Run, piece: Run) -> bool:
    before, tokens = last.tokens, piece.tokens
    opening = next((t for t in tokens if "chat" not in t and not t.has("flag", "just")), END)
    counted = "number" in before[-1] and "number" in tokens[0]
    if tokens[0].text == "one" and _has_predicate(tokens):
        return False
    if "style" in before[-1] and "style" in tokens[0]:
        return True
    leader = next((token for token in before if "chat" not in token and token.text != "just"), END)
    fronted = (leader.tags.get("role", "as") != "as" or leader.text == "where") and not any_of(
        before, "wish", "want", "fault"
    )
    if (fronted and not any_with(before, "do", *ORDERS)) or (
        counted and not _has_predicate(before)
    ):
        return True
    if counted and len(tokens) > 1 and "unit" not in tokens[1]:
        return not any_of(tokens, "be")
    if opening.text == "not" and not _has_predicate(tokens[1:]):
        return True
    if opening.has("role", "except", "instead") or opening.text in SAYING:
        return len(tokens) > 1
    states = opening.text in ("its", "theyre") or _has_predicate(tokens)
    if states and not opening.has("role", *BESIDE):
        return False
    if opening.has("role", "without") or (opening.has("role", "with") and _is_length(before)):
        return False
    if _is_length(tokens):
        paced = any_with(before, "want", "pace+", "pace-")
        return not (paced or any_with(before, "flag", *STANCES) or any_of(before, "mood"))
    detail = opening.is_a("role", "number", "time", "quote") or opening.has("flag", "same", "most")
    named = opening.text in ("number", "either") or any_of(tokens[-1:], "number", "time")
    # In "shot 28, her with the spear, belongs after 17", the second part only says it again.
    again = _only_names(before) and any_of(before, "number")
    return detail or named or again or _lists(last, piece)


def _is_length(tokens: list[Token]) -> bool:
    return any_with(tokens, "unit", "seconds", "minutes") and not any_of(tokens[:1], "role")
