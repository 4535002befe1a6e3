// The chat's text field, and a log that shows its newest entry unless an older one is being read.

import { all, one } from "./dom.js";
import { keepField } from "./memory.js";

const [NEAR_PX, MARGIN_PX] = [40, 8];
const [log, form, field] = [".log", "#say", "#request"].map((selector) => one(selector));
let [following, placed, turns] = [true, 0, 0];

/** An entry that is taller than the log is shown from the start of its answer. */
export function followChat() {
  const newest = all(".turn, .job:not(.done)", log).at(-1);
  const start = (newest.offsetHeight > log.clientHeight - MARGIN_PX && one(".said + *", newest)) || newest;
  log.scrollTop += start.getBoundingClientRect().top - log.getBoundingClientRect().top - MARGIN_PX;
  [following, placed] = [true, log.scrollTop];
}

/** Call it when the chat is drawn again. */
export function showNewAnswer() {
  const count = all(".turn", log).length;
  if (count !== turns) followChat();
  turns = count;
}

export function enableChat(ask) {
  keepField(field);
  form.addEventListener("submit", async (event) => {
    event.preventDefault();
    const text = field.value.trim();
    field.value = "";
    if (!text) return;
    await ask({ kind: "say", text }).catch((error) => {
      field.value ||= text;
      throw error;
    });
  });
  field.addEventListener("keydown", (event) => {
    if (event.key !== "Enter" || event.shiftKey || event.isComposing) return;
    event.preventDefault();
    if (field.value) form.requestSubmit();
  });
  log.addEventListener("scroll", () => {
    const end = log.scrollHeight - log.clientHeight;
    following = log.scrollTop > Math.min(placed, end) - NEAR_PX;
  });
  const growth = new ResizeObserver(() => following && followChat());
  for (const part of [log, ...log.children]) growth.observe(part);
}
