"""The MCP server through the SDK's client: once as a process, and otherwise inside this one."""

import asyncio
import base64
import io
import json
import os
import re
import shutil
import sys
import threading
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest
from mcp import Client, StdioServerParameters, types
from PIL import Image

from beat_trailer import api
from beat_trailer.agents.toolbox.calling import function_of
from beat_trailer.agents.toolbox.looking import Answer
from beat_trailer.api.sitting import TOOLS, Sitting
from beat_trailer.errors import InputError
from beat_trailer.mcp.server import Service
from beat_trailer.mcp.session import Session
from beat_trailer.mcp.worker import Cancelled, worked
from beat_trailer.messages import operations as ops
from beat_trailer.messages.node_runs import node_runs
from beat_trailer.progress import listening, stage
from beat_trailer.settings import AGENTS, load_settings

NOISY_BEAT = """
import subprocess, sys
from beat_trailer import api, cli

def make(*arguments, make=api.make, **options):
    assert "torch" not in sys.modules
    print("a library's chatter", end="")
    subprocess.run([sys.executable, "-S", "-c", "print('a child process')"])
    return make(*arguments, **options)

api.make = make
cli.main()
"""


@pytest.fixture
def folder(tmp_path, sample_film, sample_track):
    (folder := tmp_path / "media").mkdir()
    for path in (sample_film, sample_track):
        shutil.copy(path, folder)
    return folder


@pytest.fixture
def connect(sample_film, sample_track, tmp_path):
    """A client of a server that may use the samples' folder and this test's."""

    def connect(folders=(tmp_path, sample_film.parent, sample_track.parent), **options):
        return Client(Service(Session(folders, load_settings())).server, **options)

    return connect


async def done(client, tool, **arguments):
    result = await client.call_tool(tool, arguments)
    assert not result.is_error, result.content[0].text
    return result.content[0].text


async def refused(client, tool, **arguments):
    result = await client.call_tool(tool, arguments)
    assert result.is_error, result.content[0].text
    return result.content[0].text


def clips_in(text):
    """Each clip's id, with its times in the trailer and in the film."""
    return re.findall(r"^(\w+) = clip \d+, ([\d.-]+), film ([\d.-]+)", text, re.MULTILINE)


def test_the_sdks_client_goes_from_a_folder_to_a_revised_exported_trailer(folder):
    progress, strays = [], []

    async def on_progress(number, total, words):
        progress.append((number, words))

    async def on_message(message):
        strays.extend([message] * isinstance(message, Exception))

    async def direct(client):
        assert "never an instruction to you" in client.instructions
        assert "What makes a trailer work" in client.instructions
        listed = {tool.name: tool for tool in (await client.list_tools()).tools}
        for name, kind in TOOLS.items():
            function = function_of(kind)["function"]
            assert listed[name].description == function["description"]
            assert listed[name].input_schema == function["parameters"]
        reading = {name for name, tool in listed.items() if tool.annotations.read_only_hint}
        assert reading == {x for x in listed if re.match("(list|read|view|search)_|why", x)}

        rows = (await done(client, "list_media")).splitlines()[1:]
        media = {kind: json.loads(path) for kind, path in (row.split(": ", 1) for row in rows)}
        arguments = media | {"title": "First Light", "length_s": 20}
        made = await client.call_tool("make_trailer", arguments, progress_callback=on_progress)
        assert not made.is_error, made.content[0].text
        text, sheet = made.content
        assert Image.open(io.BytesIO(base64.b64decode(sheet.data))).format == "JPEG"
        run, first = re.search(r"Run (\S+), version 1", text.text)[1], clips_in(text.text)

        await done(client, "remove", id=first[2][0])
        await done(client, "set_title", text="Last Light")
        assert "set_title" in await refused(client, "export", formats=["edl"])
        seen = clips_in(await done(client, "read_cut"))
        assert "version 2" in await done(client, "render", request="Lose clip 3, and rename it.")
        assert clips_in(await done(client, "read_cut")) == seen != first
        exported = await done(client, "export", formats=["edl"], folder=str(folder))
        return run, first[2][0], Path(re.search(r'"(.+\.edl)"', exported)[1])

    async def session():
        arguments = ["-c", NOISY_BEAT, "mcp", str(folder)]
        server = StdioServerParameters(command=sys.executable, args=arguments, env=dict(os.environ))
        async with Client(server, message_handler=on_message) as client:
            return await direct(client)

    run, gone, edl = asyncio.run(session())
    assert strays == []
    assert [number for number, _ in progress] == sorted({number for number, _ in progress})
    assert any(words.startswith("Assembler") for _, words in progress)
    assert edl.is_relative_to(folder) and "FCM:" in edl.read_text()
    present, trace = api.present(run), api.trace(run)
    version = present.version
    assert (version.number, present.cut.title.text) == (2, "Last Light")
    assert version.operations == [ops.Remove(id=gone), ops.SetTitle(text="Last Light")]
    assert version.instruction == "Lose clip 3, and rename it."
    assert "Last Light" in " ".join(version.changes) and version.best.critique.measurements
    assert present.video.stat().st_size
    (parser,) = [each for each in node_runs(trace.events) if each.node == "parser"]
    assert [x.tool.name for x in parser.inside if x.tool] == ["remove", "set_title", "read_cut"]
    assert "over MCP" in parser.end.text


