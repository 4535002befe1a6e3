// Another version beside the one shown, playing in step with it.

import { morph, onClick, one } from "./dom.js";
import { onTime, video } from "./player.js";
import { fetchPage } from "./server.js";
import { address, shown } from "./version.js";

const DRIFT_S = 0.12;
const [other, panel, comparison] = ["#other video", "#differences", "#comparison"].map((selector) => one(selector));
let against = null;

function keepInStep() {
  if (!against) return;
  const wanted = Math.min(video.currentTime, other.duration || Infinity);
  const playing = !video.paused && wanted === video.currentTime;
  if (Math.abs(other.currentTime - wanted) > (playing ? DRIFT_S : 1e-3) && !(playing && other.seeking)) other.currentTime = wanted;
  if (playing === other.paused) playing ? other.play().catch(() => {}) : other.pause();
}

function hearOther(heard) {
  [video.volume, other.muted] = [heard ? 0 : 1, !heard || video.muted];
  one("#hear-other")?.setAttribute("aria-pressed", heard);
}

/** With no version, it stops comparing. */
async function compare(version) {
  against = version;
  const page = version && (await fetchPage(address(`against/${version}`)));
  if (version !== against) return;
  panel.hidden = other.parentNode.hidden = !version;
  one("#compare").ariaPressed = Boolean(version);
  if (page) {
    morph(comparison, page.getElementById("comparison"));
    one("#against").value = version;
    if (other.getAttribute("src") !== comparison.dataset.video) other.src = comparison.dataset.video;
    video.removeAttribute("poster");
  } else other.pause();
  hearOther(false);
  keepInStep();
}

const usual = () => shown.parent || shown.earlier || shown.later;

/** Call it when another version is drawn. */
export const compareAgain = () => against && compare(against === shown.version ? usual() : against);

onClick("#compare", () => compare(against ? null : usual()));
onClick("#hear-other", () => hearOther(video.volume > 0));
panel.addEventListener("change", ({ target }) => compare(target.value));
video.addEventListener("volumechange", () => hearOther(video.volume === 0));
onTime(keepInStep);
