"""Looking through a run: its film's shots, its conversation and its stored files."""

import io
from dataclasses import dataclass, field
from pathlib import Path
from typing import TYPE_CHECKING

from beat_trailer.api.stores import stored_runs
from beat_trailer.api.trying import Trials
from beat_trailer.api.working import working
from beat_trailer.messages.base import Message, Rate, Span
from beat_trailer.messages.brief import Analysis, Brief
from beat_trailer.messages.cut import Clip
from beat_trailer.messages.film import shot_at
from beat_trailer.messages.operations import Insert, Lock
from beat_trailer.messages.run import JobRecord, RunSummary, Version
from beat_trailer.settings import Agent, Settings
from beat_trailer.store.inputs import check_unchanged
from beat_trailer.store.runs import Request, VersionFolder

if TYPE_CHECKING:
    from PIL.Image import Image

    from beat_trailer.tools.analysis.pictures.samples import Samples
    from beat_trailer.tools.analysis.survey.survey import Survey

THUMBNAIL_WIDTH, POSTER_WIDTH = 320, 1280


class FoundShot(Span):
    """A shot of the film, as one version of the trailer sees it."""

    shot: int
    frame: int
    """The moment that stands for it: its middle, or where a search matched best."""
    at_s: float
    spoiler: bool
    excluded: str | None
    used: bool
    pin: Lock | Insert
    """What keeps it in the trailer: a lock on the clip that shows it, or a new, locked clip."""
    sure: bool = True
    """False where a search only perhaps saw its subject."""


class Search(Message):
    shots: list[FoundShot]
    whole_story: bool
    """False while the spoiler zone has not been looked at, and so was not searched."""


