"""The cut that a run starts from: its music and its ending, and gaps for all the rest."""

from pathlib import Path

from beat_trailer.messages.base import SAMPLE_RATE, Span
from beat_trailer.messages.brief import Brief
from beat_trailer.messages.cut import Card, Cut, Gap, WordGaps
from beat_trailer.messages.rules import SOUND_PARTS, Rules
from beat_trailer.tools.editing.grid import with_music
from beat_trailer.tools.editing.items import with_ids
from beat_trailer.tools.editing.length import check_length, suited_lines, suited_taglines
from beat_trailer.tools.editing.material import Material
from beat_trailer.tools.editing.music.edit import edit_music


def blank_cut(
    material: Material, brief: Brief, length_s: float, title: str, seen: list[Span]
) -> Cut:
    """An empty `title` gives no title card. `seen` is the film time that other variants use."""
    check_length(length_s)
    facts, preset = material.facts, material.preset
    frames, taglines = facts.rate.frame(length_s), suited_taglines(length_s) if preset.cards else 0
    cut = Cut(
        film=brief.film,
        film_bytes=Path(brief.film).stat().st_size,
        music=brief.music,
        audio_track=brief.audio_track,
        dialogue_stem=brief.dialogue_stem,
        rate=facts.rate,
        frames=frames,
        picture=facts.survey.facts.picture,
        clips=[],
        font=brief.font,
        logo=brief.logo,
        music_parts=[],
        loudness=brief.render.loudness,
        rules=Rules(
            spoiler_share=preset.spoiler_share,
            taglines=preset.cards,
            sound=dict.fromkeys(SOUND_PARTS, 1.0) if preset.sound else {},
            cards_over_picture=brief.cards_over_picture,
            music_range=brief.music_range,
            seen=seen,
        ),
        word_gaps=WordGaps(lines=suited_lines(length_s), cards=taglines, style=True),
    )
    edit = edit_music(facts.music, facts.rate.sample(frames) / SAMPLE_RATE, brief.music_range)
    cut = with_music(cut, edit, material)
    at_frame, held = cut.hit_frame, frames - cut.hit_frame
    cards = [Card(at_frame=at_frame, frames=held, text=title, role="title")] if title else []
    if brief.slate or brief.logo:
        cards.append(Card(at_frame=at_frame, frames=held, text=brief.slate or "", role="slate"))
    gap = Gap(at_frame=0, frames=at_frame if cards and not brief.cards_over_picture else frames)
    return with_ids(cut.model_copy(update={"cards": cards, "gaps": [gap]}))
