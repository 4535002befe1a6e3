// The start page: the form for a new trailer, and the way into a trailer once it is made.

import { all, one, redrawParts } from "./dom.js";
import { followJobs } from "./jobs.js";
import { keepField } from "./memory.js";
import { fetchPage } from "./server.js";
import { enableUpload } from "./upload.js";

const form = one("#new-trailer");
let stamp = null;
let composing = false;

const ask = followJobs("/jobs", {
  async seen(list) {
    if (stamp !== null && stamp !== list.dataset.stamp) redrawParts(await fetchPage("/"));
    stamp = list.dataset.stamp;
  },
  shown(list, asked) {
    for (const job of all(".job.running", list)) asked.add(job.id.replace("job-", ""));
    const made = all("[data-made-by]", list).find((link) => asked.delete(link.dataset.madeBy));
    if (made && !composing && !one(".job:is(.running, .waiting)", list)) made.click();
  },
});

all("[name]", form).forEach(keepField);
all(".source").forEach(enableUpload);
form.addEventListener("input", () => (composing = true));
form.addEventListener("submit", async (event) => {
  event.preventDefault();
  const fields = Object.fromEntries(new FormData(form));
  const button = one(".primary", form);
  button.disabled = true;
  composing = false;
  await ask({
    kind: "make",
    film: fields.film,
    music: fields.music,
    subtitles: fields.subtitles || null,
    title: fields.title.trim() || null,
    length_s: fields.length ? Number(fields.length) : null,
    instruction: fields.instruction,
    draft: "draft" in fields,
  }).finally(() => setTimeout(() => (button.disabled = false), 600));
});
