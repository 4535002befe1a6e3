// Moving, trimming and placing on the timeline. The server gives the stops, and judges the result.

import { all, element, one } from "./dom.js";
import { watchDrag } from "./drag.js";
import { begin, finish, pointAt } from "./gesture.js";
import { frameAt, grid, placeOf, reveal } from "./lanes.js";
import { video } from "./player.js";

const NEAR_PX = 24;
const seconds = (frames) => frames / grid().fps;
const clock = (frame) => `${Math.floor(seconds(frame) / 60)}:${(seconds(frame) % 60).toFixed(1).padStart(4, "0")}`;
const onBeat = (frame) => ({ where: "at", at_s: seconds(frame) });
const playhead = () => video.currentTime * grid().fps;

/** Each stop is drawn in the `lane` from `first` to `end`, which for a cut are the same. */
function onTimeline(lane, from, stops) {
  const ghost = () => one(".ghost");
  begin({
    from,
    stops,
    onTimeline: true,
    show({ first, end }) {
      const [{ frames }, row] = [grid(), all(".lanes > *").findIndex((each) => each.className === lane)];
      Object.assign(ghost(), { hidden: false, className: first === end ? "ghost between" : "ghost" });
      Object.assign(ghost().style, {
        left: `${(100 * first) / frames}%`,
        width: `${(100 * (end - first)) / frames}%`,
        gridRow: `${row + 1} / span 1`,
      });
      reveal(first === end ? first : (first + end) / 2);
    },
    hide: () => (ghost().hidden = true),
  });
}

const atCut = (cut, verb, operation) => ({ value: cut.frame, first: cut.frame, end: cut.frame, label: `${verb} ${cut.label}`, operation });

/** The beats, with the frame where the thing is now in place of any that is a frame from it. */
const beatsAnd = (now) => [now, ...grid().beats.filter((beat) => Math.abs(beat - now) > 1)].sort((a, b) => a - b);

/** This and `trim` return the frame that a drag takes along, or null if the pointer itself picks the stop. */
export function move(item) {
  const { id, name, moves, first, end, lane } = placeOf(item);
  if (moves === "cuts") {
    const stops = grid().cuts.filter((cut) => cut.frame !== first && cut.frame !== end)
      .map((cut) => atCut(cut, `Put ${name}`, { op: "move", id, to: cut.to }));
    const stay = { value: (first + end) / 2, first, end, label: `Move ${name}` };
    onTimeline("picture", stay.value, [...stops, stay].sort((a, b) => a.value - b.value));
    return null;
  }
  const now = moves === "end" ? end : first;
  const stops = beatsAnd(now).map((beat) => ({
    value: beat,
    first: Math.max(first + beat - now, 0),
    end: Math.min(end + beat - now, grid().frames),
    label: beat === now ? `Move ${name}` : `Move ${name} to ${clock(beat)}`,
    operation: beat !== now && { op: "move", id, to: onBeat(beat) },
  }));
  onTimeline(lane, now, stops);
  return now;
}

export function trim(item, edge) {
  const { id, name, first, end, lane } = placeOf(item);
  const now = edge === "start" ? first : end;
  const stops = beatsAnd(now).map((beat) => {
    const lies = edge === "start" ? { first: beat, end } : { first, end: beat };
    const by = seconds(lies.end - lies.first - (end - first));
    const amount = by ? `${Math.abs(by).toFixed(1)} s ${by > 0 ? "longer" : "shorter"} at its ${edge}` : `move its ${edge}`;
    const operation = by && { op: by > 0 ? "hold" : "trim", id, by_s: Math.abs(by), edge };
    return { ...lies, value: beat, label: `${name}: ${amount}`, operation };
  });
  onTimeline(lane, now, stops.filter((stop) => stop.first < stop.end));
  return now;
}

/** `ways` holds "insert", "replace" or both. */
export function placeShot(film_s, ...ways) {
  const stops = {
    insert: grid().cuts.map((cut) => atCut(cut, "Insert the shot", { op: "insert", film_s, to: cut.to })),
    replace: all(".picture a:not(.pending, .locked)").map(placeOf).map(({ id, name, first, end }) => (
      { value: (first + end) / 2, first, end, label: `Replace ${name}`, operation: { op: "replace", id, film_s } }
    )),
  };
  const wanted = ways.flatMap((way) => stops[way]).sort((a, b) => a.value - b.value);
  if (!wanted.length) throw new Error("Every clip is locked; unlock the one to replace.");
  const chosen = ways.includes("replace") && one(".picture a[aria-current]");
  onTimeline("picture", chosen ? (placeOf(chosen).first + placeOf(chosen).end) / 2 : playhead(), wanted);
}

export function placeLine(film_s, frames) {
  const stops = grid().beats.filter((beat) => beat + frames <= grid().frames).map((beat) => (
    { value: beat, first: beat, end: beat + frames, label: `Put the line at ${clock(beat)}`, operation: { op: "add_line", film_s, to: onBeat(beat) } }
  ));
  if (!stops.length) throw new Error("The line is longer than the trailer.");
  onTimeline("dialogue", playhead(), stops);
}

/** A drag from a pane, with a copy of `likeness` under the pointer. Over the timeline it calls `place()`. */
export function carry(down, likeness, place) {
  watchDrag(down, () => {
    const carried = document.body.appendChild(element("div", "carried", likeness.cloneNode(true)));
    let over = false;
    return {
      move(event) {
        carried.style.translate = `${event.clientX}px ${event.clientY}px`;
        const [was, box] = [over, one("#timeline").getBoundingClientRect()];
        over = box.top - NEAR_PX < event.clientY && event.clientY < box.bottom;
        if (over !== was) over ? place() : finish(false);
        if (over) pointAt(frameAt(event));
      },
      end(dropped) {
        carried.remove();
        finish(dropped && over);
      },
    };
  });
}
