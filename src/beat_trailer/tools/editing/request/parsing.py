"""From a request's text to its clauses."""

from beat_trailer.tools.editing.request.clauses import Run, split
from beat_trailer.tools.editing.request.cursor import Cursor
from beat_trailer.tools.editing.request.frames import Clause, Want
from beat_trailer.tools.editing.request.literals import with_literals
from beat_trailer.tools.editing.request.mentions import MentionReader
from beat_trailer.tools.editing.request.tokens import END, Token, tokenize

BREAKS = {
    "swap": {"with", "for"},
    "replace": {"with", "by", "for"},
    "change": {"to", "with", "for"},
    "move": {"to", "at"},
    "put": {"to", "at", "over"},
    "add": {"at", "over"},
    "hear": {"over"},
}
"""The prepositions that a verb takes, and that so end the description of its object."""
WEAK_VERBS = ("make", "put", "use", "last", "show", "say", "hear", "keep", "start")
STATED_VERBS = ("hear", "show", "swap", "lock", "rename", "avoid", "hide")
ORDER_FLAGS = {
    "no",
    "more",
    "less",
    "out",
    "off",
    "up",
    "down",
    "first",
    "last",
    "different",
    "another",
    "instead",
    "only",
    "just",
    "back",
    "next",
    "together",
}
KEPT_TAGS = ("mood", "style", "case", "back", "follow", "factor", "degree")


def parse(text: str) -> list[Clause]:
    clauses = [_clause(run, text) for run in split(with_literals(tokenize(text), text))]
    for clause in clauses[-1:]:
        clause.is_last = True
    return clauses


def _clause(run: Run, text: str) -> Clause:
    placed = [token for token in run.tokens if token.end]
    clause = Clause(text[placed[0].start : placed[-1].end], sentence=run.sentence, joint=run.joint)
    if run.asks:
        clause.flags.add("?")
    cursor, role = Cursor(run.tokens), ""
    reader = MentionReader(cursor, text, set())
    _opening(clause, cursor)
    while (token := cursor.peek()) is not END:
        before, following = cursor.peek(-1), cursor.peek(1)
        as_verb = all(verb in WEAK_VERBS for verb in clause.verbs) and not clause.has("be")
        if token.text == "2" and "has" in following:
            clause.flags.add("too")
            cursor.pop()
        elif _bound(token, cursor):
            clause.flags.add(cursor.pop().tags["flag"])
        elif _is_unknown_verb(token, before, role, clause):
            clause.flags.add("unknown verb")
            _heads(clause, "be")
            cursor.pop()
        elif not _is_word(token, cursor, clause) and (mention := reader.read(role, as_verb)):
            mention.follows = (
                role
                and "role"
                or next(
                    (kind for kind in ("do", "flag", "wish", "be", "joint") if kind in before), ""
                )
            )
            mention.listed = bool(clause.mentions) and before.has("joint", "and")
            clause.mentions.append(mention)
            if cursor.peek(-1).text == "its":
                clause.flags.add("be")
                _heads(clause, "be")
            listed = cursor.peek().has("joint", "and")
            role = (
                role
                if listed or (role and cursor.peek().text == "of" and mention.noun == "trailer")
                else ""
            )
        elif amount := cursor.amount():
            said = {each.text for each in run.tokens[run.tokens.index(token) : cursor.index]}
            amount.role = (
                "by"
                if said & {"another", "one more", "more", "extra", "an extra", "a further"}
                else role
            )
            clause.amounts.append(amount)
            if before.has("mark", ","):
                clause.flags.add("detail")
            role = ""
        elif "role" in token and not _is_particle(token, cursor):
            role = cursor.pop().tags["role"]
        elif token.text == "not" and (
            cursor.peek(-1).has("mark", ",") or cursor.peek(-1).has("joint", "and")
        ):
            role = cursor.pop().text
        else:
            _word(clause, cursor)
            if "do" in token and clause.verbs:
                reader.breaks |= BREAKS.get(clause.verbs[-1], set())
            if (
                not any(
                    kind in token
                    for kind in ("chat", "flag", "article", "joint", "relative", "degree")
                )
                or "do" in token
            ):
                role = (
                    ""
                    if role not in ("over", "after", "before")
                    or clause.mentions
                    and clause.mentions[-1].role == role
                    else role
                )
    _settle_wants(clause)
    if (
        clause.has("remark")
        and not clause.has("wish")
        or clause.has("story")
        and not any(m.quote or m.noun == "line" for m in clause.mentions)
    ):
        _as_remark(clause)
    return clause


