// The chosen item: the one that is marked, that the inspector shows and that the keys act on.

import { all, markCurrent, one } from "./dom.js";
import { grid, placeOf } from "./lanes.js";
import { onTime, seek, video } from "./player.js";

const items = (root = ".lanes") => all(`${root} [data-id]`);
const frameNow = () => Math.floor(video.currentTime * grid().fps + 1e-3);
/** What was chosen by hand holds until the playhead leaves the frame that it was on then. */
let [held, heldAt, marked] = [null, null, undefined];

export const chosen = () => one(".lanes [aria-current]");

function underPlayhead() {
  const frame = frameNow();
  const shows = ({ first, end }) => first <= frame && frame < end;
  return [...items(".picture"), ...items(".lanes .cards")].find((item) => shows(placeOf(item)));
}

/** The timeline is one stop for the Tab key. Call it when the timeline is drawn again. */
export function markChoice(onlyIfNew = false) {
  if (frameNow() !== heldAt) held = null;
  const row = items();
  const item = row.find((each) => each.dataset.id === held) ?? underPlayhead();
  const id = item?.dataset.id ?? "";
  if (onlyIfNew && id === marked) return;
  marked = id;
  markCurrent(row, item);
  markCurrent(all("#items > *"), one(`#items [data-for="${id}"]`));
  for (const each of row) each.tabIndex = each === (item ?? row[0]) ? 0 : -1;
  if (row.includes(document.activeElement)) item?.focus({ preventScroll: true });
}

/** The playhead goes to `seconds`, or to the item's start. */
export function choose(item, seconds = Number(item.dataset.at)) {
  seek(seconds);
  [held, heldAt] = [item.dataset.id, frameNow()];
  markChoice();
}

/** The previous or next item of the chosen lane, or of the picture if nothing was chosen by hand. */
export function stepItem(by, lane = held && chosen() ? placeOf(chosen()).lane : "picture") {
  const [row, frame] = [items(`.lanes .${lane}`), frameNow()];
  const index = row.indexOf(chosen());
  const beside = by > 0 ? row.find((each) => placeOf(each).first > frame) : row.findLast((each) => placeOf(each).first < frame);
  const next = index < 0 ? beside : row[Math.max(index + by, 0)];
  if (next) choose(next);
}

/** The item nearest to the playhead, in the next lane up or down that has any. */
export function stepLane(by) {
  const lanes = all(".lanes > :has([data-id])");
  const lane = lanes[Math.max(lanes.indexOf(chosen()?.parentNode), 0) + by];
  if (!lane) return;
  const away = ({ first, end }) => Math.max(first - frameNow(), frameNow() - end + 1, 0);
  choose(all("[data-id]", lane).sort((a, b) => away(placeOf(a)) - away(placeOf(b)))[0]);
}

onTime(() => markChoice(true));
