// Frames of the film itself, shown over the trailer.

import { all, onClick, one } from "./dom.js";
import { finish } from "./gesture.js";
import { video } from "./player.js";
import { address } from "./version.js";

const [box, caption] = [one("#source"), one("#source p")];
export const screens = all("video", box);

/** `kind` is "preview", "crop", or "slip", which has a second screen. Only a preview is heard. */
export function openSource(kind, { first, end, label, voice = false }) {
  video.pause();
  [box.hidden, box.className, caption.textContent] = [false, `${kind} loading`, label];
  Object.assign(screens[0], { controls: kind === "preview", loop: kind === "crop", muted: kind !== "preview" || video.muted });
  for (const screen of screens.slice(0, kind === "slip" ? 2 : 1)) {
    screen.src = address(`film.mp4?${new URLSearchParams({ first, end, voice })}`);
  }
  if (kind !== "slip") screens[0].play().catch(() => {});
}

export function closeSource() {
  if (box.hidden) return;
  box.hidden = true;
  for (const screen of screens) {
    screen.removeAttribute("src");
    screen.load();
  }
}

export function preview(frames) {
  finish(false);
  openSource("preview", frames);
}

screens[0].addEventListener("loadeddata", ({ target }) => {
  box.classList.remove("loading");
  box.style.setProperty("--ratio", target.videoWidth / target.videoHeight);
});
screens[0].addEventListener("error", () => {
  box.classList.remove("loading");
  caption.textContent = "These frames of the film cannot be read.";
});
onClick("[data-preview]", (button) => preview(JSON.parse(button.dataset.preview)));
onClick("#close-source", () => (finish(false), closeSource()));
video.addEventListener("play", () => (finish(false), closeSource()));
