// The panes about the film itself: its lines, its characters and the outline. Each is fetched when it is seen.

import { all, morph, onClick, one } from "./dom.js";
import { carry, placeLine } from "./edits.js";
import { fetchPage, request, withJson } from "./server.js";
import { onTab, showTab } from "./tabs.js";
import { address, edit } from "./version.js";

const PAGES = { lines: "lines", story: "story", shots: "story" };
const drawn = {};
let open = null;

async function draw(name) {
  // Whatever was opened or ticked in another version's pane would be lost when this one arrives.
  if (drawn[name] !== address(name)) one(`#${name}`).ariaBusy = true;
  const wanted = (drawn[name] = address(name));
  try {
    const page = await fetchPage(wanted);
    if (drawn[name] !== wanted) return;
    for (const model of [...page.body.children]) {
      const part = one(`#${model.id}`);
      const { value } = part;
      morph(part, model);
      if (value !== undefined) part.value = value;
    }
    for (const form of all(`#${name} form:not(:focus-within)`)) form.reset();
  } catch (error) {
    drawn[name] = one(`#${name}`).ariaBusy = null;
    one(`#${name}`).replaceChildren(error.message);
  }
}

/** Call it when another version is drawn. */
export function drawOpenPane() {
  if (PAGES[open] && drawn[PAGES[open]] !== address(PAGES[open])) draw(PAGES[open]);
}

const place = ({ dataset }) => placeLine(Number(dataset.filmS), Number(dataset.frames));

onClick("#lines .place", (button) => place(button.closest("li")));
one("#lines").addEventListener("pointerdown", (down) => {
  const line = down.target.closest("li");
  if (line && !down.target.closest("button")) carry(down, one("q", line), () => place(line));
});

one("#story").addEventListener("change", async ({ target }) => {
  const { character } = target.form.dataset;
  if (!character) return;
  await request(address("names"), withJson("PUT", { [character]: target.value })).catch((error) => {
    target.form.reset();
    throw error;
  });
  draw("story");
});
// Scenes are sent only if they were changed, since a part may draw on just a passage of one.
one("#story").addEventListener("submit", (event) => {
  event.preventDefault();
  const form = event.target;
  if (!form.dataset.outline) return;
  const changed = (name) => all(`[name=${name}]`, form).some((box) => box.checked !== box.defaultChecked);
  const ticked = (name) => new FormData(form).getAll(name).map(Number);
  const characters = changed("film_s") || changed("characters") ? ticked("characters") : null;
  edit({ op: "set_part", part: form.dataset.outline, film_s: changed("film_s") ? ticked("film_s") : null, characters });
  form.closest("details").open = false;
  one("summary", form.parentNode).focus();
});
onClick("[data-shots-of]", (link, event) => {
  event.preventDefault();
  [one("#scene").value, one("#character").value] = ["", link.dataset.shotsOf];
  one("#character").dispatchEvent(new Event("change", { bubbles: true }));
  showTab("shots");
});
onTab((name) => {
  open = name;
  drawOpenPane();
});
