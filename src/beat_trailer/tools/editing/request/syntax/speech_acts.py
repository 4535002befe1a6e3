"""Telling an order from a question and from a remark. The clause's first verb mostly decides."""

from beat_trailer.tools.editing.request.syntax.cursor import Cursor
from beat_trailer.tools.editing.request.syntax.frames import BESIDE, PRONOUNS, Clause, Want
from beat_trailer.tools.editing.request.syntax.tokens import END, Token

STATED_VERBS = ("hear", "show", "swap", "lock", "rename", "avoid", "hide")
"""A statement can order these, as "1 and 2 are the wrong way round" does."""
NO_ORDERS = ("last", "show", "say", "hear", "keep", "start", "list", "favour", "limit", "hide")
PASSIVE_ORDERS = ("remove", "trim", "lock", "unlock", "replace", "add", "hold", "swap")
ORDER_FLAGS = {"more", "less", "out", "off", "up", "down", "first", "last", "different"}
ORDER_FLAGS |= {"no", "another", "instead", "only", "just", "back", "next", "together"}
MODALS = ("can", "could", "should", "would", "must", "to", "lets", "need to", "want to")
INVERTED = ("is", "are", "any", "anything", "do", "was")
SURELY_ASK = ("do we", "is there", "are there", "does", "have we", "did")
KNOWN_KINDS = ("role", "do", "be", "wish", "chat", "flag", "noun", "mood", "ask", "fault")
NO_IMPERATIVES = ("am", "went", "came", "got", "will", "ill", "well", "thought", "had", "did")


def read_opening(clause: Clause, cursor: Cursor) -> None:
    """Notes what the first word makes of the clause, and moves past it if that is all it does."""
    while "chat" in cursor.peek() and not cursor.peek().is_a("flag", "do"):
        cursor.pop()
    first, second = cursor.peek(), cursor.peek(1)
    if _opens_question(first, second, clause.has("?")):
        clause.tags["ask"] = first.tags.get("ask", "whether")
        cursor.index += first.text not in ("any", "anything")
    elif "actor" in first and "noun" not in first:
        clause.flags.add("story")
    elif first.has("plain", "verb") and not first.is_a("do", "be", "chat"):
        if not (first.text.endswith(("s", "ing", "ed")) or first.text in NO_IMPERATIVES):
            clause.flags |= {"opens with verb", "headed"}
    elif first is not END and first.is_unknown and first.text != "number":
        clause.flags.add("unknown opening")
        ends_in_out = second.has("flag", "out") and cursor.peek(2) is END
        particle = second.has("flag", "up", "down", "out") and not ends_in_out
        if particle or "article" in second or second.has("noun", "it", "them"):
            clause.flags |= {"unknown verb", "unknown order", "headed"}
            cursor.pop()


def _opens_question(first: Token, second: Token, marked: bool) -> bool:
    if first.text in ("when", "where"):
        return "be" in second or second.has("ask", "whether") or second.text in ("do", "in")
    if first.has("ask", "whether"):
        return marked or first.text in SURELY_ASK
    unmarked = first.text in ("is", "are") or (first.text == "any" and "noun" in second)
    return "ask" in first or (first.text in INVERTED and (marked or unmarked))


def is_unknown_verb(clause: Clause, cursor: Cursor) -> bool:
    """Whether the next word stands where only a verb can, and is none that asks for anything."""
    before, token = cursor.peek(-1), cursor.peek()
    if token.has("plain", "verb") and not token.is_a(*KNOWN_KINDS):
        return "article" not in before
    if not token.is_unknown or token.text == "number" or cursor.at_amount():
        return False
    speaks = "speaker" in before and "article" not in before and before.text not in ("me", "us")
    modal = before.text in MODALS or before.text.split(" ")[0] in ("can", "could")
    first_verb = modal and clause.has("wish") and not clause.verbs and not token.text.endswith("s")
    negated = before.has("flag", "not") and cursor.peek(-2).text != ","
    return speaks or first_verb or negated or "actor" in before


def note_unknown_verb(clause: Clause) -> None:
    clause.flags.add("unknown verb")
    note_head(clause, states=True)


def note_word(clause: Clause, token: Token) -> None:
    if "ask" in token and clause.does("list", "say") and clause.has("wish") and not clause.mentions:
        clause.tags["ask"] = token.tags["ask"]
    if "do" in token and "be" not in token:
        verb, after_subject = token.text.split()[0], bool(clause.mentions)
        past = verb.endswith("ed") and not token.has("do", *PASSIVE_ORDERS)
        if after_subject and verb.endswith("s") and verb != "has" and not clause.has("headed"):
            clause.flags.add("third person")
        note_head(clause, states=after_subject and past)
    elif _states(token):
        note_head(clause, states=True)
    elif "want" in token or token.has("flag", "no", "more", "less"):
        note_head(clause, states=False)
    able = token.text in ("can", "could", "would") and clause.has("speaker") and not clause.has("?")
    kinds = (
        ("be", "speaker", "actor", "pause") if able else ("wish", "be", "speaker", "actor", "pause")
    )
    clause.flags |= {kind for kind in kinds if kind in token}
    if able:
        clause.flags.add("able")


