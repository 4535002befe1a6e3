import json
import os
import shutil
import subprocess
import sys

import pytest
from support.studio import MARKUP, Page

from beat_trailer import api
from beat_trailer.cli.trace_text import trace_lines
from beat_trailer.errors import InputError
from beat_trailer.messages.critique import Finding
from beat_trailer.messages.cut import Card, Cue, FilmSound, Levels
from beat_trailer.messages.models import ModelCall
from beat_trailer.messages.operations import Hold
from beat_trailer.messages.run import ToolUse, TraceEvent
from beat_trailer.tools.editing.parts import describe_outline
from beat_trailer.tools.editing.terms import shown_terms, why_chosen
from beat_trailer.web.trace_page import trace_page


def beat(*arguments):
    command = [sys.executable, "-X", "importtime", "-m", "beat_trailer", *map(str, arguments)]
    return subprocess.run(command, capture_output=True, text=True, env=os.environ, check=False)


def test_the_command_writes_one_whole_page_without_loading_torch(made, tmp_path):
    done = beat("trace", made.run, "--html", tmp_path / "trace.html")
    assert done.returncode == 0
    imported = {line.split("|")[-1].strip() for line in done.stderr.splitlines()}
    assert "jinja2" in imported
    assert not {"torch", "langgraph", "fastapi"} & imported

    page = Page((tmp_path / "trace.html").read_text("utf-8"))
    assert all(link.startswith(("data:", "#")) for link in page.values("src") + page.values("href"))
    assert {link[1:] for link in page.values("href") if link[0] == "#"} <= set(page.values("id"))
    clips, scores, excluded = made.cut.clips, made.cut.scores, made.version.excluded
    stills = len(clips) + sum(len(score.runners_up) for score in scores.values())
    absent = [each for each in api.why_not(made.run) if each.kind != "in the cut"]
    assert len(page.values("src")) == stills + len(absent) > stills + len(excluded)
    assert {f"shot-{each.shot}" for each in absent} <= set(page.values("id"))
    told = [
        *("Analyzer", "Parser", "Aligner", "Assembler", "Critic"),
        *shown_terms(scores[clips[0].id].weighed),
        *(why_chosen(made.cut, clip) for clip in clips),
        *(each.text for each in absent if each.terms),
        "set_length",
        *describe_outline(made.cut),
        *(shot.reason for shot in excluded),
        *(rule.figure for rule in made.version.best.critique.measurements),
    ]
    assert [each for each in told if each.lower() not in page.text.lower()] == []


def test_the_page_cannot_be_written_over_a_film(made, sample_film):
    assert "must end in .html" in beat("trace", "--html", sample_film).stderr


def test_prompts_replies_and_findings_are_shown_as_text(made):
    trace = api.trace(made.run)
    call = ModelCall(
        agent="critic",
        backend="watcher",
        prompt=f"Rate {MARKUP}",
        reply=f"Poor {MARKUP}",
        input_tokens=1234,
        output_tokens=56,
    )
    trace.events.append(TraceEvent(kind="call", node="critic", text="watcher", call=call))
    at_s = made.cut.rate.seconds(made.cut.clips[2].at_frame)
    trace.version.best.critique.findings[:] = [Finding(rule="a", at_s=at_s, bar=1, text=MARKUP)]
    page = Page(trace_page(trace))
    assert all(text in page.text for text in (call.prompt, call.reply, "1,234 tokens in, 56 out"))
    assert "hostile" not in page.values("id")
    assert next(a["href"] for _, a in page.elements if a.get("class") == "moment") == "#clip-3"


def test_tool_calls_and_each_agents_tokens_are_shown_on_the_page_and_as_text(made):
    trace = api.trace(made.run)
    used = [("parser", 1000, 20, 1), ("parser", 200, 1, 0), ("critic", None, None, 2)]
    for agent, read, written, images in used:
        counts = {"input_tokens": read, "output_tokens": written, "images": images}
        call = ModelCall(agent=agent, backend="model", prompt="Go on.", **counts)
        trace.events.append(TraceEvent(kind="call", node=agent, text="model", call=call))
    tool = ToolUse(name="trim", arguments={"id": MARKUP}, result=f"No {MARKUP}", refused=True)
    trace.events.append(TraceEvent(kind="tool", node="parser", text="trim", tool=tool))
    trace.version.best.critique.operations.append(Hold(id="c2", by_s=0.5))
    page, text = Page(trace_page(trace)), "\n".join(trace_lines(trace))
    told = [
        f"trim(id={json.dumps(MARKUP)})",
        tool.result,
        'hold(id="c2", by_s=0.5)',
        "2 calls, 1 image, 1,200 tokens in, 21 out",
        "1 call, 2 images, tokens not reported",
        "3 calls, 3 images, 1,200 tokens in, 21 out (not reported for 1 call)",
    ]
    assert [each for each in told if each not in page.text or each not in text] == []
    assert "Refused" in page.text and ", refused" in text and "hostile" not in page.values("id")


def test_reasons_need_not_analyse_a_film_that_the_cache_has_lost(run, settings, tmp_path):
    cold = settings.model_copy(update={"home": tmp_path / "cold"})
    shutil.copytree(settings.runs_dir, cold.runs_dir)
    with pytest.raises(InputError, match="no longer in the cache"):
        api.why_not(run, analyse=False, settings=cold)


def test_locks_reasons_cues_effects_and_end_cards_are_shown(made):
    trace, cut = api.trace(made.run), made.cut
    second = {"at_sample": 48_000, "samples": 48_000}
    items = {
        "clips": [cut.clips[0].model_copy(update={"locked": True, "reason": "request"})],
        "cards": [cut.title, Card(at_frame=cut.title.end_frame, frames=24, text="In cinemas")],
        "effects": [FilmSound(source_sample=480_000, reason="chosen", **second)],
        "cues": [Cue(kind="stop", locked=True, **second), Cue(gain_db=-6, **second)],
        "levels": Levels(dialogue_db=3),
    }
    trace.version.rounds[trace.version.delivered] = trace.version.best.model_copy(
        update={"cut": cut.model_copy(update=items | {"frames": cut.frames + 24})}
    )
    page = Page(trace_page(trace))
    told = [
        "Clip 1 Opening Locked",
        "It is here as you asked.",
        "In cinemas End card, 1.0 s",
        "Effect, 1.0 s from 0:10.0 of the film · chosen by BEAT",
        "Stop Locked Music, 1.0 s · as you asked",
        "Dialogue: +3 dB",
    ]
    assert [each for each in told if each not in " ".join(page.text.split())] == []
    drawn = {"Music: Stop", "Music: \N{MINUS SIGN}6 dB", "Film sound", "In cinemas"}
    assert drawn <= set(page.values("title"))
    assert "Clip 1 at 0:00.0, locked" in page.values("aria-label")


def test_an_unfinished_request_shows_where_it_stopped(made):
    trace = api.trace(made.run)
    events = [*trace.events, TraceEvent(kind="note", node="aligner", text="Halfway.")]
    text = Page(trace_page(trace.model_copy(update={"version": None, "events": events}))).text
    assert all(part in text for part in ("did not finish", "stopped here", "Halfway."))


def test_a_run_whose_film_is_gone_is_traced_without_thumbnails(run, settings):
    stored = settings.runs_dir / run / "1" / "version.json"
    version = json.loads(stored.read_bytes())
    version["brief"]["film"] += ".gone"
    stored.write_text(json.dumps(version))
    page = Page(trace_page(api.trace(run, settings=settings), settings))
    assert "There are no thumbnails. The film is no longer at" in page.text
    assert "clip-1" in page.values("id")
    assert not page.values("src")