@dataclass
class FilmBrowser:
    """A run's analysed film. Keep it open to answer many questions quickly."""

    survey: "Survey"
    rate: Rate
    settings: Settings
    whole_story: bool = False
    _samples: "Samples | None" = None
    _trials: dict[tuple[Brief, Analysis], Trials] = field(default_factory=dict)

    def trials(self, version: Version) -> Trials:
        """For trying edits on this version, and on any other of the same files."""
        if (key := (version.brief, version.analysis)) not in self._trials:
            self._trials[key] = Trials.open(*key, self.settings)
        return self._trials[key]

    def thumbnail(self, frame: int, width: int = THUMBNAIL_WIDTH) -> bytes:
        """A JPEG of the stored still that is nearest to `frame`, in the same shot if it has one."""
        shots, frames = self.survey.facts.shots, self.survey.stills.frames
        shot = shots[shot_at(shots, max(frame, 0))]
        outside = (frames < shot.first_frame) | (frames > shot.last_frame)
        distance = abs(frames - frame) + outside * self.survey.facts.frames
        return _jpeg(self.survey.stills.image(int(distance.argmin())), width)

    def search(self, text: str, version: Version) -> Search:
        """The shots that show `text`, best first but spoilers last. With no text, every shot."""
        if text.strip():
            whole_story, moments = self.whole_story, self._matches(text.strip(), version)
        else:
            whole_story, shots = True, enumerate(self.survey.facts.shots)
            moments = {n: ((s.first_frame + s.last_frame) // 2, True) for n, s in shots}
        seconds = self.rate.seconds
        excluded = {each.shot: each.reason for each in version.excluded}
        used: dict[int, list[Clip]] = {}
        for clip in version.cut.clips:
            used.setdefault(shot_at(self.survey.facts.shots, clip.source_frame), []).append(clip)
        found = [
            FoundShot(
                start_s=seconds(self.survey.facts.shots[shot].first_frame),
                end_s=seconds(self.survey.facts.shots[shot].last_frame + 1),
                shot=shot,
                frame=frame,
                at_s=seconds(frame + 0.5),
                spoiler=version.story_end_s <= seconds(frame)
                and frame < version.analysis.credits_frame,
                excluded=excluded.get(shot),
                used=shot in used,
                pin=_pin(used.get(shot, []), frame, self.rate),
                sure=sure,
            )
            for shot, (frame, sure) in moments.items()
        ]
        if text.strip():
            found.sort(key=lambda each: (not each.sure, each.spoiler))
        return Search(shots=found, whole_story=whole_story)

    def look_at_spoilers(self, version: Version) -> None:
        """Make the spoiler zone searchable. It is slow at first; `search` works meanwhile."""
        self._samples = self._sample(version, version.analysis.credits_frame)
        self.whole_story = True

    def _matches(self, text: str, version: Version) -> dict[int, tuple[int, bool]]:
        """By shot and best first: the frame that matches, and whether it clearly does."""
        from beat_trailer.tools.analysis.encoders import embeddings_for
        from beat_trailer.tools.analysis.pictures.subjects import find_shots

        if self._samples is None:
            # The Aligner has looked this far already.
            before_spoilers = self._sample(version, self.rate.frame(version.story_end_s))
            self._samples = self._samples or before_spoilers
        samples = self._samples
        with working(self.settings) as home:
            found = find_shots(embeddings_for(version.brief, home.cache), samples, text)
        return {int(samples.shot[x.index]): (int(samples.frame[x.index]), x.sure) for x in found}

    def _sample(self, version: Version, until_frame: int) -> "Samples":
        from beat_trailer.tools.analysis.encoders import embeddings_for
        from beat_trailer.tools.analysis.pictures.samples import sample_shots

        with working(self.settings) as home:
            return sample_shots(
                self.survey, self.rate, embeddings_for(version.brief, home.cache), until_frame
            )


def footage(run: str | None = None, *, settings: Settings | None = None) -> FilmBrowser:
    from beat_trailer.tools.analysis.survey.survey import survey_film
    from beat_trailer.tools.media.probe import probe_film

    with working(settings) as home:
        folders = home.runs.open(run).folders()
        if finished := [folder for folder in folders if folder.finished]:
            latest = finished[-1].version()
            check_unchanged(latest.brief, latest.analysis, home.cache)
            film = latest.analysis.film
        else:
            brief = folders[-1].request().brief
            film = probe_film(brief.film, brief.audio_track, home.cache)
        return FilmBrowser(survey_film(film, home.cache), film.rate, home.settings)


def summary(run: str | None = None, *, settings: Settings | None = None) -> RunSummary:
    with stored_runs(settings) as runs:
        return runs.open(run).summary()


def stored_requests(
    run: str | None = None, *, settings: Settings | None = None
) -> dict[int, Request]:
    """Each request of a run by the number of its version, whether or not it was finished."""
    with stored_runs(settings) as runs:
        return {folder.number: folder.request() for folder in runs.open(run).folders()}


def stored_job(run: str, number: int, *, settings: Settings | None = None) -> JobRecord:
    """The whole of one of those requests."""
    with stored_runs(settings) as runs:
        return VersionFolder(runs.open(run).path / str(number)).job()


def stored_video(
    run: str | None = None, version: int | None = None, *, settings: Settings | None = None
) -> Path:
    """A version's own copy of its trailer, which no later request replaces."""
    with working(settings) as home:
        video = home.runs.open(run).folder(version).video
        return video.resolve(strict=True)


def first_render(run: str, number: int, *, settings: Settings | None = None) -> bytes | None:
    """The video of a request's first round, from when it is rendered until the request ends."""
    with stored_runs(settings) as runs:
        folder = VersionFolder(runs.open(run).path / str(number))
        try:
            return folder.round_video(0).read_bytes()
        except FileNotFoundError:
            return None


def poster(
    run: str | None = None, version: int | None = None, *, settings: Settings | None = None
) -> bytes:
    """A JPEG from a version's best-scoring clip. It needs neither the film nor the cache."""
    from beat_trailer.tools.media.source import opened

    with working(settings) as home:
        folder = home.runs.open(run).folder(version)
        cut = folder.version().cut
    scores = {id_: sum(score.terms.values()) for id_, score in cut.scores.items()}
    best = max(cut.clips, key=lambda clip: scores.get(clip.id, 0))
    at_s = cut.rate.seconds(best.at_frame + best.frames // 2)
    with opened(folder.video) as file:
        file.seek(round(at_s * 1_000_000))
        for frame in file.decode(video=0):
            if frame.time >= at_s:
                break
        return _jpeg(frame.to_image(), POSTER_WIDTH)


def backends(*, settings: Settings | None = None) -> dict[str, str]:
    """What each agent works with under these settings. No key is in it."""
    from beat_trailer.agents.model.client import Models
    from beat_trailer.tools.models.siglip import Siglip

    with working(settings) as home:
        models = Models(home.settings, home.cache)

    def help_for(agent: Agent) -> str:
        return f", with {models.describe(agent)}" if models.configured(agent) else " alone"

    return {
        "Analyzer": f"TransNetV2 and {Siglip.name} in process",
        "Parser": f"The built-in reader{help_for('parser')}",
        "Aligner": "Bar-DP, with no language model",
        "Tagline writer": (
            "Its own rules alone" if models.built_in("writer") else models.describe("writer")
        ),
        "Assembler": "FFmpeg",
        "Critic": f"Its own measurements{help_for('critic')}",
    }


def _pin(clips: list[Clip], frame: int, rate: Rate) -> Lock | Insert:
    if not clips:
        return Insert(film_s=rate.seconds(frame + 0.5), lock=True)
    return Lock(id=min(clips, key=lambda clip: abs(clip.source_frame - frame)).id)


def _jpeg(image: "Image", width: int) -> bytes:
    image.thumbnail((width, width))
    jpeg = io.BytesIO()
    image.save(jpeg, "JPEG", quality=80)
    return jpeg.getvalue()