def _heads(clause: Clause, kind: str) -> None:
    """The first verb decides whether a clause is an order. One with a person before it is not."""
    if not clause.has("headed"):
        personal = clause.has("speaker", "actor") and not (
            kind == "do" and clause.has("not") and clause.does("show", "use")
        )
        clause.flags |= {"headed", "remark"} if kind != "do" or personal else {"headed"}


def _is_unknown_verb(token: Token, before: Token, role: str, clause: Clause) -> bool:
    if token.has("plain", "verb") and not any(
        kind in token
        for kind in ("do", "be", "wish", "chat", "flag", "noun", "mood", "ask", "fault")
    ):
        return "article" not in before
    modal = before.text in (
        "can",
        "could",
        "should",
        "would",
        "must",
        "to",
        "lets",
        "please",
        "can you",
        "could you",
        "can we",
        "could we",
        "need to",
        "want to",
    )
    personal = (
        "speaker" in before and "article" not in before and before.text not in ("me", "us")
    ) or "actor" in before
    return (
        not token.tags
        and token.text != "number"
        and (
            personal
            or before.has("flag", "not")
            or (
                modal
                and not clause.verbs
                and clause.has("wish")
                and not token.text.endswith("s")
                and before.text not in ("please",)
            )
        )
    )


def _as_remark(clause: Clause) -> None:
    """A remark keeps only what a complaint can imply, and the few statements that are orders."""
    clause.is_remark = True
    reported = clause.does("say") and clause.has("no") and clause.has("speaker")
    clause.verbs = [verb for verb in clause.verbs if verb in STATED_VERBS]
    clause.wants = [want for want in clause.wants if want.implied]
    clause.flags -= ORDER_FLAGS - ({"no"} if reported else set())
    clause.tags.pop("factor", None)
    if not clause.has("against mood", "lack", "enough", "excess", "too"):
        clause.tags.pop("mood", None)
    if not (clause.has("be") and clause.names("trailer") or clause.wants):
        clause.amounts = []


def _opening(clause: Clause, cursor: Cursor) -> None:
    """Notes what kind of clause its first word makes it."""
    while "chat" in cursor.peek() and not any(kind in cursor.peek() for kind in ("flag", "do")):
        cursor.pop()
    first, second = cursor.peek(), cursor.peek(1)
    inverted = first.text in ("is", "are", "any", "anything", "do", "was") and clause.has("?")
    if (
        "ask" in first
        and (
            clause.has("?")
            or first.text != "when"
            and not first.has("ask", "whether")
            or first.text in ("do we", "is there", "are there", "does", "have we")
        )
        or inverted
    ):
        if first.text == "when" and not (
            "be" in second or second.text in ("does", "do", "do we", "did")
        ):
            return
        clause.tags["ask"] = first.tags.get("ask", "whether")
        cursor.index += first.text not in ("any", "anything")
    elif "actor" in first:
        clause.flags.add("story")
    elif (
        first.has("plain", "verb")
        and "do" not in first
        and "be" not in first
        and "chat" not in first
        and not first.text.endswith(("s", "ing", "ed"))
        and first.text
        not in ("am", "went", "came", "got", "will", "ill", "well", "thought", "had", "did")
    ):
        clause.flags.add("opens with verb")
    elif first is not END and not first.tags and first.text != "number":
        clause.flags.add("unknown opening")
        if (
            "article" in second
            or second.has("noun", "it", "them")
            or second.has("flag", "up", "down", "out")
        ):
            clause.flags |= (
                {"opens with verb", "unknown verb"}
                if not second.has("flag", "out") or cursor.peek(2) is not END
                else set()
            )
            cursor.index += "opens with verb" in clause.flags


def _is_word(token: Token, cursor: Cursor, clause: Clause) -> bool:
    """Whether the token is grammar here, though it could begin a noun phrase."""
    following = cursor.peek(1)
    if token.has("flag", "first", "last"):
        return (
            following is END
            or (
                "noun" not in following
                and bool(following.tags)
                and not any(
                    kind in following for kind in ("number", "unit", "ordinal", "has", "mood")
                )
                and not following.has("joint", "and")
            )
            or (token.text == "last" and "wish" in cursor.peek(-1))
        )
    if token.has("flag", "praise", "dislike", "dull") and (
        "speaker" in cursor.peek(-1) or "be" in cursor.peek(-1)
    ):
        return True
    if "speaker" in token and "article" in token:
        return not cursor.index and not clause.verbs and not following.tags
    if (
        "back" in token
        or "follow" in token
        or "case" in token
        or "want" in token
        and "has" not in token
    ):
        return True
    return (
        token.text in ("a", "an", "another")
        and cursor.ahead().amount() is not None
        or "style" in token
        and clause.names("lettering")
    )


