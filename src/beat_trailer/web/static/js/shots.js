// The shot browser: every shot of the film, or those that show what was typed.

import { element, one } from "./dom.js";
import { createGrid } from "./grid.js";
import { request } from "./server.js";

const [TYPING_MS, AGAIN_MS] = [300, 3000];
const [field, status, footer] = ["#subject", "#search p", "#chosen-shot"].map((selector) => one(selector));

const clock = (seconds) => `${Math.floor(seconds / 60)}:${String(Math.floor(seconds % 60)).padStart(2, "0")}`;
const counted = (count) => `${count.toLocaleString("en")} shot${count === 1 ? "" : "s"}`;

function summary(text, { shots, whole_story: whole }) {
  if (!text) return counted(shots.length);
  const sure = shots.filter((shot) => shot.sure).length;
  const perhaps = shots.length > sure ? `; ${shots.length - sure} ${sure ? "more " : ""}may` : "";
  const found = `${sure ? counted(sure) : "No shot"} clearly ${sure > 1 ? "show" : "shows"} it${perhaps}.`;
  return whole ? found : `${found} Still looking through the spoiler zone.`;
}

/** `place()` gives the run and the version. The result searches again, for a new version. */
export function browseShots(place, ask) {
  let [timer, underway, chosen] = [null, null, null];

  const show = createGrid(one("#shots"), {
    draw(shot) {
      const still = Object.assign(element("img", "still"), { alt: "" });
      still.dataset.src = `/runs/${place().run}/stills/${shot.frame}`;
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
      one("[value=pin]", footer).disabled = shot.spoiler;
      one("[value=ban]", footer).disabled = Boolean(reason) && !shot.used;
    },
  });

  async function search(again = false) {
    clearTimeout(timer);
    underway?.abort();
    underway = new AbortController();
    const [text, { run, version }] = [field.value.trim(), place()];
    if (text && !again) status.textContent = "Searching…";
    try {
      const address = `/runs/${run}/${version}/shots?${new URLSearchParams({ text })}`;
      const found = await (await request(address, { signal: underway.signal })).json();
      status.textContent = summary(text, found);
      show(found.shots, again && ((a, b) => a.shot === b.shot));
      if (!found.whole_story) timer = setTimeout(search, AGAIN_MS, true);
    } catch (error) {
      if (error.name !== "AbortError") status.textContent = error.message;
    }
  }

  field.addEventListener("input", () => {
    clearTimeout(timer);
    timer = setTimeout(search, TYPING_MS);
  });
  field.form.addEventListener("submit", (event) => {
    event.preventDefault();
    search();
  });
  const send = (operation) => ask({ kind: "edit", operations: [{ ...operation, film_s: chosen.at_s }] });
  one("[value=pin]", footer).addEventListener("click", () => send({ op: "insert", lock: true }));
  one("[value=ban]", footer).addEventListener("click", () => send({ op: "ban_shot" }));
  return () => (one("#missing").hidden ? search(true) : (status.textContent = one("#missing").textContent));
}
