"""A place in a clause's tokens, and the numbers, amounts and times that can be read there."""

from dataclasses import dataclass

from beat_trailer.tools.editing.request.frames import Amount
from beat_trailer.tools.editing.request.tokens import END, Token

SECONDS = {"seconds": 1, "minutes": 60, "hours": 3600}
VAGUE_COUNTS = {"couple": 2, "few": 3, "several": 3}
FRACTIONS = {
    "half": 2,
    "third": 3,
    "thirds": 3,
    "quarter": 4,
    "quarters": 4,
    "fifth": 5,
    "tenth": 10,
}
LONGEST_LIST = 300


@dataclass
class Cursor:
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
        return Cursor(self.tokens, self.index + steps)

    def amount(self) -> Amount | None:
        """Such as "2.5 s", "a beat", "half a second", "a minute and a half" or "3 dB"."""
        start = self.index
        value = self._count()
        while value is not None and self.skip("more", "extra", "full", "whole", "further"):
            pass
        unit = self.peek()
        if value is None or "unit" not in unit or self._is_ordinal(start, unit):
            self.index = start
            return None
        self.pop()
        value += 0.5 * self._and_a_half()
        if (name := unit.tags["unit"]) not in SECONDS:
            return Amount(value, name)
        value *= SECONDS[name]
        rest = self.ahead(self.peek().text == "and")
        if name != "seconds" and "number" in rest.peek():
            smaller = rest.amount()
            if smaller is None and name == "minutes" and self.peek().text != "and":
                smaller = Amount(rest.pop().value, "seconds")
            if smaller and smaller.unit == "seconds" and smaller.value < SECONDS[name]:
                value, self.index = value + smaller.value, rest.index
        return Amount(value, "seconds")

    def numbers(self, kind: str = "number") -> list[int]:
        """A list such as "2, 5 and 9", with any range such as "1 to 7" written out."""
        found: list[int] = []
        while self._whole(kind):
            found.append(int(self.pop().value))
            link, after = self.peek(), self.ahead(1)
            after.skip("the", "clip", "shot", "number")
            if not after._whole(kind):
                break
            if link.text in ("to", "through", "thru", "till", "until") or link.has("mark", "-"):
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
        unit_s = (
            SECONDS.get(trial.peek().tags.get("unit", ""), 0) if "number" in trial.peek(1) else 0
        )
        bare = "number" in trial.peek() and not trial.ahead().amount()
        start = trial.pop().value if bare else trial.moment()
        link = trial.pop()
        links = link.text in ("to", "until", "till", "til", "through") or link.has("mark", "-")
        if start is None or not (links or (between and link.has("joint", "and"))):
            return None
        trial.skip("the")
        last = trial.ahead()
        if (end := trial.moment(unit_s)) is None:
            return None
        if bare:
            if "number" not in last.peek() or not last.peek().value:
                return None
            start *= end / last.peek().value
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
        if token.text in FRACTIONS:
            self.index += 1 + bool(count)
            return (count or 1) / FRACTIONS[token.text]
        return None

    def _whole(self, kind: str) -> bool:
        token = self.peek()
        return kind in token and token.value == int(token.value) and not self.ahead().amount()

    def _count(self) -> float | None:
        token = self.pop()
        if "number" in token:
            return token.value + 0.5 * self._and_a_half()
        if token.text in (
            "a",
            "an",
            "another",
            "one more",
            "an extra",
            "a further",
            "a single",
            "a full",
        ):
            if self.peek().text in VAGUE_COUNTS:
                count = VAGUE_COUNTS[self.pop().text]
                self.skip("of")
                return count
            if self.peek().text in ("half", "quarter") or (
                "number" in self.peek() and token.text != "a"
            ):
                return self._count()
            return 1
        if token.text in ("half", "quarter"):
            self.skip("of")
            self.skip("a", "an")
            return 1 / FRACTIONS[token.text]
        if token.text == "couple":
            self.skip("of")
            return 2
        return None

    def _and_a_half(self) -> bool:
        return self.skip("and a half")

    def _is_ordinal(self, start: int, unit: Token) -> bool:
        """ "a second card" is no amount of time, and nor is "a bar fight" or "one frame of her"."""
        following = self.peek(1)
        thing = following.has("noun", "clip", "card", "line", "runner_up")
        if self.tokens[start].text in ("a", "another") and unit.text == "second" and thing:
            return True
        return (
            self.tokens[start].text == "a"
            and unit.text in ("bar", "frame", "m", "s")
            and not following.tags
        )
