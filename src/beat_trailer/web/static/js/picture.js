// What the player shows: the version, or an edit's render while the Critic still checks it.

import { load } from "./player.js";
import { request } from "./server.js";
import { shown } from "./version.js";

let early = null;

/** The render stays on the player if it becomes the version's video, so that playing goes on. */
function stands() {
  if (early.number === shown.version) return "firstRender" in shown;
  return early.atWork && early.over === shown.version;
}

/** Call it when a version is drawn. */
export function loadPicture() {
  if (early && stands()) return load(early.source, shown.poster, early);
  load(shown.video, shown.poster, shown);
  if (early) URL.revokeObjectURL(early.source);
  early = null;
}

/** `job` is the data of the running edit that has a render, if there is one. */
export async function seeRender(job) {
  if (early) {
    early.atWork = early.render === job?.render;
    if (early.atWork) return;
    if (!stands()) loadPicture();
  }
  const over = shown.version;
  if (job?.parent !== over) return;
  const video = await (await request(job.render)).blob();
  if (!video.size || over !== shown.version) return;
  const last = early;
  early = { ...job, over, atWork: true, source: URL.createObjectURL(video) };
  loadPicture();
  if (last) URL.revokeObjectURL(last.source);
}
