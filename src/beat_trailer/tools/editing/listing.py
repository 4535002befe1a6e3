"""A cut as a list that a person or a model can read, with the numbers that requests use."""

from beat_trailer.messages.base import clock
from beat_trailer.messages.cut import Card, Clip, Cut, Heard, Line
from beat_trailer.tools.editing.items import AnyItem, name


def cut_list(cut: Cut) -> str:
    rows = [(act.at_frame, act.name.upper()) for act in cut.acts]
    rows += [(cut.place_of(item).at_frame, f"  {describe(cut, item)}") for item in cut.items()]
    rows.sort(key=lambda row: row[0])
    return "\n".join(f"{clock(cut.rate.seconds(frame))}  {text}" for frame, text in rows)


def describe(cut: Cut, item: AnyItem) -> str:
    length = f"{cut.rate.seconds(cut.place_of(item).frames):.1f} s"
    if isinstance(item, Clip):
        in_sync = ", in sync with its line" * any(cut.in_sync(item, line) for line in cut.lines)
        text = f"{name(cut, item)}: {length} from {clock(item.source(cut.rate).start_s)}{in_sync}"
    elif isinstance(item, Line):
        text = f'line {cut.lines.index(item) + 1}: "{item.text}"'
    elif isinstance(item, Card) and item.role == "tagline":
        text = f'card {cut.taglines.index(item) + 1}: "{item.text}", {length}'
    else:
        text = f"{name(cut, item).removeprefix('the ')}, {length}"
        if isinstance(item, Heard) and item.gain_db:
            text += f", {item.gain_db:+g} dB"
    return text + ", locked" * item.locked
