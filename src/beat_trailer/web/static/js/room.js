// The cutting room: which version is shown, and the wiring of its parts.

import { editCards } from "./cards.js";
import { enableChat, followChat, showNewAnswer } from "./chat.js";
import { all, onClick, one, redrawParts } from "./dom.js";
import { followJobs } from "./jobs.js";
import "./keys.js";
import { load, video } from "./player.js";
import { fetchPage } from "./server.js";
import { browseShots } from "./shots.js";
import { chooseAt } from "./timeline.js";

const shown = one("#heading").dataset;
const place = () => ({ run: shown.run, version: Number(shown.version) });
let wanted;

/** With no version, the present one. */
async function showVersion(version) {
  const address = (wanted = `/runs/${shown.run}${version ? `?version=${version}` : ""}`);
  const page = await fetchPage(address);
  if (address !== wanted) return;
  redrawParts(page);
  document.title = page.title;
  history.replaceState(null, "", "past" in shown ? address : location.pathname);
  settle();
}

function settle() {
  load(shown.video, shown.poster, one(".timeline").dataset);
  chooseAt(video.currentTime);
  settleCards();
  settleShots();
  showNewAnswer();
}

const ask = followJobs(`/jobs?run=${shown.run}`, {
  context(kind) {
    followChat();
    if (kind === "resume") return {};
    return kind === "export" ? place() : { ...place(), branch: "past" in shown };
  },
  seen({ dataset: { stamp, present } }) {
    // A question about an earlier version is answered with that version still shown.
    const stays = "past" in shown && present === shown.present;
    return stamp !== shown.stamp && showVersion(stays && shown.version);
  },
  shown(list, asked) {
    for (const link of all("[data-file-of]", list)) {
      if (asked.delete(link.dataset.fileOf)) link.click();
    }
  },
});
const settleCards = editCards(ask);
const settleShots = browseShots(place, ask);
enableChat(ask);
onClick("#earlier", () => showVersion(shown.earlier));
onClick("#later", () => showVersion(shown.later));
onClick("a[data-version]", (link, event) => {
  event.preventDefault();
  showVersion(link.dataset.version);
});
settle();
