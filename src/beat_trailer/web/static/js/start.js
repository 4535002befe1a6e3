// The start page: the form for a new trailer, and the way into a trailer once it is made.

import { all, one, redrawParts } from "./dom.js";
import { followJobs } from "./jobs.js";
import { enableManaging } from "./manage.js";
import { keepField } from "./memory.js";
import { fetchPage } from "./server.js";
import { enableUpload } from "./upload.js";

const OPTIONAL = ["subtitles", "dialogue_stem", "logo", "font", "title", "slate", "music_range"];
const TYPING_MS = 200;
const [form, finder, extras] = ["#new-trailer", "#find input", "#extras"].map((selector) => one(selector));
let [stamp, composing, redraws, typing] = [null, false, 0, null];

async function redraw() {
  const mine = ++redraws;
  const address = finder.value.trim() ? `/?${new URLSearchParams({ find: finder.value })}` : "/";
  const page = await fetchPage(address);
  if (mine === redraws) {
    redrawParts(page);
    history.replaceState(null, "", address);
  }
  return page;
}

/** Only for when the uploads change: a film must stay chosen while its disk is away. */
async function redrawWithChoices() {
  const page = await redraw();
  for (const select of all("select", form)) {
    const chosen = select.value;
    select.replaceChildren(...page.getElementById(select.id).childNodes);
    select.value = chosen;
    if (select.selectedIndex === -1) select.selectedIndex = 0;
  }
}

const ask = followJobs("/jobs", {
  async seen(list) {
    if (stamp !== null && stamp !== list.dataset.stamp) await redraw();
    stamp = list.dataset.stamp;
  },
  shown(list, asked) {
    for (const job of all(".job.running", list)) asked.add(job.id.replace("job-", ""));
    const made = all("[data-made-by]", list).find((link) => asked.delete(link.dataset.madeBy));
    if (made && !composing && !one(".job:is(.running, .waiting), dialog[open]")) made.click();
  },
});

all("[name]", form).forEach(keepField);
// Nothing that will be sent is left folded away.
extras.open = all("[name]", extras).some((field) => field.value);
form.addEventListener("invalid", (event) => (extras.open ||= extras.contains(event.target)), true);
for (const source of all(".source")) enableUpload(source, redrawWithChoices);
enableManaging(redrawWithChoices);
finder.form.addEventListener("submit", (event) => event.preventDefault());
finder.addEventListener("input", () => {
  clearTimeout(typing);
  typing = setTimeout(redraw, TYPING_MS);
});
form.addEventListener("input", () => (composing = true));
form.addEventListener("submit", async (event) => {
  event.preventDefault();
  const fields = Object.fromEntries(new FormData(form));
  composing = false;
  await ask({
    kind: "make",
    film: fields.film,
    music: fields.music,
    ...Object.fromEntries(OPTIONAL.map((name) => [name, fields[name].trim() || null])),
    length_s: fields.length ? Number(fields.length) : null,
    instruction: fields.instruction,
    draft: "draft" in fields,
  });
  one("#jobs").previousElementSibling.scrollIntoView({ block: "center" });
});