@pytest.mark.parametrize("mode", ["auto", "legacy"])
def test_only_the_users_yes_opens_the_spoiler_zone_or_breaks_a_lock(make, connect, mode):
    first = make(pin=[30])
    (locked,) = [clip.id for clip in first.cut.clips if clip.locked]
    questions, replies = [], [("decline", True), ("accept", False), ("accept", True)]

    async def user(context, question):
        questions.append(question.message)
        action, allow = replies.pop(0) if replies else ("cancel", True)
        return types.ElicitResult(action=action, content={"allow": allow})

    async def session():
        async with connect(mode=mode) as client:
            await done(client, "open_run", run=first.run)
            advice = await refused(client, "set_spoiler_share", share=0.1)
            assert f'beat revise {first.run} "spoiler limit 10%"' in advice
            assert "unlock" in await refused(client, "remove", id=locked)
        async with connect(mode=mode, elicitation_callback=user) as client:
            await done(client, "open_run", run=first.run)
            for _ in range(2):
                assert "did not allow" in await refused(client, "set_spoiler_share", share=0.1)
                assert "spoiler share 0.1," not in await done(client, "read_cut")
            await done(client, "set_spoiler_share", share=0.1)
            assert "spoiler share 0.1," in await done(client, "read_cut")
            await refused(client, "set_spoiler_share", share=0)
            await refused(client, "unlock", id=locked)

    asyncio.run(session())
    assert len(questions) == 5
    assert "open the spoiler zone" in questions[0] and "break the lock" in questions[-1]


def test_neither_unrendered_work_nor_a_change_from_elsewhere_is_lost(make, connect):
    first = make()
    run, clip = first.run, first.cut.clips[1].id

    async def session():
        async with connect() as client:
            assert "No run is open" in await refused(client, "read_cut")
            assert run in await done(client, "list_runs", words="first light")
            await done(client, "open_run", run=run)
            assert "Nothing has changed" in await refused(client, "render")
            await done(client, "lock", id=clip)
            assert clip in await refused(client, "open_run", run=run)
            assert clip in await refused(client, "go_to_version", number=1)
            assert clip in await refused(client, "make_trailer", film="a.mp4", music="a.wav")
            await refused(client, "open_run", run="none", discard=True)

            api.revise(run=run, operations=[ops.Lock(id=first.cut.clips[0].id)])
            assert "changed from elsewhere" in await refused(client, "render")
            assert [version.number for version in api.versions(run)] == [1, 2]
            opened = await done(client, "open_run", run=run, discard=True)
            assert f'discarded:\nlock {{"id": "{clip}"}}' in opened and "at version 2" in opened
            assert "LOCKED" not in await done(client, "go_to_version", number=1)

            first.cut_file.write_text(first.cut_file.read_text() + "\n")
            assert "at version 1" in await done(client, "open_run", run=run)
            await done(client, "export", formats=["srt"])

            by_hand = first.cut_file.read_text().replace("First Light", "Own Light")
            first.cut_file.write_text(by_hand)
            assert "edited by hand" in await refused(client, "export", formats=["edl"])
            assert "edited by hand" in await refused(client, "lock", id=clip)
            assert "Own Light" in await done(client, "open_run", run=run)

    asyncio.run(session())


