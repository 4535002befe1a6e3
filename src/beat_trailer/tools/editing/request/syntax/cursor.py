"""A place in a clause's tokens, and the numbers, amounts and times that can be read there."""

from dataclasses import dataclass

from beat_trailer.tools.editing.request.syntax.frames import Amount
from beat_trailer.tools.editing.request.syntax.tokens import END, Token, any_of

SECONDS = {"seconds": 1, "minutes": 60, "hours": 3600}
ONE = ("a", "an", "another", "one more", "an extra", "a further", "a single", "a full")
VAGUE_COUNTS = {"couple": 2, "few": 3, "several": 3}
FRACTIONS = {"half": 2, "third": 3, "quarter": 4, "fifth": 5, "tenth": 10}
THROUGH = ("to", "through", "thru", "till", "til", "until", "-", "\u2013")
LONGEST_LIST = 300


@dataclass
class Cursor:
    """A method that reads something moves past it, and stays where it is if it finds nothing."""

    tokens: list[Token]
    index: int = 0

    def peek(self, ahead: int = 0) -> Token:
        at = self.index + ahead
        return self.tokens[at] if 0 <= at < len(self.tokens) else END

    def pop(self) -> Token:
        self.index += 1
        return self.peek(-1)

    def skip(self, *texts: str) -> bool:
        """Step over the next token if it is one of these."""
        found = self.peek().text in texts
        self.index += found
        return found

    def ahead(self, steps: int = 0) -> "Cursor":
        """A copy, with which to try a reading."""
        return Cursor(self.tokens, self.index + steps)

    def at_amount(self, ahead: int = 0) -> bool:
        return self.ahead(ahead).amount() is not None

    def amount(self) -> Amount | None:
        """Such as "2.5 s", "a beat", "half a second", "a minute and a half" or "3 dB"."""
        start = self.index
        part = FRACTIONS.get(self.peek(1).text) if self.peek().text == "a" else None
        ends = (
            self.peek(-1).text == "by"
            and "unit" not in self.peek(2)
            and self.peek(2).text not in ("a", "of")
        )
        if part and (ends or self.peek(2).text in ("off", "shorter", "longer")):
            self.index += 2
            return Amount(100 / part, "percent")
        value = self._count()
        while value is not None and self.skip("more", "extra", "full", "whole", "further"):
            pass
        unit = self.peek()
        if (
            value
            and value % 1
            and "unit" not in unit
            and any_of(self.tokens[start : self.index], "number")
        ):
            return Amount(value, "seconds")
        if value is None or "unit" not in unit or self._is_no_unit(self.tokens[start], unit):
            self.index = start
            return None
        self.pop()
        value += 0.5 * self.skip("and a half")
        if (name := unit.tags["unit"]) not in SECONDS:
            return Amount(value, name)
        return Amount(value * SECONDS[name] + self._odd_seconds(name), "seconds")

    def numbers(self, kind: str = "number") -> list[int]:
        """A list such as "2, 5 and 9", with any range such as "1 to 7" written out."""
        found: list[int] = []
        while self._is_whole(kind):
            found.append(int(self.pop().value))
            link, after = self.peek(), self.ahead(1)
            after.skip("the")
            after.skip("clip", "shot", "number")
            if not after._is_whole(kind) or (
                after.peek().text == "one" and self.peek(-1).text.isdigit()
            ):
                break
            if link.text in THROUGH:
                if not found[-1] < after.peek().value < found[-1] + LONGEST_LIST:
                    break
                found += range(found[-1] + 1, int(after.peek().value))
            elif not (link.has("joint", "and") or link.has("mark", ",", "/")):
                break
            self.index = after.index
        return found

    def moment(self, unit_s: int = 0) -> float | None:
        """A clock time, "minute 6", or an amount of time. A bare number needs `unit_s`."""
        if "time" in self.peek():
            return self.pop().value
        if self.peek().has("unit", "minutes", "seconds") and "number" in self.peek(1):
            return SECONDS[self.pop().tags["unit"]] * self.pop().value
        if (amount := self.ahead().amount()) and amount.unit == "seconds":
            self.amount()
            return amount.value
        return self.pop().value * unit_s if unit_s and "number" in self.peek() else None

    def span(self, between: bool) -> tuple[float, float] | None:
        """Such as "0:10 to 0:15", "10 to 15 seconds" or "minutes 6-7"."""
        trial = self.ahead()
        unit = trial.peek().tags.get("unit", "") if "number" in trial.peek(1) else ""
        bare = "number" in trial.peek() and "unit" not in trial.peek(1)
        start = trial.pop().value if bare else trial.moment()
        link = trial.pop()
        if start is None or not (link.text in THROUGH or (between and link.has("joint", "and"))):
            return None
        trial.skip("the")
        last = trial.peek()
        if (end := trial.moment(SECONDS.get(unit, 0))) is None:
            return None
        if bare:
            if "number" not in last or not last.value:
                return None
            start *= end / last.value
        if start >= end:
            return None
        self.index = trial.index
        return start, end

    def fraction(self) -> float | None:
        """Such as "half", "two thirds" or "20%"."""
        count = self.peek().value if "number" in self.peek() else 0
        token = self.peek(bool(count))
        if count and token.has("unit", "percent"):
            self.index += 2
            return count / 100
        if parts := FRACTIONS.get(token.text.removesuffix("s")):
            self.index += 1 + bool(count)
            return (count or 1) / parts
        return None

    def _is_whole(self, kind: str) -> bool:
        token = self.peek()
        return kind in token and token.value == int(token.value) and not self.at_amount()

    def _count(self) -> float | None:
        token = self.pop()
        part = FRACTIONS.get(self.peek().text.removesuffix("s"))
        if part and self.peek(1).text == "of" and ("number" in token or token.text == "a"):
            self.index += 3
            return (token.value or 1) / part
        if "number" in token:
            return token.value + 0.5 * self.skip("and a half")
        if token.text == "like":
            return self._count()
        if token.text in ONE:
            following = self.peek()
            counted = "number" in following and (token.text != "a" or "unit" in self.peek(1))
            vague = following.text in (*VAGUE_COUNTS, "half", "quarter")
            return self._count() if counted or vague else 1
        if token.text in VAGUE_COUNTS:
            self.skip("of")
            return VAGUE_COUNTS[token.text]
        if token.text in ("half", "quarter"):
            self.skip("of")
            self.skip("a", "an")
            return 1 / FRACTIONS[token.text]
        return None

    def _odd_seconds(self, unit: str) -> float:
        """What follows the larger unit in "1 minute 15" and "a minute and ten seconds"."""
        joined = self.peek().text == "and"
        rest = self.ahead(joined)
        if unit == "seconds" or "number" not in rest.peek():
            return 0
        smaller = rest.amount()
        if smaller is None and unit == "minutes" and not joined:
            smaller = Amount(rest.pop().value, "seconds")
        if not (smaller and smaller.unit == "seconds" and smaller.value < SECONDS[unit]):
            return 0
        self.index = rest.index
        return smaller.value

    def _is_no_unit(self, count: Token, unit: Token) -> bool:
        """True in "a second card" and "a bar fight"."""
        following = self.peek(1)
        if count.text in ("a", "another") and unit.text == "second":
            return following.has("noun", "clip", "card", "line", "runner_up")
        return (
            count.text == "a" and unit.text in ("bar", "frame", "m", "s") and following.is_unknown
        )