def _bound(token: Token, cursor: Cursor) -> bool:
    """ "under 40 seconds" is a limit, and "under the line" a place."""
    return token.has("flag", "most", "least") and cursor.ahead(1).amount() is not None


def _is_particle(token: Token, cursor: Cursor) -> bool:
    following = cursor.peek(1)
    return (
        following is END
        or "mark" in following
        or ("follow" in token and "article" not in following and "number" not in following)
        or token.text == "to"
        and "do" in following
        and "noun" not in following
    )


def _word(clause: Clause, cursor: Cursor) -> None:
    before, token = cursor.peek(-1), cursor.pop()
    for kind in KEPT_TAGS:
        if kind in token:
            clause.tags[kind] = token.tags[kind]
    if "mood" in token and (
        before.has("flag", "too", "less", "not") or clause.has("too", "excess")
    ):
        clause.flags.add("against mood")
    if "flag" in token and not (token.text == "last" and cursor.ahead().amount()):
        clause.flags.add(token.tags["flag"])
    if "do" in token and not (token.text == "last" and clause.has("last")):
        clause.verbs.append(token.tags["do"])
    if "do" in token and "be" not in token:
        _heads(
            clause,
            "do"
            if not token.text.endswith(("ed", "gives away", "spoils", "reveals"))
            or not clause.mentions
            or token.has("do", "remove", "trim", "lock", "replace")
            else "be",
        )
    elif (
        any(kind in token for kind in ("be", "pause", "fault"))
        or token.has("flag", "praise", "dislike")
        or token.text in ("its", "im", "shes", "hes", "theyre")
    ):
        _heads(clause, "be")
    elif "want" in token or token.has("flag", "no", "more", "less"):
        _heads(clause, "do")
    for kind in ("wish", "be", "speaker", "actor", "pause"):
        if kind in token and not (
            kind == "wish"
            and token.text in ("can", "could", "would")
            and clause.has("speaker")
            and not clause.has("?")
        ):
            clause.flags.add(kind)
    if token.has("mark", "->", "=") or token.text in ("off", "in", "on"):
        clause.flags.add(token.tags.get("mark", token.text))
    if "has" in token and (
        clause.has("too", "be", "very", "enough", "less", "more") or "want" not in token
    ):
        _had(clause, token, cursor)
    elif "want" in token:
        clause.wants.append(_want(token.tags["want"], -1 if before.has("flag", "less") else 1))
    elif "fault" in token:
        clause.wants.append(_want(token.tags["fault"], -1, implied=True))


def _had(clause: Clause, token: Token, cursor: Cursor) -> None:
    """ "too long", "not long enough", "less loud" and "make it short" each want something."""
    before, quality = cursor.peek(-2), token.tags["has"]
    if before.has("flag", "more", "less"):
        clause.wants.append(_want(quality, 1 if before.has("flag", "more") else -1))
    elif cursor.peek().has("flag", "enough"):
        if clause.has("not"):
            clause.flags.discard("not")
            clause.wants.append(_want(quality, 1, implied=True))
    elif clause.has("not") and before.text in ("so", "as", "that"):
        clause.flags.discard("not")
        clause.wants.append(_want(quality, -1))
    elif clause.has("too") or (
        not clause.has("wish")
        and not clause.does("make", "keep")
        and clause.has("be", "very", "pause")
    ):
        if (
            not clause.has("not", "praise")
            or clause.has("too")
            and not before.has("flag", "not")
            and not cursor.peek(-3).has("flag", "not")
        ):
            clause.wants.append(_want(quality, -1, implied=True))
    elif not (quality == "length+" and clause.amounts):
        clause.wants.append(_want(quality, 1))


def _want(quality: str, sign: int, implied: bool = False) -> Want:
    return Want(quality[:-1], sign if quality[-1] == "+" else -sign, implied)


def _settle_wants(clause: Clause) -> None:
    """What was asked for outright comes before what a complaint implies."""
    clause.wants.sort(key=lambda want: want.implied)
    if (
        clause.has("not")
        and clause.does("hear")
        and not clause.has("wish")
        and not clause.text.lower().startswith(("don", "do not"))
    ):
        clause.flags.discard("not")
        clause.wants.append(Want("level", 1, implied=True))
