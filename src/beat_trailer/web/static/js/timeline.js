// The playhead, zoom, and what a pointer does on the timeline.

import { choose, chosen, stepItem } from "./choice.js";
import { onClick, one } from "./dom.js";
import { watchDrag } from "./drag.js";
import { move, trim } from "./edits.js";
import { crop, slip } from "./framing.js";
import { finish, pointAt, underway } from "./gesture.js";
import { frameAt, grid, reveal, xOf } from "./lanes.js";
import { onTime, seek, video } from "./player.js";
import { closeSource } from "./source.js";
import { showTab } from "./tabs.js";

const MOST_ZOOM = 8;
const GESTURES = { move, slip, crop, start: (item) => trim(item, "start"), end: (item) => trim(item, "end") };
const [area, reel, lanes] = ["#timeline", ".reel", ".lanes"].map((selector) => one(selector));
const timeAt = (event) => frameAt(event) / grid().fps;
let zoom = 1;

export function drawPlayhead() {
  const frame = video.currentTime * grid().fps;
  const x = Math.min(xOf(frame), lanes.clientWidth - 6);
  area.style.setProperty("--x", `${Math.round(x * devicePixelRatio) / devicePixelRatio}px`);
  return frame;
}

function zoomBy(factor) {
  zoom = Math.min(Math.max(zoom * factor, 1), MOST_ZOOM);
  area.style.setProperty("--zoom", zoom);
  reel.scrollLeft = xOf(video.currentTime * grid().fps) - reel.clientWidth / 2;
}

/** With Alt, the film slides under the clip as the pointer goes. */
function dragItem(item, down) {
  const [edge, grabbed] = [down.target.dataset.edge, frameAt(down)];
  if (down.altKey && item.matches(".picture a:not(.locked, .pending)")) {
    const ready = slip(item);
    const settled = ready.catch(() => {});
    return { move: (event) => settled.then(() => pointAt(grabbed - frameAt(event))), end: (dropped) => ready.then(() => finish(dropped)) };
  }
  if (!edge && !item.dataset.moves) return { move: (event) => seek(timeAt(event)) };
  const held = (edge ? trim(item, edge) : move(item)) ?? grabbed;
  return { move: (event) => pointAt(held + frameAt(event) - grabbed), end: finish };
}

lanes.addEventListener("pointerdown", (down) => {
  if (down.button) return;
  // The slider keeps the focus, so that Enter still applies.
  if (underway()?.onTimeline) {
    down.preventDefault();
    pointAt(frameAt(down));
    return watchDrag(down, () => ({ move: (event) => pointAt(frameAt(event)) }));
  }
  finish(false);
  closeSource();
  const item = down.target.closest("[data-id]");
  item ? choose(item, timeAt(down)) : seek(timeAt(down));
  watchDrag(down, () => (item ? dragItem(item, down) : { move: (event) => seek(timeAt(event)) }));
});
onClick("a[data-at]", (link, event) => {
  event.preventDefault();
  if (underway()) return;
  if (!link.dataset.id) return seek(Number(link.dataset.at));
  // A pointer on the timeline has already moved the playhead to the very place.
  if (!event.detail) choose(link);
  showTab("clip");
});
onClick("[data-gesture]", async (button) => {
  document.body.classList.add("waiting");
  try {
    await GESTURES[button.dataset.gesture](chosen());
  } finally {
    document.body.classList.remove("waiting");
  }
});

onTime(() => reveal(drawPlayhead()));
new ResizeObserver(drawPlayhead).observe(lanes);
one("#zoom-in").addEventListener("click", () => zoomBy(Math.SQRT2));
one("#zoom-out").addEventListener("click", () => zoomBy(Math.SQRT1_2));
one("#previous-clip").addEventListener("click", () => stepItem(-1, "picture"));
one("#next-clip").addEventListener("click", () => stepItem(1, "picture"));
