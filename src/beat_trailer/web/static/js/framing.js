// The edits that are made while looking at the film: a slip, and the crop of a vertical version.

import { one } from "./dom.js";
import { watchDrag } from "./drag.js";
import { begin, finish, pointAt } from "./gesture.js";
import { grid, placeOf } from "./lanes.js";
import { request } from "./server.js";
import { closeSource, openSource, screens } from "./source.js";
import { address } from "./version.js";

const CROP_STEP = 0.01;
const frame = one("#crop");
const about = async (id, what) => (await request(address(`clips/${id}/${what}`))).json();

/** A stop's value is how many frames later the clip would start. */
export async function slip(item) {
  const [{ id, name }, { fps }] = [placeOf(item), grid()];
  const { first, end, at, frames } = await about(id, "slip");
  const stops = Array.from({ length: end - frames - first + 1 }, (_, index) => first + index - at).map((by) => ({
    value: by,
    label: by ? `Slip ${name}: ${Math.abs(by / fps).toFixed(2)} s ${by > 0 ? "later" : "earlier"}` : `Slip ${name}`,
    operation: by && { op: "slip", id, by_s: by / fps },
  }));
  finish(false);
  openSource("slip", { first, end, label: `The shot of ${name}` });
  begin({
    stops,
    from: 0,
    show({ value }) {
      [0, frames - 1].forEach((into, index) => (screens[index].currentTime = (at + value + into - first + 0.5) / fps));
    },
    hide: closeSource,
  });
}

/** A stop's value is the crop's centre, as a share of the picture's width or, `down`, of its height. */
export async function crop(item) {
  const { id, name } = placeOf(item);
  const { first, end, centre, share, down } = await about(id, "crop");
  const stops = [];
  for (let steps = Math.ceil((share / 2 - centre) / CROP_STEP - 1e-6); centre + steps * CROP_STEP <= 1 - share / 2 + 1e-6; steps++) {
    const value = Number((centre + steps * CROP_STEP).toFixed(4));
    const label = `Crop ${name} at ${Math.round(100 * value)}% ${down ? "down" : "across"}`;
    stops.push({ value, label, operation: steps && { op: "set_crop", id, centre: value } });
  }
  finish(false);
  openSource("crop", { first, end, label: `Drag the frame of ${name}` });
  Object.assign(frame, { hidden: false, className: down ? "down" : "" });
  frame.style.setProperty("--share", share);
  begin({
    stops,
    from: centre,
    show: ({ value }) => frame.style.setProperty("--centre", value),
    hide: () => ((frame.hidden = true), closeSource()),
  });
}

frame.addEventListener("pointerdown", (down) => {
  down.preventDefault();
  const [box, centre] = [frame.parentNode.getBoundingClientRect(), Number(frame.style.getPropertyValue("--centre"))];
  const moved = (event) => (frame.className ? (event.clientY - down.clientY) / box.height : (event.clientX - down.clientX) / box.width);
  watchDrag(down, () => ({ move: (event) => pointAt(centre + moved(event)), end: finish }));
});
