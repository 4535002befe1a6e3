// The version that is shown, as the heading has it, and the way to ask for a change to it.

import { one } from "./dom.js";

export const shown = one("#heading").dataset;
export const address = (path) => `/runs/${shown.run}/${shown.version}/${path}`;

/** The room sends it to the queue. */
export function edit(...operations) {
  dispatchEvent(new CustomEvent("edit", { detail: operations }));
}
