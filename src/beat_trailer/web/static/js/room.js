// The cutting room: which version is shown, and the wiring of its parts.

import { editCards } from "./cards.js";
import { enableChat, followChat, showNewAnswer } from "./chat.js";
import { markChoice } from "./choice.js";
import { compareAgain } from "./compare.js";
import { enableExports } from "./deliver.js";
import { all, onClick, one, redrawParts } from "./dom.js";
import { drawOpenPane } from "./film.js";
import { redrawGesture } from "./gesture.js";
import { followJobs } from "./jobs.js";
import "./keys.js";
import { loadPicture, seeRender } from "./picture.js";
import { fetchPage } from "./server.js";
import { searchAgain } from "./shots.js";
import { drawPlayhead } from "./timeline.js";
import { address, shown } from "./version.js";

const ahead = one("#ahead").dataset;
const place = () => ({ run: shown.run, version: Number(shown.version) });
let wanted;

/** With no version, the present one. */
async function showVersion(version) {
  const target = (wanted = `/runs/${shown.run}${version ? `?version=${version}` : ""}`);
  const page = await fetchPage(target);
  if (target !== wanted) return;
  redrawParts(page);
  document.title = page.title;
  history.replaceState(null, "", "past" in shown ? target : location.pathname);
  settle();
}

/** Draws the cut as the queued edits will leave it. */
async function showAhead() {
  const asked = address(`ahead?${new URLSearchParams({ known: ahead.stamp, present: shown.present })}`);
  const [version, page] = [shown.version, await fetchPage(asked)];
  if (version !== shown.version || !one("#ahead", page)) return;
  redrawParts(page);
  settleCut();
}

function settleCut() {
  markChoice();
  drawPlayhead();
  redrawGesture();
  settleCards();
}

function settle() {
  loadPicture();
  settleCut();
  searchAgain();
  drawOpenPane();
  compareAgain();
  showNewAnswer();
}

const ask = followJobs(`/jobs?run=${shown.run}`, {
  context(kind) {
    followChat();
    if (kind === "resume") return {};
    return kind === "export" ? place() : { ...place(), branch: "past" in shown };
  },
  async seen(list) {
    const { stamp, present, busy } = list.dataset;
    // A question about an earlier version is answered with that version still shown.
    const stays = "past" in shown && present === shown.present;
    const behind = stamp !== shown.stamp;
    if (behind) await showVersion(stays && shown.version);
    await seeRender(one("[data-render]", list)?.dataset);
    if (!behind && (Number(busy) || ahead.stamp)) await showAhead();
  },
  shown(list, asked) {
    for (const link of all("[data-file-of]", list)) {
      if (asked.delete(link.dataset.fileOf)) link.click();
    }
  },
});
const settleCards = editCards(ask);
enableChat(ask);
enableExports(ask);
addEventListener("edit", ({ detail }) => ask({ kind: "edit", operations: detail }));
onClick("#earlier", () => showVersion(shown.earlier));
onClick("#later", () => showVersion(shown.later));
onClick("a[data-version]", (link, event) => {
  event.preventDefault();
  showVersion(link.dataset.version);
});
settle();
