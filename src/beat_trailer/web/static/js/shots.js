// The shot browser: every shot of the film, or those of a scene, a character or what was typed.

import { all, element, one } from "./dom.js";
import { carry, placeShot } from "./edits.js";
import { createGrid } from "./grid.js";
import { request } from "./server.js";
import { preview } from "./source.js";
import { address, edit, shown } from "./version.js";

const [TYPING_MS, AGAIN_MS, LEAD_S] = [300, 3000, 10];
const [field, scene, character, status, footer] = ["#subject", "#scene", "#character", "#search p", "#chosen-shot"].map((selector) => one(selector));
let [timer, underway, chosen, found] = [null, null, null, null];

const clock = (seconds) => `${Math.floor(seconds / 60)}:${String(Math.floor(seconds % 60)).padStart(2, "0")}`;
const counted = (count) => `${count.toLocaleString("en")} shot${count === 1 ? "" : "s"}`;
const frameOf = (seconds) => Math.round(seconds * shown.fps);

const ACTIONS = {
  preview: ({ shot, start_s, at_s, end_s }) =>
    preview({ first: frameOf(Math.max(start_s, at_s - LEAD_S)), end: frameOf(end_s), label: `Film shot ${shot}` }),
  insert: (shot) => placeShot(shot.at_s, "insert"),
  replace: (shot) => placeShot(shot.at_s, "replace"),
  pin: (shot) => edit(shot.pin),
  ban: (shot) => edit({ op: "ban_shot", film_s: shot.at_s }),
};

function summary(shots) {
  if (!found.text) return `${counted(shots.length)}. Drag one onto the timeline.`;
  const sure = shots.filter((shot) => shot.sure).length;
  const perhaps = shots.length > sure ? `; ${shots.length - sure} ${sure ? "more " : ""}may` : "";
  const said = `${sure ? counted(sure) : "No shot"} clearly ${sure > 1 ? "show" : "shows"} it${perhaps}.`;
  return found.whole_story ? said : `${said} Still looking through the spoiler zone.`;
}

const show = createGrid(one("#shots"), {
  draw(shot) {
    const still = Object.assign(element("img", "still"), { alt: "", draggable: false });
    still.dataset.src = `/runs/${shown.run}/stills/${shot.frame}`;
    const [kind, tag] =
      (shot.spoiler && ["spoiler", "Spoiler"]) ||
      (shot.used && ["used", "In the cut"]) ||
      (shot.excluded && ["excluded", "Excluded"]) || ["", ""];
    const aside = shot.sure ? `${(shot.end_s - shot.start_s).toFixed(1)} s` : "Perhaps";
    const caption = element("p", "", clock(shot.at_s), element("span", "quiet", aside));
    return element("div", `shot ${kind}`, still, tag && element("span", "tag", tag), caption);
  },
  chosen(shot) {
    chosen = shot;
    footer.hidden = !shot;
    if (!shot) return;
    const reason = shot.spoiler ? "the spoiler zone" : shot.excluded;
    const about = reason ? `Excluded: ${reason}` : `${clock(shot.start_s)} to ${clock(shot.end_s)}`;
    one("p", footer).replaceChildren(`Film shot ${shot.shot}`, element("span", "quiet", about));
    for (const button of all("[value=insert], [value=replace], [value=pin]", footer)) button.disabled = shot.spoiler;
    one("[value=ban]", footer).disabled = Boolean(reason) && !shot.used;
  },
  grabbed(down, cell) {
    const { at_s, spoiler } = chosen;
    if (!spoiler) carry(down, one("img", cell), () => placeShot(at_s, "insert", "replace"));
  },
});

function filter(again = false) {
  if (!found) return;
  const among = [scene, character].filter((list) => list.value).map((list) => new Set(JSON.parse(list.selectedOptions[0].dataset.shots)));
  const shots = found.shots.filter(({ shot }) => among.every((each) => each.has(shot)));
  status.textContent = summary(shots);
  show(shots, again && ((a, b) => a.shot === b.shot));
}

async function search(again = false) {
  clearTimeout(timer);
  underway?.abort();
  underway = new AbortController();
  const text = field.value.trim();
  if (text && !again) status.textContent = "Searching…";
  try {
    const response = await request(address(`shots?${new URLSearchParams({ text })}`), { signal: underway.signal });
    found = { ...(await response.json()), text };
    filter(again);
    if (!found.whole_story) timer = setTimeout(search, AGAIN_MS, true);
  } catch (error) {
    if (error.name !== "AbortError") status.textContent = error.message;
  }
}

/** Call it when another version is drawn. */
export const searchAgain = () => (one("#missing").hidden ? search(true) : (status.textContent = one("#missing").textContent));

field.addEventListener("input", () => {
  clearTimeout(timer);
  timer = setTimeout(search, TYPING_MS);
});
field.form.addEventListener("change", ({ target }) => target === field || filter());
field.form.addEventListener("submit", (event) => {
  event.preventDefault();
  search();
});
for (const button of all("button", footer)) button.addEventListener("click", () => ACTIONS[button.value](chosen));
one("#shots").addEventListener("dblclick", () => chosen && ACTIONS.preview(chosen));
