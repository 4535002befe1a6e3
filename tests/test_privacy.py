"""Nothing leaves the machine. Watched commands run in a network namespace with no way out."""

import os
import re
import shutil
import subprocess
import sys
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import imageio_ffmpeg
import numpy as np
import pytest
from huggingface_hub.constants import HF_HUB_CACHE
from support.films import scenery, write_film
from support.speech import speak

from beat_trailer.messages.base import SAMPLE_RATE
from beat_trailer.settings import BUILT_IN_REPO
from beat_trailer.tools.analysis.dialogue.listen import MODEL as SPEECH
from beat_trailer.tools.models.hub import model_folder
from beat_trailer.tools.models.siglip import MODEL as PICTURES

SEALED = ["unshare", "--map-root-user", "--net"]
STRACE = ["strace", "-f", "--seccomp-bpf", "-qq", "-e", "trace=connect,sendto,sendmsg,sendmmsg"]


@pytest.fixture
def watch(tmp_path):
    """Runs a command under a new home, with none of this process's switches.

    Gives its output, each system call that named an internet address, and the files in the home
    that are not BEAT's own.
    """
    tools = shutil.which("unshare") and shutil.which("strace")
    if not tools or subprocess.run([*SEALED, *STRACE, "true"], check=False).returncode:
        pytest.skip("needs strace and a network namespace")

    def watch(*command):
        home, log = tmp_path / "home", tmp_path / "calls"
        home.mkdir(exist_ok=True)
        kept = ("PATH", "PYTHONPATH", "LD_LIBRARY_PATH", "OMP_WAIT_POLICY", "OMP_NUM_THREADS")
        environment = {name: os.environ[name] for name in kept if name in os.environ}
        done = subprocess.run(
            [*SEALED, *STRACE, "-o", log, *command],
            cwd=tmp_path,
            env=environment | {"HOME": str(home), "HF_HUB_CACHE": HF_HUB_CACHE},
            capture_output=True,
            text=True,
            check=False,
        )
        calls = re.findall(r".*sa_family=AF_INET.*", log.read_text())
        files = [path.relative_to(home) for path in home.rglob("*") if path.is_file()]
        return done, calls, [str(path) for path in files if "beat-trailer" not in path.parts]

    return watch


def test_the_watch_sees_a_native_connection_and_a_device_id(watch):
    _, calls, _ = watch(imageio_ffmpeg.get_ffmpeg_exe(), "-i", "tcp://127.0.0.1:9")
    assert "127.0.0.1" in calls[0]
    _, _, files = watch(sys.executable, "-c", "import onnxruntime")
    assert any("deviceid" in name for name in files)


def test_a_default_run_opens_no_connection_and_leaves_no_device_id(watch, sample_track, tmp_path):
    for model in (PICTURES, SPEECH):
        model_folder(model)
    sound = np.zeros(48 * SAMPLE_RATE, np.float32)
    line = speak("We have to leave this place before the morning comes.")
    sound[5 * SAMPLE_RATE :][: len(line)] = line
    pictures = np.concatenate([scenery(seed, 48) for seed in range(12)])
    write_film(tmp_path / "film.mp4", pictures, rate=12, sound=sound)

    beat = (sys.executable, "-m", "beat_trailer")
    done, calls, files = watch(*beat, "make", "film.mp4", sample_track, "--length", "25")
    assert done.returncode == 0, done.stderr
    assert (calls, files) == ([], [])
    trace = "".join(path.read_text() for path in tmp_path.glob("home/**/1/*.json*"))
    assert SPEECH in trace and BUILT_IN_REPO not in trace


ASKING = """
import sys
from langchain_core.language_models import FakeListChatModel
from beat_trailer.agents.doctor import Sum
from beat_trailer.agents.model.client import Models
from beat_trailer.settings import Settings
chat = FakeListChatModel(responses=['{"sum": 5}'])
if sys.argv[1] == "beat":
    Models(Settings(), None, chat).ask("parser", "check_schema", Sum)
else:
    chat.invoke("Hello")
"""


@pytest.mark.parametrize(("asker", "traced"), [("beat", False), ("another program", True)])
def test_a_question_outside_the_graph_is_not_traced_to_langsmith(asker, traced):
    posts = []

    class Listener(BaseHTTPRequestHandler):
        def do_POST(self):
            posts.append(self.path)
            self.send_error(401)

        def do_GET(self):
            self.send_error(404)

    with ThreadingHTTPServer(("127.0.0.1", 0), Listener) as server:
        threading.Thread(target=server.serve_forever, args=[0.01], daemon=True).start()
        url = f"http://127.0.0.1:{server.server_port}"
        tracing = {"LANGSMITH_TRACING": "true", "LANGSMITH_ENDPOINT": url}
        command = [sys.executable, "-c", ASKING, asker]
        subprocess.run(command, env=os.environ | tracing, check=True, capture_output=True)
        server.shutdown()
    assert bool(posts) == traced
