"""Joining the mentions of a clause that together name one thing."""

from dataclasses import replace
from itertools import pairwise

from beat_trailer.tools.editing.request.syntax.frames import BESIDE, CUES, ITEMS, Clause, Mention
from beat_trailer.tools.editing.request.syntax.tokens import Token, any_of

PLACING = ("move", "put", "add", "open", "close", "start", "use", "show", "hear", "say", "delay")
GRAMMAR = ("do", "wish", "want", "fault", "be", "mark", "joint", "degree", "factor", "number")
PLACE_ROLES = (*BESIDE, "at", "in", "over", "to")


def attach(clause: Clause, tokens: list[Token], text: str) -> None:
    """`tokens` are the clause's own, and `text` is the whole request."""
    for join in (_join_fragments, _join_namesakes, _join_places):
        join(clause, tokens, text)
        clause.mentions = [mention for mention in clause.mentions if not mention.used]


def _join_fragments(clause: Clause, tokens: list[Token], text: str) -> None:
    """A description that a small word broke in two is one again."""
    whole = next(iter(clause.mentions), None)
    for part in clause.mentions[1:]:
        assert whole
        between = tokens[whole.tokens.stop : part.tokens.start]
        own_role = part.role in (*BESIDE, "instead", "except", "not", "until") or part.listed
        own_role = own_role or "actor" in tokens[part.tokens.start + bool(part.role)]
        needed = part.role in clause.breaks or (
            not part.role and (part.definite or part.indefinite)
        )
        parted = own_role or needed or any_of(between, *GRAMMAR) or len(between) > 2
        pictured = (
            whole.words
            and whole.is_description
            and (whole.definite or whole.indefinite or whole.role)
        )
        owns = whole.words.endswith(("'s", "\u2019s")) and part.noun and not (between or part.role)
        if owns and part.noun == "clip":
            part.words = f"{whole.words[:-2]} {part.words}".strip()
        if owns:
            whole.used, part.role, part.definite = True, whole.role, True
            whole = part
        elif pictured and part.is_description and not parted:
            whole.words += text[
                tokens[whole.tokens.stop - 1].end : tokens[part.tokens.stop - 1].end
            ]
            whole.tokens, part.used = range(whole.tokens.start, part.tokens.stop), True
        else:
            whole = part


def _join_places(clause: Clause, tokens: list[Token], text: str) -> None:
    for index, (mention, place) in enumerate(pairwise(clause.mentions)):
        if (
            mention.is_description
            and mention.role in BESIDE
            and place.role == "at"
            and place.is_bare_time
        ):
            mention.times, mention.of_film, place.used = place.times, place.of_film, True
        if (
            _can_be_narrowed(mention)
            and _is_place(place)
            and _narrows(mention, place, clause, tokens)
        ):
            mention.near, place.used = place, True
            if place.noun in ("it", "them") and index:
                mention.near = replace(clause.mentions[index - 1], role=place.role)
            elif place.noun == "it" and clause.is_remark and clause.has("speaker"):
                mention.near = None  # In "the card goes before I can read it", it is the card.


def _join_namesakes(clause: Clause, tokens: list[Token], text: str) -> None:
    """ "her face, number 4", "the market in 9" and "shot 28, the cave" are each one clip."""
    for first, second in pairwise(list(clause.mentions)):
        between = tokens[first.tokens.stop : second.tokens.start]
        comma = [token.text for token in between if "chat" not in token] == [","]
        if first.used or second.listed:
            continue
        if comma and not second.role and _is_number(first) and _describes(second):
            second.used, first.tokens = True, range(first.tokens.start, second.tokens.stop)
        elif _describes(first) and not first.indefinite and _is_number(second) and not second.edge:
            own_verb = clause.does("put", "use", "add", "remove", "cut")
            inside = second.role == "in" and not (own_verb and not first.role)
            inside = inside and (
                not between or (bool(first.role) and not any_of(between, "mark", "wish"))
            )
            agrees = first.plural == (len(second.numbers) > 1) and second.noun in ("", "clip")
            if inside or (comma and agrees and not second.role):
                first.used, second.role, second.follows = True, first.role, first.follows
                second.tokens = range(first.tokens.start, second.tokens.stop)


def _is_number(mention: Mention) -> bool:
    return bool(mention.numbers) and not mention.is_ordinal and mention.numbers[0] > 0


def _describes(mention: Mention) -> bool:
    return mention.noun in ("", "clip", "them") and not mention.is_precise


def _can_be_narrowed(mention: Mention) -> bool:
    thing = mention.noun in (*ITEMS, *CUES) or mention.is_description or mention.is_ordinal
    exact = mention.is_precise and not mention.is_ordinal
    return thing and not (exact or mention.indefinite) and (mention.definite or mention.is_ordinal)


def _is_place(mention: Mention) -> bool:
    if mention.role in ("before", "after"):
        return True
    if mention.role == "over":
        return mention.is_precise or mention.noun in ITEMS
    return mention.role in ("at", "in", "of") and mention.is_part and not mention.of_film


def _narrows(mention: Mention, place: Mention, clause: Clause, tokens: list[Token]) -> bool:
    """Whether the place says which one is meant, and not where it is to go."""
    between = tokens[mention.tokens.stop : place.tokens.start]
    if clause.is_remark:
        return not any_of(between, "be")
    if mention.follows == "flag" or not all(t.is_a("chat") or t.text == "just" for t in between):
        return False
    unnamed = mention.is_general and not mention.plural and mention.noun == "clip"
    placed_later = any(
        m.role in PLACE_ROLES and m.tokens.start >= place.tokens.stop for m in clause.mentions
    )
    is_subject = not any_of(tokens[: mention.tokens.start], "do", "wish")
    if unnamed or place.role == "of" or (placed_later and not mention.role):
        return True
    if clause.amounts and not clause.want("time") and clause.does("last", "make"):
        return True
    if is_subject and any_of(tokens[place.tokens.stop :], "do", "wish", "want", "be"):
        return True
    if not (clause.verbs or clause.has("wish")) and place.role in ("at", "in"):
        return True
    acts = clause.verbs or clause.wants or clause.amounts or "ask" in clause.tags
    return bool(acts) and not clause.does(*PLACING) and not clause.want("time")
