"""The Critic's viewer: a vision model that watches a render, once it has shown that it can."""

from pathlib import Path

from PIL import Image

from beat_trailer.agents.model.client import Models, ReplyError
from beat_trailer.agents.model.sheets import contact_sheet
from beat_trailer.messages.base import Message
from beat_trailer.messages.cut import Cut
from beat_trailer.messages.models import Complaint, Ratings, Viewing
from beat_trailer.progress import note
from beat_trailer.tools.media.picture import film_frames, to_rgb
from beat_trailer.tools.media.probe import probe_picture
from beat_trailer.tools.media.process import run

CALIBRATION_VERSION = 2
LEAST_GAP = 1.0
"""How far the bad reel's mean rating must fall below the real one's."""
MAX_COMPLAINTS = 5
TILE_PIXELS, COLUMNS, SHEET_TILES = 256 * 144, 4, 20

NOT_ASKED = (
    "No model watched the trailer: the built-in one cannot tell a bad reel from a real one, "
    "and no other is named for the critic."
)


class Objection(Message):
    shot: int
    reason: str


class Review(Ratings):
    complaints: list[Objection] = []


class Calibration(Message):
    """The mean ratings that a backend gave to a real trailer and to a spoilt copy."""

    real: float
    bad: float

    def __str__(self) -> str:
        return f"a deliberately bad reel {self.bad:.1f} and a real one {self.real:.1f}"


class _Undiscerning(Exception):
    """Keeps a failed calibration out of the cache, since the trailer may have been at fault."""


def watch(video: Path, cut: Cut, models: Models) -> Viewing:
    if not models.configured("critic"):
        return Viewing(how=NOT_ASKED)
    backend = models.describe("critic")
    if not (models.built_in("critic") or models.abilities("critic").sight):
        return Viewing(how=f"No model watched the trailer: {backend} cannot read a contact sheet.")
    stills, shots = _each_second(video, cut)
    reviews: list[Review] = []

    def calibrate() -> Calibration:
        reviews.append(_review(stills, shots, models))
        bad = _review(_spoilt(stills), shots, models)
        found = Calibration(real=reviews[0].mean, bad=bad.mean)
        if found.real - found.bad < LEAST_GAP:
            raise _Undiscerning(found)
        return found

    try:
        verdict = models.cache.message(
            "verdict", (CALIBRATION_VERSION, backend), Calibration, calibrate
        )
    except ReplyError as error:
        return _set_aside(f"The ratings were set aside at calibration. {error}")
    except _Undiscerning as failed:
        return _set_aside(f"The ratings of {backend} were set aside: it rated {failed}.")
    review = reviews[0] if reviews else _review(stills, shots, models)
    return Viewing(
        ratings=Ratings(**review.model_dump(exclude={"complaints"})),
        counted=True,
        how=f"{backend} watched {len(stills)} frames, one a second; it had rated {verdict}.",
        complaints=_complaints(review, shots, cut),
    )


def _set_aside(how: str) -> Viewing:
    note(how)
    return Viewing(how=how)


def _each_second(video: Path, cut: Cut) -> tuple[list[Image.Image], list[int | None]]:
    """A still from the middle of each second, and the number of its shot, from 1."""
    film = probe_picture(video)
    scale = (TILE_PIXELS / (film.width * film.height)) ** 0.5
    size = round(film.width * scale), round(film.height * scale)
    step = max(1, round(cut.rate.fps))
    first = min(step // 2, cut.frames - 1)
    frames = film_frames(film).trim(start_frame=first).filter("framestep", step)
    raw = run(
        to_rgb(frames, film, *size).output("pipe:", format="rawvideo", fps_mode="passthrough")
    )
    each = size[0] * size[1] * 3
    stills = [Image.frombytes("RGB", size, raw[at : at + each]) for at in range(0, len(raw), each)]
    shots = [
        next((n for n, c in enumerate(cut.clips, 1) if c.at_frame <= frame < c.end_frame), None)
        for frame in range(first, first + step * len(stills), step)
    ]
    return stills, shots


def _spoilt(stills: list[Image.Image]) -> list[Image.Image]:
    """One frozen picture and black, under the real labels, so that only looking can tell."""
    frozen, black = stills[len(stills) // 2], Image.new("RGB", stills[0].size)
    return [black if index % 3 == 2 else frozen for index in range(len(stills))]


def _review(stills: list[Image.Image], shots: list[int | None], models: Models) -> Review:
    labels = [str(shot) if shot else "card" for shot in shots]
    pages = [slice(at, at + SHEET_TILES) for at in range(0, len(stills), SHEET_TILES)]
    sheets = [contact_sheet(stills[page], stills[0].size, COLUMNS, labels[page]) for page in pages]
    return models.ask(
        "critic", "watch", Review, images=sheets, seconds=len(stills), most=MAX_COMPLAINTS
    )


def _complaints(review: Review, shots: list[int | None], cut: Cut) -> list[Complaint]:
    """A complaint about a shot that the model was never shown is made up."""
    reasons = {found.shot: found.reason for found in review.complaints if found.shot in shots}
    return [
        Complaint(
            clip=shot - 1,
            at_s=cut.rate.seconds(cut.clips[shot - 1].at_frame),
            reason="".join(filter(str.isprintable, " ".join(reason.split())))[:200],
        )
        for shot, reason in list(reasons.items())[:MAX_COMPLAINTS]
    ]