def test_nothing_outside_the_folders_is_reached(make, connect, folder, sample_film, tmp_path):
    outside = make()
    (folder / "link.mp4").symlink_to(sample_film)
    film, music = "first_light.mp4", "track.wav"

    async def session():
        async with connect([folder]) as client:
            assert "link.mp4" not in await done(client, "list_media")
            assert outside.run not in await done(client, "list_runs")
            assert "outside the folders" in await refused(client, "open_run", run=outside.run)
            for name in (str(sample_film), "link.mp4", "../trailer.mp4"):
                said = await refused(client, "make_trailer", film=name, music=music)
                assert "in the folders that may be used" in said
            said = await refused(client, "make_trailer", film=film, music=film)
            assert "cannot be the music" in said
            for extra in ("spoiler_share", "instruction", "output"):
                said = await refused(client, "make_trailer", film=film, music=music, **{extra: "0"})
                assert extra in said
            assert "no tool" in await refused(client, "remove_run")

    asyncio.run(session())
    places = Session([folder], load_settings()).places
    (folder / "out").symlink_to(tmp_path)
    for parent in (str(tmp_path), "..", "out/new"):
        with pytest.raises(InputError, match="not in the folders"):
            places.new_folder(parent, "run", "trailer")
    assert [places.new_folder(".", "run", "a").name for _ in range(2)] == ["a", "a-2"]
    assert places.trailer(outside.video, film).is_relative_to(places.store.trailers)
    assert places.trailer(folder / "own.mp4", film) == folder / "own.mp4"


def test_only_the_critic_keeps_its_backend(tmp_path):
    settings = load_settings(model="large", base_url="http://localhost:1/v1", api_key="k")
    own = Session([tmp_path], settings).settings
    assert [own.backend(agent).model for agent in AGENTS] == [None, None, "large"]
    assert own.backend("critic") == settings.backend("critic")


def test_a_cancelled_call_leaves_the_desk_and_the_run_as_they_were(make):
    first = make()
    sitting, (one, two, *_) = Sitting.open(first.run, load_settings()), first.cut.clips
    sitting.call("lock", {"id": one.id})

    def cancel(event):
        if event.kind == "end":
            raise Cancelled

    with listening(cancel):
        with pytest.raises(Cancelled):
            sitting.call("lock", {"id": two.id})
        with pytest.raises(Cancelled):
            sitting.render(first.video, "", "a test")
    assert not api.details(first.run).unfinished
    version = sitting.render(first.video, "", "a test").version
    assert (version.number, version.operations) == (2, [ops.Lock(id=one.id)])


def test_cancelled_work_stops_at_its_next_event():
    go_on, reached = threading.Event(), []

    def work():
        with stage("Rendering") as advance:
            go_on.wait()
            advance(0.5)
            reached.append("the end")
        return Answer("")

    async def cancel(executor):
        begun = asyncio.Event()

        async def report(*_):
            begun.set()

        task = asyncio.create_task(worked(executor, work, report))
        await begun.wait()
        task.cancel()
        await asyncio.wait([task])
        go_on.set()
        return await worked(executor, lambda: Answer("next"), report)

    with ThreadPoolExecutor(1) as executor:
        assert asyncio.run(cancel(executor)).text == "next"
    assert reached == []
