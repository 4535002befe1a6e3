// The inspector's tabs.

import { all, one } from "./dom.js";
import { recall, remember } from "./memory.js";

const tabs = all("[role=tab]");
const nameOf = (tab) => tab.id.replace("tab-", "");
const watchers = [];

/** It is called at once, and whenever a tab is shown. */
export function onTab(watcher) {
  watchers.push(watcher);
  watcher(nameOf(one("[role=tab][aria-selected=true]")));
}

export function showTab(name) {
  for (const tab of tabs) {
    const chosen = nameOf(tab) === name;
    [tab.ariaSelected, tab.tabIndex] = [chosen, chosen ? 0 : -1];
    one(`#pane-${nameOf(tab)}`).hidden = !chosen;
  }
  remember("tab", name);
  for (const watcher of watchers) watcher(name);
}

tabs.forEach((tab, index) => {
  tab.addEventListener("click", () => showTab(nameOf(tab)));
  tab.addEventListener("keydown", (event) => {
    const by = { ArrowLeft: -1, ArrowRight: 1 }[event.key];
    if (!by) return;
    event.preventDefault();
    const next = tabs.at((index + by) % tabs.length);
    next.click();
    next.focus();
  });
});
showTab(recall("tab") ?? "clip");
