"""Checks that this machine and the named backends can make a trailer. Nothing is downloaded."""

from operator import attrgetter
from types import SimpleNamespace

from beat_trailer.agents.model.client import Models, ReplyError
from beat_trailer.agents.model.endpoint import Endpoint
from beat_trailer.errors import BeatError, ModelError
from beat_trailer.messages.base import Message
from beat_trailer.messages.models import Check
from beat_trailer.settings import AGENTS, BUILT_IN_REPO, Agent, Settings
from beat_trailer.tools.media.process import run
from beat_trailer.tools.models.device import choose_device, using_device
from beat_trailer.tools.models.hub import downloaded_folder

NEEDED = {
    "encoders": "aac libx264 pcm_s24le prores_aw",
    "filters": "aresample atrim bwdif crop fade fps framestep overlay scale tonemap zscale",
}


class Sum(Message):
    sum: int


def diagnose(settings: Settings, models: Models) -> list[Check]:
    checks = [_ffmpeg(), *_downloads(models), _device(settings), *_settings(settings)]
    # Agents that share a model and all of its settings are checked once.
    groups: dict[object, list[Agent]] = {}
    for agent in AGENTS:
        if models.configured(agent) and not models.built_in(agent):
            groups.setdefault((models.describe(agent), settings.backend(agent)), []).append(agent)
    for agents in groups.values():
        checks += _backend(agents, models)
    if not groups:
        checks.append(Check(name="Backend", ok=True, detail="none; nothing leaves this machine"))
    return checks


def _ffmpeg() -> Check:
    try:
        version = _ffmpeg_says("-version").partition(" Copyright")[0]
        missing = [
            name
            for kind, names in NEEDED.items()
            for name in sorted(set(names.split()) - set(_ffmpeg_says(f"-{kind}").split()))
        ]
    except (BeatError, OSError, RuntimeError) as error:
        return Check(name="FFmpeg", ok=False, detail=f"cannot be run: {error}")
    if missing:
        return Check(name="FFmpeg", ok=False, detail=f"{version} lacks {', '.join(missing)}")
    return Check(name="FFmpeg", ok=True, detail=f"{version}, with the encoders and filters needed")


def _ffmpeg_says(option: str) -> str:
    return run(SimpleNamespace(get_args=lambda: [option])).decode(errors="replace")


def _downloads(models: Models) -> list[Check]:
    """A model that is not here yet is no fault: a first run fetches it."""
    from beat_trailer.tools.analysis.dialogue.listen import MODEL as SPEECH
    from beat_trailer.tools.models.siglip import MODEL as PICTURES

    repos = {"Picture model": PICTURES, "Speech model": SPEECH}
    if any(models.built_in(a) and models.configured(a) for a in AGENTS):
        repos["Built-in language model"] = BUILT_IN_REPO
    later = "is not downloaded; the first run that needs it fetches it from huggingface.co"
    return [
        Check(
            name=name, ok=True, detail=f"{repo} {'is here' if downloaded_folder(repo) else later}"
        )
        for name, repo in repos.items()
    ]


def _device(settings: Settings) -> Check:
    try:
        with using_device(settings.device):
            return Check(name="Device", ok=True, detail=str(choose_device()))
    except BeatError as error:
        return Check(name="Device", ok=False, detail=str(error))


def _settings(settings: Settings) -> list[Check]:
    """Each setting that is in force and its source, then where each agent's requests go."""
    checks = []
    for name, origin in sorted(settings.origins.items()):
        value = "(hidden)" if name.endswith("api_key") else attrgetter(name)(settings)
        checks.append(Check(name=f"Setting {name}", ok=True, detail=f"{value}, from {origin}"))
    for agent in AGENTS:
        if (backend := settings.backend(agent)).server:
            key = "with a key" if Endpoint(backend).key else "with no key"
            detail = f"{backend.model} at {backend.server}, {key}"
            checks.append(Check(name=f"Settings for {agent}", ok=True, detail=detail))
    return checks


def _backend(agents: list[Agent], models: Models) -> list[Check]:
    def check(what: str, ok: bool, detail: str) -> Check:
        return Check(name=f"Backend for {', '.join(agents)}: {what}", ok=ok, detail=detail)

    agent = agents[-1]
    try:
        models.ask(agent, "check_schema", Sum)
        schema = check("keeps to a schema", True, "it gave the JSON that was asked for")
    except ReplyError as error:
        schema = check("keeps to a schema", False, str(error))
    except ModelError as error:
        return [check("reachable", False, str(error))]
    checks = [check("reachable", True, models.describe(agent)), schema]
    try:
        can = models.abilities(agent, afresh=True)
    except ModelError as error:
        return [*checks, check("takes the trial", False, str(error))]
    # BEAT works without either ability, so their absence is no fault.
    tools = f"no, so it is given none: {can.why_no_tools}"
    sight = f"no, so it is shown none: {can.why_no_sight}"
    return [
        *checks,
        check("uses tools", True, "yes, it made one edit and no other" if can.tools else tools),
        check("sees images", True, "yes, it read a contact sheet" if can.sight else sight),
    ]
