// Where things are on the timeline, in frames and on the screen.

import { one } from "./dom.js";

let [parsed, stops] = [null, null];

/** The cut's `frames` and `fps`, and the `beats` and `cuts` that the server says a drag may stop on. */
export function grid() {
  const { dataset } = one(".timeline");
  if (dataset.stops !== parsed) [parsed, stops] = [dataset.stops, JSON.parse(dataset.stops)];
  return { ...stops, frames: Number(dataset.frames), fps: Number(dataset.fps) };
}

export function placeOf(item) {
  const first = Number(item.dataset.first);
  return { ...item.dataset, first, end: first + Number(item.dataset.frames), lane: item.parentNode.className };
}

export function frameAt(event) {
  const box = one(".lanes").getBoundingClientRect();
  return ((event.clientX - box.left) / box.width) * grid().frames;
}

export const xOf = (frame) => (frame / grid().frames) * one(".lanes").clientWidth;

/** Scrolls a zoomed timeline if the frame is out of view. */
export function reveal(frame) {
  const [reel, x] = [one(".reel"), xOf(frame)];
  if (x < reel.scrollLeft || x > reel.scrollLeft + reel.clientWidth) reel.scrollLeft = x - reel.clientWidth / 4;
}
