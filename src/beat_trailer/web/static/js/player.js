// The video and its transport controls.

import { one } from "./dom.js";
import { warn } from "./server.js";

export const video = one("#trailer");
const [elapsed, total] = one("#time").children;
const watchers = [];
let [fps, length] = [24, 0];

function timecode(seconds) {
  const frame = Math.floor(seconds * fps + 1e-3);
  const whole = Math.floor(frame / Math.round(fps));
  const two = (value) => String(value).padStart(2, "0");
  return `00:${two(Math.floor(whole / 60))}:${two(whole % 60)}:${two(frame % Math.round(fps))}`;
}

function tell() {
  elapsed.textContent = timecode(video.currentTime);
  for (const watcher of watchers) watcher(video.currentTime);
}

let following;
function follow() {
  cancelAnimationFrame(following);
  tell();
  if (!video.paused) following = requestAnimationFrame(follow);
}

export const onTime = (watcher) => watchers.push(watcher);

export function seek(seconds) {
  video.removeAttribute("poster");
  video.currentTime = Math.max(0, Math.min(seconds, length - 0.5 / fps));
  tell();
}

/** It lands in the middle of a frame, where no rounding can show its neighbour. */
export function step(frames, seconds = 0) {
  video.pause();
  seek((Math.floor(video.currentTime * fps + 1e-3) + frames + Math.round(seconds * fps) + 0.5) / fps);
}

export const togglePlay = () => (video.paused ? video.play() : video.pause());

/** Another version takes up where the last one was, so that the two can be compared. */
export function load(source, poster, timing) {
  const [at, playing] = [video.currentTime, !video.paused];
  [fps, length] = [Number(timing.fps), Number(timing.length)];
  total.textContent = `/ ${timecode(length)}`;
  if (video.getAttribute("src") !== source) {
    [video.src, video.poster] = [source, poster];
    if (at) seek(at);
    if (playing) video.play();
  } else if (video.hasAttribute("poster")) video.poster = poster;
  tell();
}

for (const name of ["play", "pause", "emptied", "seeked"]) {
  video.addEventListener(name, () => {
    one("#play").ariaLabel = video.paused ? "Play" : "Pause";
    follow();
  });
}
video.addEventListener("play", () => video.removeAttribute("poster"));
video.addEventListener("volumechange", () => (one("#mute").ariaPressed = video.muted));
video.addEventListener("error", () => warn("This browser cannot play the trailer; download it under Deliver."));
video.addEventListener("click", () => document.fullscreenElement || togglePlay());
one("#play").addEventListener("click", togglePlay);
one("#mute").addEventListener("click", () => (video.muted = !video.muted));
one("#full-screen").addEventListener("click", () =>
  document.fullscreenElement ? document.exitFullscreen() : video.requestFullscreen(),
);
