"""From folders to a checkpoint."""

from collections.abc import Sequence
from pathlib import Path

import numpy as np
import xxhash

from beat_trailer.aligner.checkpoint import check_checkpoint, load_checkpoint, save_checkpoint
from beat_trailer.errors import InputError
from beat_trailer.progress import note
from beat_trailer.store.cache import Cache
from beat_trailer.store.files import replacing
from beat_trailer.tools.analysis.encoders import Encoders, encoder_names
from beat_trailer.tools.models.imagebind import require_imagebind
from beat_trailer.training import footage
from beat_trailer.training.examples import Example, held_out_titles
from beat_trailer.training.layouts import Layout, find_layout, layout_examples
from beat_trailer.training.loop import Stage, fit, join_processes, new_model
from beat_trailer.training.recipe import Recipe, Training
from beat_trailer.training.snapshot import Snapshot


def train_muva(
    output: Path,
    video_folders: Sequence[Path],
    pair_folders: Sequence[Path],
    start_from: Path | None,
    recipe: Recipe,
    cache: Cache,
) -> Training:
    found = {folder: find_layout(folder) for folder in pair_folders}
    layouts = [layout for layout in found.values() if layout]
    videos = [video for folder in video_folders for video in footage.find_videos(folder)]
    pairs = [pair for folder in found if not found[folder] for pair in footage.find_pairs(folder)]
    encoders = _shared_encoders(layouts, recipe if videos or pairs else None)
    if start_from:
        _check_start(start_from, encoders, recipe)

    accelerator = join_processes()
    share = accelerator.process_index / accelerator.num_processes
    examples = {}
    if video_folders:
        examples[1] = footage.gather(videos, footage.video_examples, cache, recipe, share)
    if pair_folders:
        examples[2] = footage.gather(pairs, footage.pair_examples, cache, recipe, share)
        examples[2] += layout_examples(layouts)
    stages, held_out = _split(examples, recipe.validation_share)

    first = stages[0].learn[0]
    model = load_checkpoint(start_from, *encoders) if start_from else new_model(first, recipe)
    for example in (each for some in examples.values() for each in some):
        sizes = example.audio.shape[1], example.visual.shape[1]
        if sizes != (wanted := (model.config.audio_dim, model.config.visual_dim)):
            raise InputError(f"{example.title} has features of sizes {sizes}, and MuVA {wanted}.")
    recipe = recipe.model_copy(update=model.config.model_dump(include=set(recipe.sizes())))
    fingerprint = _fingerprint(stages, recipe, cache.digest(start_from) if start_from else "")
    snapshot = Snapshot(output.with_name(f"{output.name}.unfinished"), fingerprint)
    history = fit(model, stages, recipe, snapshot)
    if accelerator.is_main_process:
        with replacing(output) as temporary:
            save_checkpoint(model, temporary, *encoders)
        snapshot.path.unlink(missing_ok=True)
    accelerator.wait_for_everyone()
    return Training(
        checkpoint=str(output),
        audio_encoder=encoders.audio,
        visual_encoder=encoders.visual,
        recipe=recipe,
        held_out=sorted(held_out),
        history=history,
        main_process=accelerator.is_main_process,
    )


def _shared_encoders(layouts: Sequence[Layout], for_media: Recipe | None) -> Encoders:
    sources = {layout.encoders: str(layout.root) for layout in layouts}
    if for_media:
        sources[encoder_names(for_media.audio_encoder, for_media.visual_encoder)] = "the videos"
    if len(sources) > 1:
        kinds = "; ".join(f"{encoders} for {source}" for encoders, source in sources.items())
        raise InputError(f"One MuVA cannot learn from different encoders ({kinds}).")
    if for_media and for_media.visual_encoder == "imagebind":
        require_imagebind()
    return next(iter(sources))


def _check_start(path: Path, encoders: Encoders, recipe: Recipe) -> None:
    sizes = check_checkpoint(path, *encoders).config
    for name, size in recipe.sizes().items():
        if name in recipe.model_fields_set and sizes.get(name) != size:
            raise InputError(f"{path} has {name} {sizes.get(name)}, which cannot become {size}.")


def _split(examples: dict[int, list[Example]], share: float) -> tuple[list[Stage], set[str]]:
    titles = [{each.title for each in examples.get(number, [])} for number in (1, 2)]
    held, stages = held_out_titles(titles[0], titles[1], share), []
    for number, some in examples.items():
        if not some:
            raise InputError(f"Nothing that was given for stage {number} can be learned from.")
        learn, held_out = (
            [each for each in some if (each.title in held) == out] for out in (False, True)
        )
        if share and not held_out:
            note(f"Stage {number} has too few titles to hold one out, so it is not validated.")
        stages.append(Stage(number, learn, held_out))
    return stages, held


def _fingerprint(stages: Sequence[Stage], recipe: Recipe, start: str) -> str:
    """What decides the outcome. A training may go on with other hardware."""
    settings = recipe.model_dump(exclude={"precision", "save_every_s"})
    digest = xxhash.xxh3_128(repr((settings, start, [each.number for each in stages])).encode())
    for example in (each for stage in stages for each in stage.learn):
        for array in (example.audio, example.visual, example.targets):
            digest.update(np.ascontiguousarray(array).data)
    return digest.hexdigest()
