"""Starting a run."""

from collections.abc import Sequence
from pathlib import Path
from typing import Any

from pydantic import ValidationError

from beat_trailer.api.delivery import check_destination, trailer_path
from beat_trailer.api.jobs import OnCut, submit_job
from beat_trailer.api.preflight import check_job
from beat_trailer.api.result import Result
from beat_trailer.api.working import Place, absolute, working
from beat_trailer.errors import InputError
from beat_trailer.messages import operations as ops
from beat_trailer.messages.base import Span
from beat_trailer.messages.brief import AudioEncoder, Brief, Part, Preset, VisualEncoder
from beat_trailer.messages.render import LoudnessPreset, RenderOptions
from beat_trailer.messages.run import Job, JobRecord
from beat_trailer.progress import stage
from beat_trailer.settings import Settings

MOST_VARIANTS = 8
OPTION_NAMES = {
    "SetLength": "length_s",
    "SetSpoilerShare": "spoiler_share",
    "SetCardStyle": "card_style",
    "SetTitle": "title",
    "SetTaglines": "taglines",
    "BanShot": "ban",
    "Insert": "pin",
}


def make(
    film: Place,
    music: Place,
    output: Place = "trailer.mp4",
    *,
    instruction: str = "",
    length_s: float | None = None,
    title: str | None = None,
    taglines: Sequence[str] | None = None,
    slate: str | None = None,
    card_style: str | None = None,
    cards_over_picture: bool = False,
    painted_title: str | None = None,
    font: Place | None = None,
    logo: Place | None = None,
    subtitles: Place | None = None,
    dialogue_stem: Place | None = None,
    audio_track: int | None = None,
    bpm: float | None = None,
    music_range: tuple[float, float] | None = None,
    exclude: Sequence[tuple[float, float]] = (),
    pin: Sequence[float] = (),
    ban: Sequence[float] = (),
    spoiler_share: float | None = None,
    unlike: Sequence[Result] = (),
    preset: Preset = "default",
    audio_encoder: AudioEncoder | None = None,
    visual_encoder: VisualEncoder | None = None,
    without: Sequence[Part] = (),
    aligner: Place | None = None,
    loudness: LoudnessPreset = "web",
    draft: bool = False,
    review: bool = False,
    on_cut: OnCut = None,
    llm: Any = None,
    settings: Settings | None = None,
) -> Result:
    """Make a trailer, with its timeline (.otio) and its cut file (.json) beside it.

    Times are seconds: of the track in `music_range`, and of the film in `exclude`, `pin` and `ban`.
    `instruction` is applied after the other options. The cut avoids the footage of `unlike`.
    """
    taglines = [taglines] if isinstance(taglines, str) else taglines
    files = {
        "font": font,
        "logo": logo,
        "subtitles": subtitles,
        "dialogue_stem": dialogue_stem,
        "aligner": aligner,
    }
    paths: dict[str, Any] = {name: absolute(path) for name, path in files.items() if path}
    try:
        job = Job(
            brief=Brief(
                film=absolute(film),
                music=absolute(music),
                audio_track=audio_track,
                bpm=bpm,
                music_range=_span(music_range) if music_range else None,
                preset=preset,
                without=tuple(without),
                audio_encoder=audio_encoder or ("clap" if preset == "paper" else "acoustic"),
                visual_encoder=visual_encoder or ("imagebind" if preset == "paper" else "siglip"),
                slate=slate,
                painted_title=painted_title,
                cards_over_picture=cards_over_picture,
                render=RenderOptions(draft=draft, loudness=loudness),
                **paths,
            ),
            instruction=instruction,
            operations=_operations(
                length_s, title, taglines, card_style, exclude, pin, ban, spoiler_share
            ),
            seen=[span for result in unlike for span in result.cut.sources()],
            review=review,
        )
    except ValidationError as error:
        first = error.errors()[0]
        name = OPTION_NAMES.get(error.title, first["loc"][0])
        raise InputError(f"The option {name} cannot be used: {first['msg'].lower()}.") from error

    record = JobRecord(job=job, output=trailer_path(output))
    with working(settings) as home:
        with stage("Checking the inputs"):
            check_destination(Path(record.output), job.brief.files())
            check_job(job, home.cache)
        run = home.runs.create()
        with run.lock():
            return submit_job(home, run, record, llm, on_cut)


def make_variants(
    film: Place, music: Place, output: Place = "trailer.mp4", *, count: int, **options: Any
) -> list[Result]:
    """`count` runs that share little footage, as trailer-1.mp4 and so on. Options are `make`'s."""
    if not 1 <= count <= MOST_VARIANTS:
        raise InputError(f"Ask for 1 to {MOST_VARIANTS} variants, not {count}.")
    results: list[Result] = []
    output = trailer_path(output)
    for number in range(1, count + 1):
        name = Path(output).with_stem(f"{Path(output).stem}-{number}")
        results.append(make(film, music, name, unlike=results, **options))
    return results


def _operations(
    length_s: float | None,
    title: str | None,
    taglines: Sequence[str] | None,
    card_style: str | None,
    exclude: Sequence[tuple[float, float]],
    pin: Sequence[float],
    ban: Sequence[float],
    spoiler_share: float | None,
) -> list[ops.Operation]:
    given = [
        None if length_s is None else ops.SetLength(seconds=length_s),
        None if spoiler_share is None else ops.SetSpoilerShare(share=spoiler_share),
        None if card_style is None else ops.SetCardStyle(style=card_style),
        None if title is None else ops.SetTitle(text=title),
        None if taglines is None else ops.SetTaglines(texts=list(taglines)),
        *(ops.KeepOut(film=_span(each)) for each in exclude),
        *(ops.BanShot(film_s=at_s) for at_s in ban),
        *(ops.Insert(film_s=at_s, lock=True) for at_s in pin),
    ]
    return [op for op in given if op]


def _span(times: tuple[float, float]) -> Span:
    if not 0 <= times[0] < times[1]:
        raise InputError(
            f"A range must end after it begins, unlike {times[0]:g} s to {times[1]:g} s."
        )
    return Span(start_s=times[0], end_s=times[1])
