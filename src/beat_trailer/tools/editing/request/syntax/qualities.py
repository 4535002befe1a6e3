"""What a word such as "longer", "too long" or "drags" wants."""

from beat_trailer.tools.editing.request.syntax.cursor import Cursor
from beat_trailer.tools.editing.request.syntax.frames import Clause, Want


def wanted(clause: Clause, cursor: Cursor) -> Want | None:
    """For the token just before the cursor. A "not" that belongs to it leaves the clause."""
    before, token = cursor.peek(-2), cursor.peek(-1)
    graded = clause.has("too", "be", "very", "enough", "less", "more")
    if "has" in token and (graded or "want" not in token):
        return _from_plain_quality(token.tags["has"], clause, cursor)
    if "want" in token:
        return _want(token.tags["want"], -1 if before.has("flag", "less") else 1)
    if "fault" in token and not before.has("flag", "not"):
        return _want(token.tags["fault"], -1, implied=True)
    return None


def _from_plain_quality(quality: str, clause: Clause, cursor: Cursor) -> Want | None:
    """ "too long", "not long enough", "less loud" and "make it short" each want something."""
    before, negated = cursor.peek(-2), clause.has("not")
    if before.has("flag", "more", "less"):
        return _want(quality, 1 if before.has("flag", "more") else -1)
    if cursor.peek().has("flag", "enough"):
        clause.flags.discard("not")
        return _want(quality, 1, implied=True) if negated else None
    if negated and before.text in ("so", "as", "that"):
        clause.flags.discard("not")
        return _want(quality, -1)
    if quality.startswith("time") and clause.says("comes", "arrives", "lands", "is"):
        return _want(quality, -1, implied=True)
    if clause.has("too"):
        denied = before.has("flag", "not") or cursor.peek(-3).has("flag", "not")
        return None if denied else _want(quality, -1, implied=True)
    if clause.has("be", "very", "pause") and not (
        clause.has("wish") or clause.does("make", "keep")
    ):
        return None if clause.has("not", "praise") else _want(quality, -1, implied=True)
    return None if quality == "length+" and clause.amounts else _want(quality, 1)


def _want(quality: str, sign: int, implied: bool = False) -> Want:
    return Want(quality[:-1], sign if quality[-1] == "+" else -sign, implied)
