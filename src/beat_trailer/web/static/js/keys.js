// Keyboard shortcuts. Most press a button, so that the two ways can never differ.

import { stepItem, stepLane } from "./choice.js";
import { all, one } from "./dom.js";
import { finish, underway } from "./gesture.js";
import { step, togglePlay } from "./player.js";
import { closeSource } from "./source.js";
import { showTab } from "./tabs.js";

const press = (selector) => (event) => event.repeat || one(selector)?.click();
const ofItem = (selector) => press(`#items > [aria-current] ${selector}`);
const ofShot = (value) => press(`#chosen-shot:not([hidden]) [value=${value}]`);
const nudge = (by) => (event) => (event.shiftKey ? step(0, by) : step(by));

const KEYS = {
  " ": togglePlay,
  k: togglePlay,
  arrowleft: nudge(-1),
  arrowright: nudge(1),
  arrowup: () => stepItem(-1),
  arrowdown: () => stepItem(1),
  pageup: () => stepLane(-1),
  pagedown: () => stepLane(1),
  u: press("#undo"),
  x: press("#compare"),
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
all("[role=tab]").forEach((tab, index) => (KEYS[index + 1] = () => (tab.click(), tab.focus())));

const ITEM_KEYS = {
  g: ofItem("[data-gesture=move]"),
  i: ofItem("[data-gesture=start]"),
  o: ofItem("[data-gesture=end]"),
  s: ofItem("[data-gesture=slip]"),
  v: ofItem("[data-gesture=crop]"),
  p: ofItem(".lock"),
  b: ofItem(".ban"),
  delete: ofItem(".remove"),
  backspace: ofItem(".remove"),
};
const SHOT_KEYS = { i: ofShot("insert"), r: ofShot("replace"), p: ofShot("pin"), b: ofShot("ban") };

// A button that was clicked would keep the focus, and Space would then press it again.
document.addEventListener("click", (event) => event.detail && event.target.closest("button, summary")?.blur());

document.addEventListener("keydown", (event) => {
  const [{ target }, key] = [event, event.key.toLowerCase()];
  const chord = (event.ctrlKey || event.altKey) && !event.getModifierState("AltGraph");
  if (event.defaultPrevented || event.metaKey || chord) return;
  if (key === "escape") {
    if (!underway() && target.matches("input, textarea, select")) target.blur();
    finish(false);
    return closeSource();
  }
  if (underway()) {
    if (key !== "enter" || target.matches("button, textarea")) return;
    event.preventDefault();
    return finish(true);
  }
  if (target.matches("input, textarea, select, video[controls]") || (key === " " && target.matches("button:not([role=tab]), summary"))) return;
  // While the shots are open, no key edits the timeline unless the focus is on it.
  const browsing = !one("#pane-shots").hidden && !target.closest("#timeline");
  const act = key === "enter" ? target.id === "shots" && ofShot("preview") : (browsing ? SHOT_KEYS : ITEM_KEYS)[key] ?? KEYS[key];
  if (!act) return;
  event.preventDefault();
  act(event);
});
