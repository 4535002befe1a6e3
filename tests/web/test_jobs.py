from itertools import count
from threading import Event

import pytest
from support.studio import wait_until

from beat_trailer.errors import InputError, ModelError
from beat_trailer.progress import stage
from beat_trailer.web.asks import Say
from beat_trailer.web.job import Job
from beat_trailer.web.jobs import Jobs


def job(text):
    return Job(ask=Say(kind="say", run="run", version=1, text=text), run="run", words=text)


def toil(until):
    with stage("Aligner"), stage("Toiling") as advance:
        while not until.wait(0.005):
            advance(0.5)


@pytest.fixture
def open_queue(tmp_path):
    queues = []

    def open_queue(work):
        queues.append(Jobs(tmp_path, work, lambda fields: fields))
        queues[-1].start(lambda: None)
        return queues[-1]

    yield open_queue
    for queue in queues:
        queue.close()


def test_a_running_job_shows_its_stage_and_can_be_cancelled_and_continued(open_queue):
    release = Event()
    jobs, first, second = open_queue(lambda _: toil(release)), job("first"), job("second")
    jobs.add(first)
    jobs.add(second)
    wait_until(lambda: first.progress.stages == (("Aligner", None), ("Toiling", 0.5)))
    assert (first.progress.agent, second.state) == ("Aligner", "waiting")

    jobs.cancel(second)
    jobs.cancel(first)
    wait_until(lambda: not first.active)
    assert (first.state, second.state) == ("stopped", "stopped")

    release.set()
    jobs.carry_on(first)
    wait_until(lambda: first.state == "done")
    assert second.state == "stopped"


def test_unfinished_jobs_outlast_the_server(open_queue, tmp_path):
    jobs = open_queue(lambda each: each.words == "quick" or toil(Event()))
    for text in ("quick", "endless", "behind"):
        jobs.add(job(text))
    wait_until(lambda: any(each.progress.agent for each in jobs.all()))
    jobs.close()
    (tmp_path / "damaged.json").write_text("{")

    kept = open_queue(lambda _: None).all()
    assert [(each.ask.text, each.state) for each in kept] == [
        ("endless", "stopped"),
        ("behind", "stopped"),
    ]


@pytest.mark.parametrize(
    ("error", "state", "message"),
    [
        (InputError("Give another."), "refused", "Give another."),
        (ModelError("Start the server."), "failed", "Start the server."),
        (KeyError("sk-secret"), "failed", "its terminal has the details."),
    ],
)
def test_a_failure_is_a_sentence_and_the_queue_goes_on(open_queue, error, state, message):
    def work(each):
        if each.words == "bad":
            raise error

    jobs, bad, good = open_queue(work), job("bad"), job("good")
    jobs.add(bad)
    jobs.add(good)
    wait_until(lambda: good.state == "done")
    assert bad.state == state
    assert bad.message.endswith(message)
    assert "sk-secret" not in bad.message


def test_a_chore_gives_way_to_a_job_and_is_then_begun_again(open_queue):
    release, attempts, log = Event(), count(1), []

    def chore():
        log.append(f"chore {next(attempts)}")
        toil(release)

    jobs = open_queue(lambda each: log.append(each.words))
    jobs.when_idle("chore", chore)
    wait_until(lambda: log)
    jobs.add(job("job"))
    wait_until(lambda: len(log) == 3)
    assert log == ["chore 1", "job", "chore 2"]
