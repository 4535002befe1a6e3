"""`beat make`."""

from pathlib import Path
from typing import Annotated, Any, Literal

from typer import Argument, Option

from beat_trailer import api
from beat_trailer.cli import options
from beat_trailer.cli.report import conclude
from beat_trailer.tools.times import seconds, time_range

PARTS = "For ablations: music-analyzer, critic, guard, cards, transitions or bar-dp."


def make(
    film: Annotated[Path, Argument(help="A video file.")],
    music: Annotated[Path, Argument(help="An audio file, or a video with sound.")],
    output: options.Output = "trailer.mp4",
    instruction: Annotated[
        str, Option("--instruction", "-i", help="What you want, in words.")
    ] = "",
    length: Annotated[
        str | None, Option(help="From 10 to 180 s; by default to suit the film.")
    ] = None,
    title: Annotated[str | None, Option(help='By default the file\'s name; "" for none.')] = None,
    tagline: Annotated[list[str] | None, Option(help="A card of your own. Repeatable.")] = None,
    slate: Annotated[
        str | None, Option(help="Small print under the title, such as a date.")
    ] = None,
    card_style: Annotated[
        str | None, Option(help="Such as classic, epic, action or future.")
    ] = None,
    cards_over_picture: Annotated[
        bool, Option("--cards-over-picture", help="Not on black.")
    ] = False,
    painted_title: Annotated[
        str | None, Option(metavar="LOOK", help="Have Qwen-Image paint the title so.")
    ] = None,
    font: Annotated[Path | None, Option(help="A TTF or OTF file for the cards.")] = None,
    logo: Annotated[Path | None, Option(help="An image for the end slate.")] = None,
    subtitles: Annotated[Path | None, Option(help="SRT, VTT or ASS, in place of Whisper.")] = None,
    dialogue_stem: Annotated[
        Path | None, Option(help="Clean dialogue, in step with the film.")
    ] = None,
    audio_track: Annotated[
        int | None, Option(min=0, help="The film's audio track, from 0.")
    ] = None,
    bpm: options.Bpm = None,
    music_range: Annotated[
        str | None, Option(help="Use only this of the track: 0:30-2:00.")
    ] = None,
    exclude: Annotated[list[str] | None, Option(help="Film time to keep out: 5:00-6:30.")] = None,
    pin: options.Pins = None,
    ban: options.Bans = None,
    spoiler_share: Annotated[
        float | None, Option(help="How much of the story's end to hide; 0.25.")
    ] = None,
    aligner: Annotated[Path | None, Option(help="A MuVA checkpoint to score shots with.")] = None,
    preset: Annotated[
        Literal["default", "paper"], Option(help="The paper's bars, constants and encoders.")
    ] = "default",
    audio_encoder: Annotated[
        Literal["acoustic", "clap"] | None, Option(help="By default the preset's.")
    ] = None,
    visual_encoder: Annotated[
        Literal["siglip", "imagebind"] | None, Option(help="By default the preset's.")
    ] = None,
    without: Annotated[list[str] | None, Option(help=PARTS)] = None,
    variants: Annotated[int | None, Option(help="Make this many different cuts.")] = None,
    loudness: options.Loudness = "web",
    draft: options.Draft = False,
    review: options.Review = False,
    model: options.Model = None,
    base_url: options.BaseUrl = None,
    assignments: options.Assignments = None,
) -> None:
    """Make a trailer, its timeline (.otio) and its editable cut (.json)."""
    assert output
    settings = options.settings_from(model, base_url, assignments)
    chosen: dict[str, Any] = {
        "instruction": instruction,
        "length_s": seconds(length) if length else None,
        "title": title,
        "taglines": tagline or None,
        "slate": slate,
        "card_style": card_style,
        "cards_over_picture": cards_over_picture,
        "font": font,
        "logo": logo,
        "subtitles": subtitles,
        "dialogue_stem": dialogue_stem,
        "audio_track": audio_track,
        "bpm": bpm,
        "music_range": time_range(music_range) if music_range else None,
        "exclude": [time_range(each) for each in exclude or []],
        "pin": options.times(pin),
        "ban": options.times(ban),
        "spoiler_share": spoiler_share,
        "preset": preset,
        "audio_encoder": audio_encoder,
        "visual_encoder": visual_encoder,
        "painted_title": painted_title,
        "without": without or [],
        "aligner": aligner,
        "loudness": loudness,
        "draft": draft,
        "review": review,
        "settings": settings,
    }
    if variants is None:
        results = [api.make(film, music, output, **chosen)]
    else:
        results = api.make_variants(film, music, output, count=variants, **chosen)
    for result in results:
        conclude(result, settings)
