"""The Final Cut Pro 7 XML timeline, which Premiere and Resolve read."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from itertools import count
from urllib.parse import quote
from xml.etree.ElementTree import Element

from beat_trailer.messages.base import SAMPLE_RATE
from beat_trailer.tools.delivery.cards.design import Size
from beat_trailer.tools.delivery.export.linked import Medium
from beat_trailer.tools.delivery.export.markup import add, add_fields, document
from beat_trailer.tools.delivery.export.timecode import timebase, timecode_of
from beat_trailer.tools.delivery.export.timeline import (
    Item,
    Timeline,
    Track,
    in_frames,
)

TRACK_NAME = "MZ.TrackName"
LOUDEST = 3.98109
"""The format's highest level, +12 dB, as a factor."""


def fcp7_text(timeline: Timeline) -> str:
    return document(_Writer(timeline.fitted_to("fcp7")).sequence())


@dataclass
class _Writer:
    timeline: Timeline
    file_ids: dict[Medium, str] = field(default_factory=dict)
    clip_numbers: Iterator[int] = field(default_factory=lambda: count(1))

    def sequence(self) -> Element:
        timeline, root = self.timeline, Element("xmeml", version="4")
        sequence = add(root, "sequence", id="sequence-1", explodedTracks="true")
        self._rate(add_fields(sequence, name=timeline.name, duration=timeline.frames))
        self._timecode(sequence, timeline.start)
        media = add(sequence, "media")
        video, audio = add(media, "video"), add(media, "audio")
        self._picture_format(add(video, "format"), timeline.size)
        self._sound_format(add(add_fields(audio, numOutputChannels=2), "format"))
        outputs = add(audio, "outputs")
        for index in (1, 2):
            group = add_fields(add(outputs, "group"), index=index, numchannels=1, downmix=0)
            add_fields(add(group, "channel"), index=index)
        for track in timeline.tracks:
            if track.kind == "picture":
                self._picture_track(add(video, "track", **{TRACK_NAME: track.name}), track)
            else:
                self._sound_tracks(audio, track)
        for act in timeline.acts:
            _marker(sequence, act.name, act.at_frame)
        return root

    def _picture_track(self, element: Element, track: Track) -> None:
        """A clip under a transition has -1 for that end, and its in and out take in the overlap."""
        for item, following in zip(track.items, [*track.items[1:], None], strict=True):
            first = item.at - item.dissolve // 2
            if item.dissolve:
                self._transition(element, first, first + item.dissolve, "center")
            elif item.fade_in:
                self._transition(element, first, first + item.fade_in, "start-black")
            overlap = following.dissolve - following.dissolve // 2 if following else 0
            clip = self._clip(
                element,
                item,
                start=-1 if item.dissolve or item.fade_in else item.at,
                end=-1 if overlap or item.fade_out else item.end,
                source=(item.source - item.dissolve // 2, item.source + item.length + overlap),
            )
            if item.medium.still:
                add_fields(clip, stillframe=True, alphatype="straight")
            if item.flash:
                _marker(clip, "Flash", item.source)
            if item.fade_out:
                self._transition(element, item.end - item.fade_out, item.end, "end-black")

    def _sound_tracks(self, audio: Element, track: Track) -> None:
        """As Premiere writes a stereo track: one track a channel, with their clips linked."""
        items, channels = in_frames(track, self.timeline.rate), track.items[0].medium.channels
        first_index = len(audio.findall("track")) + 1
        groups: list[list[Element]] = [[] for _ in items]
        for channel in range(channels):
            element = add(
                audio,
                "track",
                **{TRACK_NAME: track.name},
                currentExplodedTrackIndex=channel,
                totalExplodedTrackCount=channels,
                premiereTrackType="Stereo",
            )
            for item, group in zip(items, groups, strict=True):
                source = (item.source, item.source + item.length)
                clip = self._clip(element, item, item.at, item.end, source)
                clip.set("premiereChannelType", "stereo" if channels == 2 else "mono")
                add_fields(add(clip, "sourcetrack"), mediatype="audio", trackindex=channel + 1)
                if item.gain_db or item.keys:
                    _level(clip, item)
                group.append(clip)
            add_fields(element, enabled=track.enabled, outputchannelindex=channel + 1)
        if channels == 2:
            for number, pair in enumerate(groups, 1):
                _link(pair, first_index, number)

    def _clip(
        self, track: Element, item: Item, start: int, end: int, source: tuple[int, int]
    ) -> Element:
        clip = add(track, "clipitem", id=f"clipitem-{next(self.clip_numbers)}")
        self._rate(add_fields(clip, name=item.name, duration=self._frames(item.medium)))
        add_fields(clip, start=start, end=end, **{"in": source[0], "out": source[1]})
        self._file(clip, item.medium)
        return clip

    def _file(self, clip: Element, medium: Medium) -> None:
        """Described in full the first time, and by its id from then on."""
        known = medium in self.file_ids
        file_id = self.file_ids.setdefault(medium, f"file-{len(self.file_ids) + 1}")
        file = add(clip, "file", id=file_id)
        if known:
            return
        # Premiere and Final Cut Pro 7 both name the host.
        url = medium.path.as_uri().replace("file:///", "file://localhost/", 1)
        relative = self.timeline.relative(medium)
        self._rate(add_fields(file, name=medium.path.name, pathurl=quote(relative or "") or url))
        add_fields(file, duration=self._frames(medium))
        self._timecode(file, medium.start_frame(self.timeline.rate))
        media = add(file, "media")
        if medium.size:
            video = add(media, "video")
            if medium.still:
                add_fields(video, duration=self._frames(medium), stillframe=True)
            self._picture_format(video, medium.size)
        # Premiere refuses to link a file that has other channels than are listed.
        for track in medium.header.sound_tracks:
            audio = self._sound_format(add(media, "audio"), track.sample_rate)
            add_fields(audio, channelcount=track.channels)

    def _transition(self, track: Element, start: int, end: int, alignment: str) -> None:
        transition = add(track, "transitionitem")
        self._rate(add_fields(transition, start=start, end=end, alignment=alignment))
        add_fields(
            add(transition, "effect"),
            name="Cross Dissolve",
            effectid="Cross Dissolve",
            effectcategory="Dissolve",
            effecttype="transition",
            mediatype="video",
        )

    def _picture_format(self, parent: Element, size: Size) -> None:
        traits = add(parent, "samplecharacteristics")
        self._rate(traits)
        add_fields(
            traits, width=size[0], height=size[1], pixelaspectratio="square", fielddominance="none"
        )

    def _sound_format(self, parent: Element, sample_rate: int = SAMPLE_RATE) -> Element:
        add_fields(add(parent, "samplecharacteristics"), depth=16, samplerate=sample_rate)
        return parent

    def _timecode(self, parent: Element, frame: int) -> None:
        timecode, drop_frame = add(parent, "timecode"), self.timeline.drop_frame
        self._rate(timecode)
        add_fields(
            timecode,
            string=timecode_of(frame, self.timeline.rate, drop_frame),
            frame=frame,
            displayformat="DF" if drop_frame else "NDF",
        )

    def _rate(self, parent: Element) -> None:
        rate = self.timeline.rate
        add_fields(add(parent, "rate"), timebase=timebase(rate), ntsc=rate.den == 1001)

    def _frames(self, medium: Medium) -> int:
        return round(medium.length_s * self.timeline.rate.fraction)


def _link(pair: list[Element], first_track: int, number: int) -> None:
    for clip in pair:
        for track, other in enumerate(pair, first_track):
            add_fields(
                add(clip, "link"),
                linkclipref=other.get("id"),
                mediatype="audio",
                trackindex=track,
                clipindex=number,
                groupindex=1,
            )


def _level(clip: Element, item: Item) -> None:
    def factor(gain_db: float) -> str:
        return f"{min(10 ** (gain_db / 20), LOUDEST):.5f}"

    effect = add_fields(
        add(add(clip, "filter"), "effect"),
        name="Audio Levels",
        effectid="audiolevels",
        effectcategory="audiolevels",
        effecttype="audiolevels",
        mediatype="audio",
    )
    level = add_fields(
        add(effect, "parameter"),
        parameterid="level",
        name="Level",
        valuemin=0,
        valuemax=LOUDEST,
        value=factor(item.gain_db),
    )
    # A keyframe's time is counted as the clip's `in` is.
    for frame, level_db in item.keys_on_frames().items():
        add_fields(add(level, "keyframe"), when=item.source + frame, value=factor(level_db))


def _marker(parent: Element, name: str, frame: int) -> None:
    add_fields(add(parent, "marker"), name=name, **{"in": frame, "out": -1})
