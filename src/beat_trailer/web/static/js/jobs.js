// Sending jobs to the queue, and showing them as they run.

import { morph, onClick, one } from "./dom.js";
import { fetchPage, request, warn, withJson } from "./server.js";

const IDLE_MS = 2000;

/** `context()` is added to every ask. `seen(list)` is awaited before each new list is shown. */
export function followJobs(address, { context = () => ({}), seen, shown = () => {} }) {
  const list = one("#jobs");
  const asked = new Set();
  let wake = () => {};
  let stale = false;
  let sending = Promise.resolve();

  function refresh() {
    stale = true;
    wake();
  }

  async function follow() {
    for (let [failed, busy] = [false, false]; ; ) {
      // While there is work, the server holds its answer for a moment, or until it has news.
      const url = new URL(address, location);
      if (busy && !stale) url.searchParams.set("after", list.dataset.news);
      stale = false;
      try {
        const fresh = one("#jobs", await fetchPage(url));
        await seen(fresh);
        morph(list, fresh);
        shown(list, asked);
        if (failed) warn("");
        failed = false;
      } catch (error) {
        failed = true;
        warn(error.message);
      }
      busy = Number(list.dataset.busy) && !failed;
      if (stale || busy) continue;
      await new Promise((resolve) => {
        wake = resolve;
        setTimeout(resolve, IDLE_MS);
      });
    }
  }

  /** Resolves to the job's id. Asks reach the queue in the order in which they were made. */
  function ask(fields) {
    const whole = { ...context(fields.kind), ...fields };
    if (whole.branch && list.dataset.newest) whole.newest = Number(list.dataset.newest);
    const sent = sending.then(() => send(whole));
    sending = sent.catch(() => {});
    return sent;
  }

  async function send(fields) {
    const { id } = await (await request("/jobs", withJson("POST", fields))).json();
    asked.add(id);
    warn("");
    refresh();
    return id;
  }

  onClick("[data-ask]", (button, event) => event.detail < 2 && ask(JSON.parse(button.dataset.ask)));
  onClick("[data-steer]", async (button, event) => {
    if (event.detail > 1) return;
    await request(`/jobs/${button.dataset.steer}`, { method: "POST" });
    if (button.dataset.steer.endsWith("/continue")) asked.add(button.dataset.steer.split("/")[0]);
    refresh();
  });
  follow();
  return ask;
}
