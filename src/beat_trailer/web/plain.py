"""Sentences that were written for the command line, as the studio says them.

The paths of the user's own files stay, since they say where to look.
"""

import os
import re
import tempfile
from pathlib import Path

from beat_trailer.settings import Settings
from beat_trailer.store.studio import StudioStore

RUN = r"[\w-]+"
REWORDED = {
    rf"Then continue with: beat resume {RUN}": "Then press Continue.",
    rf"finish it with: beat resume {RUN}": "press Continue to finish it.",
    r"start one with: beat make FILM MUSIC": "make a trailer first.",
    r"list them with: beat runs": "it may have been removed.",
    r"start a new one with beat make": "make a new trailer from it",
    r"change it with beat revise": "ask for a change in its chat",
    r"leave out --(bpm|audio-track|painted-title)\b.*": "make a new trailer.",
    r"`?beat shots`? lists them": "Shots lists them",
    r"give the film first and the music second": "choose a film",
}
TERMINAL = re.compile(r"(?<!\S)--[a-z]{2}|\bbeat (?:make|revise|resume|render|export|runs|shots)\b")
"""An option, or a command for what the studio does itself."""


def plainly(sentence: str, settings: Settings) -> str:
    """With no path into BEAT's stores, and no advice that only the command line can follow."""
    for pattern, words in REWORDED.items():
        sentence = re.sub(pattern, words, sentence)
    return _without_commands(_without_stores(sentence, settings))


def _without_stores(sentence: str, settings: Settings) -> str:
    studio, part = StudioStore.beside(settings.runs_dir), rf"[^\s{re.escape(os.sep)}]+"
    step = re.escape(os.sep)
    for folder, below, label in (
        (studio.uploads, f"{part}{step}", ""),
        (studio.trailers, f"{part}{step}", ""),
        (studio.root, f"(?:{part}{step})*", "BEAT's own "),
        (settings.runs_dir, f"(?:{part}{step})*", "BEAT's own "),
        (settings.cache_dir, f"(?:{part}{step})*", "BEAT's own "),
        (Path(tempfile.gettempdir()), rf"tmp\w{{8}}{step}", "BEAT's own "),
    ):
        for form in {str(folder), str(folder.resolve())}:
            sentence = re.sub(f"{re.escape(form)}{step}{below}", label, sentence)
    return sentence


def _without_commands(sentence: str) -> str:
    """Advice follows a semicolon, as alternatives. Those that need the terminal are dropped.

    A semicolon inside quotation marks is the user's or the film's.
    """
    fault, _, advice = sentence.rpartition("; ")
    if not fault or fault.count('"') % 2 or not TERMINAL.search(advice):
        return sentence
    choices = [each for each in advice.rstrip(".").split(", or ") if not TERMINAL.search(each)]
    return f"{fault}; {', or '.join(choices)}." if choices else f"{fault}."
