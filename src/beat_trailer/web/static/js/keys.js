// Keyboard shortcuts. Most press a button, so that the two ways can never differ.

import { one } from "./dom.js";
import { step, togglePlay } from "./player.js";
import { showTab } from "./tabs.js";
import { stepClip } from "./timeline.js";

const press = (selector) => (event) => event.repeat || one(selector)?.click();
const nudge = (by) => (event) => (event.shiftKey ? step(0, by) : step(by));

const KEYS = {
  " ": togglePlay,
  k: togglePlay,
  arrowleft: nudge(-1),
  arrowright: nudge(1),
  arrowup: () => stepClip(-1),
  arrowdown: () => stepClip(1),
  p: press(".clip[aria-current] .lock"),
  b: press(".clip[aria-current] .ban"),
  u: press("#undo"),
  "[": press("#earlier"),
  "]": press("#later"),
  "+": press("#zoom-in"),
  "=": press("#zoom-in"),
  "-": press("#zoom-out"),
  m: press("#mute"),
  f: press("#full-screen"),
  "?": press("#help"),
  c: () => one("#request").focus(),
  "/": () => {
    showTab("shots");
    one("#subject").select();
  },
};

// A button that was clicked would keep the focus, and Space would then press it again.
document.addEventListener("click", (event) => event.detail && event.target.closest("button, summary")?.blur());

document.addEventListener("keydown", (event) => {
  const { target, key } = event;
  const chord = (event.ctrlKey || event.altKey) && !event.getModifierState("AltGraph");
  if (event.defaultPrevented || event.metaKey || chord) return;
  if (target.matches("input, textarea, select")) {
    if (key === "Escape") target.blur();
  } else if (target.id === "shots" && (key === "p" || key === "b")) {
    one(`#chosen-shot:not([hidden]) [value^=${key}]`)?.click();
  } else if (KEYS[key.toLowerCase()] && !(key === " " && target.matches("button, summary"))) {
    event.preventDefault();
    KEYS[key.toLowerCase()](event);
  }
});
