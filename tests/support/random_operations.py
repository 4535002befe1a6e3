"""Operations of every kind, drawn at random for a cut of the synthetic film. Most are valid."""

from beat_trailer.messages import operations as ops
from beat_trailer.messages.base import Span
from beat_trailer.messages.rules import SOUND_PARTS
from support.desks import outline_of
from support.synthetic import SUBJECTS

TEXTS = ("Soon", "No way back", "From the makers of a film you loved", "Official Selection")
EVERYDAY = (ops.Move, ops.Swap, ops.Trim, ops.Hold, ops.Insert, ops.AddLine, ops.AddCard, ops.Lock)
"""These are drawn three times as often as the rest."""


def random_operation(random, cut, material, kind=None):
    """`random` is a `random.Random`."""
    fields = _Draws(random, cut, material).fields()
    kind = kind or random.choice([*fields, *EVERYDAY, *EVERYDAY])
    return kind(**fields[kind])


class _Draws:
    def __init__(self, random, cut, material):
        self.random, self.cut, self.material = random, cut, material

    def one(self, *choices):
        return self.random.choice(choices)

    def id(self, items=None):
        """Of one of these items. By default each kind of item is about as likely as another."""
        cut = self.cut
        if items is None:
            items = self.one(cut.clips, cut.clips, cut.cards, cut.lines, cut.cues + cut.effects)
        return self.random.choice(items or cut.clips).id

    def place(self):
        where = self.one("before", "after", "before", "after", "at", "start", "end")
        if where == "at":
            return ops.Place(where=where, at_s=self.random.uniform(0, self.cut.length_s))
        return ops.Place(where=where, id=self.id() if where in ("before", "after") else None)

    def span(self, within_s, shortest_s, longest_s):
        start_s = self.one(0, *(self.random.uniform(0, within_s) for _ in range(4)))
        return Span(start_s=start_s, end_s=start_s + self.random.uniform(shortest_s, longest_s))

    def fields(self):
        one, uniform, cut, facts = self.one, self.random.uniform, self.cut, self.material.facts
        film_s = uniform(0, 0.8 * facts.length_s)
        during = self.span(cut.length_s, 0.3, cut.length_s / 4)
        anything, clip = {"id": self.id()}, {"id": self.id(cut.clips)}
        scope = {"during": one(None, during)}
        pair = one(cut.clips, cut.clips, cut.lines, cut.cards, None)
        return {
            ops.Move: anything | {"to": self.place()},
            ops.Swap: {"id": self.id(pair), "other": self.id(pair)},
            ops.Trim: anything | {"by_s": uniform(0.1, 2), "edge": one(None, "start", "end")},
            ops.Hold: anything | {"by_s": uniform(0.1, 3)},
            ops.Slip: clip | {"by_s": uniform(-3, 3)},
            ops.Insert: {
                "film_s": film_s,
                "to": one(None, self.place()),
                "seconds": one(None, uniform(0.3, 4)),
                "lock": one(False, False, True),
            },
            ops.Replace: clip | {"film_s": film_s},
            ops.Remove: anything | {"join": one(False, False, True)},
            ops.SetOutline: outline_of(self.material, who={"seconds": uniform(3, 20)}),
            ops.RemoveRange: {"during": during},
            ops.Lock: anything,
            ops.Unlock: {"id": self.id([item for item in cut.items() if item.locked])},
            ops.SetTransition: clip | {"kind": one("cut", "dissolve", "flash", "fade", "fade out")},
            ops.SetCrop: clip | {"centre": one(None, uniform(0, 1), uniform(0, 1))},
            ops.AddBlack: {"to": self.place(), "seconds": uniform(0.2, 2)},
            ops.AddCard: {
                "text": one(*TEXTS),
                "to": one(None, self.place()),
                "seconds": one(None, uniform(1, 3)),
                "over_picture": one(None, None, True, False),
            },
            ops.SetCard: {
                "id": self.id(cut.cards),
                "text": one(None, *TEXTS),
                "case": one(None, "upper"),
                "size_by": one(None, 1.2),
            },
            ops.SetSlate: {"text": one("", *TEXTS)},
            ops.SetTitle: {"text": one("", "Cinder", "Ash")},
            ops.SetTaglines: {"texts": one(None, [], [one(*TEXTS)], list(TEXTS[:3]))},
            ops.SetCardStyle: {"style": one("epic", "modern")},
            ops.AddLine: {
                "film_s": one(*self.material.services.lines).start_s + 0.5,
                "to": one(None, self.place()),
                "on_screen": one(False, True),
            },
            ops.ShowSpeaker: {"id": self.id(cut.lines)},
            ops.FindLines: {"count": one(None, 1, 2)},
            ops.NoDialogue: {},
            ops.SetLevel: {"of": one("music", "dialogue", "effects", "ducking"), "by_db": -3}
            | one({}, scope, anything),
            ops.StopMusic: {"during": during},
            ops.HearFilm: clip,
            ops.AddCue: {
                "kind": one("hit", "hit", "swell", "rise"),
                "to": one(None, self.place()),
                "seconds": one(None, uniform(0.3, 5)),
                "by_db": one(0, 4),
            },
            ops.SetSound: {
                "of": one("all", *SOUND_PARTS),
                "amount": one("none", "less", "usual", "more", "more"),
            },
            ops.SetMusicRange: {"track": self.span(30, 60, 80)},
            ops.ReplaceMusic: {"during": during, "source": one("quiet", "loud", 30.0)},
            ops.Refill: scope,
            ops.SetPart: {
                "part": one("hook", "want", "obstacle", "climax", "last image"),
                "film_s": one(None, [film_s], [film_s, film_s / 2]),
                "characters": one(None, None, [2]),
            },
            ops.SetPace: scope | {"steps": one(-1, -0.5, 1, 2)},
            ops.SetMood: scope | {"word": one("dark", "joyful")},
            ops.SetSubject: scope
            | {"phrase": one(*SUBJECTS), "stance": one("more", "less", "none", "any")},
            ops.SetLength: {"seconds": one(10, 15, 20, 30, 45, 60, uniform(15, 70))},
            ops.KeepOut: {"film": self.span(facts.length_s, 5, 60)},
            ops.UseOnly: {"film": one([], [self.span(100, 250, 400)])},
            ops.BanShot: {"film_s": one(film_s, one(*cut.sources()).start_s + 0.1)},
            ops.SetSpoilerShare: {"share": one(0, 0.25, 0.4)},
        }


def hand_edited(random, cut):
    """The cut as an editor might leave its file: cuts off the beat, holes, a clip with no id."""
    clips = list(cut.clips)
    plain = [n for n, clip in enumerate(clips[1:-1], 1) if _plain(cut, clip)]
    for index in random.sample(plain, min(len(plain), 3)):
        clip, lost = clips[index], random.randint(1, 3)
        update = random.choice(
            [
                {"frames": clip.frames - lost},
                {"at_frame": clip.at_frame + lost, "frames": clip.frames - lost},
                {"id": ""},
            ]
        )
        clips[index] = clip.model_copy(update=update)
    if plain:
        del clips[random.choice(plain)]
    return cut.model_copy(update={"clips": clips})


def _plain(cut, clip):
    after = cut.clip_after(clip)
    return (
        cut.rate.seconds(clip.frames) > 0.8
        and clip.opens_with == (after or clip).opens_with == "cut"
        and not any(cut.in_sync(clip, line) for line in cut.lines)
    )
