// One edit in the making: a choice among stops, by a drag or by the slider under the player.

import { one } from "./dom.js";
import { video } from "./player.js";
import { edit } from "./version.js";

const [bar, slider, label] = ["#gesture", "#amount", "#gesture label"].map((selector) => one(selector));
let [present, focused] = [null, null];

export const underway = () => present;

/** Call it when the timeline is drawn again. */
export function redrawGesture() {
  if (!present) return;
  const stop = present.stops[slider.value];
  label.textContent = slider.ariaValueText = stop.label;
  present.show(stop);
}

/** Each stop has a `value` to be pointed at, a `label`, and its `operation` unless it changes nothing.
 * `show(stop)` draws one and `hide()` clears it. It starts on the stop nearest to `from`. */
export function begin(gesture) {
  finish(false);
  video.pause();
  [present, focused] = [gesture, document.activeElement];
  [bar.hidden, slider.max] = [false, gesture.stops.length - 1];
  slider.focus({ preventScroll: true });
  pointAt(gesture.from);
}

export function pointAt(value) {
  if (!present) return;
  const distances = present.stops.map((stop) => Math.abs(stop.value - value));
  slider.value = distances.indexOf(Math.min(...distances));
  redrawGesture();
}

export function finish(apply) {
  if (!present) return;
  const [gesture, { operation }] = [present, present.stops[slider.value]];
  [present, bar.hidden] = [null, true];
  gesture.hide();
  slider.blur();
  focused?.focus({ preventScroll: true });
  if (apply && operation) edit(operation);
}

slider.addEventListener("input", redrawGesture);
for (const name of ["submit", "reset"]) {
  bar.addEventListener(name, (event) => {
    event.preventDefault();
    finish(name === "submit");
  });
}