def _states(token: Token) -> bool:
    judges = token.is_a("be", "pause", "fault") or token.has("flag", "praise", "dislike")
    return judges or token.text in ("its", "im", "shes", "hes", "theyre")


def note_head(clause: Clause, states: bool) -> None:
    """A first verb with a person before it gives no order, but for "we can't show it" and "we can
    lose it"."""
    if not clause.has("headed"):
        allows = clause.has("able") and clause.does(*PASSIVE_ORDERS, "cut", "put")
        forbids = clause.has("not") and clause.does("show", "use") and clause.says("cant", "cannot")
        personal = clause.has("speaker", "actor") and not (allows or forbids)
        clause.flags |= {"headed", "remark"} if states or personal else {"headed"}


def settle(clause: Clause) -> None:
    """Decides whether the clause is a remark, now that all of it has been read."""
    if (
        clause.has("not")
        and clause.does("hear")
        and not clause.has("wish")
        and not _forbids(clause)
    ):
        clause.flags.discard("not")
        clause.wants.append(Want("level", 1, implied=True))
    clause.wants.sort(key=lambda want: want.implied)
    of_words = any(mention.quote or mention.noun == "line" for mention in clause.mentions)
    tells_story = clause.has("story") and not of_words
    if tells_story or (_is_statement(clause) and not clause.has("wish")):
        _keep_only_complaints(clause)


def _forbids(clause: Clause) -> bool:
    return clause.words[0] in ("dont", "do", "never")


def _is_statement(clause: Clause) -> bool:
    """ "8 goes after 6" and "14 gets two seconds" are orders; "it sits there" is none."""
    if not clause.has("third person") or clause.has("remark"):
        return clause.has("remark")
    exact = any(m.role in (*BESIDE, "at", "over", "to") or m.quote for m in clause.mentions[1:])
    orders = (
        exact or clause.is_measured or clause.has("first", "last") or clause.says("stays", "goes")
    )
    return not orders or clause.has("too", "excess") or any(want.implied for want in clause.wants)


def _keep_only_complaints(clause: Clause) -> None:
    """A remark keeps what a complaint can imply, and the few statements that are orders."""
    clause.is_remark = True
    reported = clause.does("say") and clause.has("no") and clause.has("speaker")
    clause.flags |= {"ducking"} if clause.does("duck") else set()
    clause.verbs = [verb for verb in clause.verbs if verb in STATED_VERBS]
    clause.wants = [want for want in clause.wants if want.implied]
    clause.flags -= ORDER_FLAGS - ({"no"} if reported else set())
    clause.tags.pop("factor", None)

    if not clause.has("against mood", "lack", "enough", "excess", "too"):
        clause.tags.pop("mood", None)
    if clause.amounts and not clause.wants and clause.says("seconds over", "secs over", "s over"):
        clause.wants.append(Want("length", -1, implied=True))
    by_so_much = bool(clause.want("time")) or (
        any(amount.role == "by" for amount in clause.amounts)
        or clause.has("too")
        or clause.says("over")
    )
    if not ((clause.wants and by_so_much) or (clause.has("be") and clause.names("trailer"))):
        clause.amounts = []


def asks(clause: Clause) -> bool:
    """Whether it is worded as a request, so that the user must hear of it if nothing is done."""
    if clause.has("opens with verb", "unknown order"):
        return True
    if clause.words[:1] == ["take"] and not (clause.is_last or clause.amounts):
        return False  # As in "take 16 and move it".
    if (clause.has("not") or clause.is_remark) and not clause.has("wish"):
        return False
    ordered = not clause.does_only(*NO_ORDERS) and not clause.has("speaker", "be", "pause")
    named = any(mention.is_precise or mention.noun for mention in clause.mentions[1:])
    unknown = clause.has("unknown opening") and named and not clause.has("be")
    exact = [mention for mention in clause.mentions if mention.is_precise]
    dangles = any(clause.joint == "and" or mention.role in BESIDE for mention in exact)
    return (
        ordered
        or unknown
        or dangles
        or (clause.has("wish") and bool(clause.verbs or clause.mentions))
    )


def only_presses(clause: Clause) -> bool:
    """As "can you do that?", "put it there" and "leave the rest" do, beside another clause."""
    vague = all(mention.noun in (*PRONOUNS, "rest") for mention in clause.mentions)
    vague = vague and not clause.has("unknown order")
    qualified = clause.amounts or clause.wants or clause.tags or clause.has(*ORDER_FLAGS)
    qualified = qualified or (clause.does("trim") and not clause.find("to"))
    return (
        vague and not qualified and clause.does_only("make", "keep", "put", "move", "use", "trim")
    )
