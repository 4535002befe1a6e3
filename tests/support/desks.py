"""The agents at work on the synthetic film, with a scripted model and no render."""

import io
from dataclasses import replace

import numpy as np
from PIL import Image

from beat_trailer.agents.context import open_context
from beat_trailer.messages.brief import Brief
from beat_trailer.messages.run import Job
from beat_trailer.settings import load_settings
from beat_trailer.store.runs import VersionFolder
from support.synthetic import PlantedServices, moment_of

SPOILER_RED = 250


def with_stills(material, folder):
    """The material with stills that can be viewed: grey, but red in the story's last quarter."""

    def jpeg(colour):
        Image.new("RGB", (64, 36), colour).save(file := io.BytesIO(), "JPEG")
        return file.getvalue()

    facts, stills = material.facts, material.facts.survey.stills
    grey, red = jpeg((90, 90, 90)), jpeg((SPOILER_RED, 0, 0))
    packed = [red if frame >= 0.75 * facts.credits_frame else grey for frame in stills.frames]
    (path := folder / "stills").write_bytes(b"".join(packed))
    stills = replace(stills, path=path, offsets=np.cumsum([0, *map(len, packed)]))
    facts = replace(facts, survey=replace(facts.survey, stills=stills))
    return replace(material, facts=facts, services=PlantedServices(facts, material.services.lines))


def shows_spoiler(image):
    red, green, _ = np.asarray(image.convert("RGB"), int).reshape(-1, 3).T
    return ((red > 200) & (green < 40)).mean() > 0.001


def context_for(chat, folder, **settings):
    (folder / "1").mkdir(parents=True, exist_ok=True)
    return open_context(load_settings(**settings), VersionFolder(folder / "1"), chat)


def job_for(material, **fields):
    brief = Brief(film=material.facts.film.path, music=material.facts.music.path)
    return Job(brief=brief, **fields)


def uses(context):
    return [event.tool for event in context.folder.events() if event.tool]


def outline_of(material, **changes):
    """The arguments of `set_outline`: snow, the old man, the dragon, a card and the desert."""

    def part(name, seconds, subject, *nths, **more):
        times = [moment_of(material, subject, nth) for nth in nths]
        passages = [{"start_s": at_s - 2, "end_s": at_s + 2} for at_s in times]
        return (
            {"name": name, "seconds": seconds, "passages": passages} | more | changes.get(name, {})
        )

    asked, answered = material.services.lines[2:4]
    lines = [{"film_s": asked.start_s + 1}, {"film_s": answered.start_s + 1, "on_screen": False}]
    return {
        "parts": [
            part("hook", 7, "snow", 0, 1, 2),
            part("who", 12, "market", 0, 1, 2, 3, lines=lines),
            part("obstacle", 12, "dragon", 1, 2, 3, 4, 5),
            part("escalation", 10, "desert", 0, 1, 2, card="She will cross the world"),
            part("climax", 12, "forest", 0, 1, 2),
            part("last image", 3, "dragon", 8),
        ]
    }
