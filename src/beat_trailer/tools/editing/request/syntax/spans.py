"""Reading a mention of a time, or of a counted part such as "the last 10 seconds"."""

from beat_trailer.tools.editing.request.syntax.cursor import Cursor
from beat_trailer.tools.editing.request.syntax.frames import ITEMS, Mention
from beat_trailer.tools.editing.request.syntax.tokens import END

FROM_START = ("first", "1st", "opening", "front")
FROM_END = ("last", "final", "closing", "back", "latter")
TIMED_ROLES = ("at", "from", "before", "after", "until", "between")
"""After these, "20 seconds" is a time and not an amount."""


def read_counted_part(cursor: Cursor, mention: Mention) -> bool:
    """Such as "the first 3 seconds", "the second half" or "the last third"."""
    word, trial = cursor.peek().text, cursor.ahead(1)
    from_end = word in FROM_END or (word in ("second", "2nd") and trial.peek().text == "half")
    if not (from_end or word in FROM_START) or (word == "back" and trial.at_amount()):
        return False
    if trial.peek().has("unit", "minutes", "seconds") and not trial.peek(1).has("noun", *ITEMS):
        length_s = 60.0 if trial.pop().has("unit", "minutes") else 1.0
        mention.span = (-length_s, 0) if from_end else (0, length_s)
    elif (amount := trial.ahead().amount()) and amount.unit == "seconds":
        trial.amount()
        mention.span = (-amount.value, 0) if from_end else (0, amount.value)
    elif (share := trial.fraction()) and not trial.peek().has("noun", *ITEMS):
        mention.share = (1 - share, 1) if from_end else (0, share)
    else:
        return False
    cursor.index = trial.index
    return True


def read_time(cursor: Cursor, mention: Mention) -> bool:
    """Such as "0:12 and 0:20", "film 5:00 to 6:30", "20 seconds in" or "the 2 minute mark"."""
    of_film = cursor.peek().has("noun", "film")
    trial = cursor.ahead(of_film or cursor.peek().text in ("like", "about", "roughly"))
    first = trial.peek()
    by_unit = "unit" in first and trial.peek(1).text.isdigit() and not first.has("noun", "clip")
    is_clock = "time" in first or by_unit
    decimal = "number" in first and first.value % 1
    may_be_span = is_clock or decimal or of_film or mention.role in ("from", "between", "of")
    if may_be_span and (span := trial.span(mention.role == "between")):
        mention.span = span
    elif (at_s := trial.moment()) is not None and _is_time(trial, mention.role, is_clock):
        mention.times = [at_s]
        while trial.peek().has("joint", "and") and "time" in trial.peek(1):
            mention.times.append(trial.peek(1).value)
            trial.index += 2
    else:
        return False
    mention.of_film, cursor.index = of_film, trial.index
    return True


def _is_time(after: Cursor, role: str, is_clock: bool) -> bool:
    """Whether the seconds before the cursor are a time. It moves past a word that says so."""
    token, following = after.peek(), after.peek(1)
    if token.has("flag", "mark") or (
        token.text == "in" and (following is END or "mark" in following)
    ):
        after.pop()
        return True
    is_offset = token.has("role", "before", "after") or "want" in token
    return is_clock or token.text == "into" or (role in TIMED_ROLES and not is_offset)
