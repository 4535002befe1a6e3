"""The cutting room in a browser, as a user handles it, with the stored run beside it."""

from contextlib import contextmanager

from playwright.sync_api import expect

from beat_trailer import api
from support.studio import wait_until


class Room:
    def __init__(self, page, address, studio, run):
        self.page, self.studio, self.run = page, studio, run
        page.goto(address.replace("/?", f"/runs/{run}?"))
        # The page is drawn before its scripts arrive, and they set the video's source last.
        expect(page.locator("#trailer[src]")).to_be_attached()

    @property
    def cut(self):
        return api.present(self.run, settings=self.studio.settings).cut

    def item(self, item):
        return self.page.locator(f".lanes [data-id={item.id}]")

    def button(self, name):
        return self.page.get_by_role("button", name=name, exact=True)

    def press(self, *keys):
        for key in keys:
            self.page.keyboard.press(key)

    def x_of(self, frame):
        box = self.page.locator(".lanes").bounding_box()
        return box["x"] + box["width"] * frame / self.cut.frames

    def drag(self, handle, *, to_frame=None, by_frames=None, before_the_drop=None):
        """From the middle of `handle` to a frame of the timeline, or along it."""
        box, lanes = handle.bounding_box(), self.page.locator(".picture").bounding_box()
        x, y = box["x"] + box["width"] / 2, box["y"] + box["height"] / 2
        self.page.mouse.move(x, y)
        self.page.mouse.down()
        if to_frame is None:
            self.page.mouse.move(x + self.x_of(by_frames) - self.x_of(0), y, steps=3)
        else:
            self.page.mouse.move(self.x_of(to_frame), lanes["y"] + 10, steps=3)
        if before_the_drop:
            before_the_drop()
        self.page.mouse.up()

    def sent(self, act, *arguments, **options):
        """The job that the act puts in the queue."""
        with self.page.expect_response(lambda each: each.request.method == "POST") as answer:
            act(*arguments, **options)
        assert answer.value.ok, answer.value.text()
        return self.studio.jobs.get(answer.value.json()["id"])

    def done(self, act, *arguments, **options):
        """The stored cut once the act's job is done, and the page shows it."""
        job = self.sent(act, *arguments, **options)
        self.settle()
        assert job.state == "done", job.message
        return self.cut

    def settle(self):
        wait_until(lambda: not any(job.active for job in self.studio.jobs.all()))
        heading, present = self.page.locator("#heading"), self.studio.summary(self.run).present
        expect(heading).to_have_attribute("data-version", str(present))
        expect(self.page.locator("#ahead")).to_have_attribute("data-stamp", "")
        expect(self.page.locator(".job:is(.running, .waiting)")).to_have_count(0)

    @contextmanager
    def queue_held(self):
        """No job gets anywhere inside this block."""
        jobs, held = self.studio.jobs, [True]
        work = jobs.work
        jobs.work = lambda job: (wait_until(lambda: not held), work(job))
        try:
            yield
        finally:
            held.clear()
            jobs.work = work
