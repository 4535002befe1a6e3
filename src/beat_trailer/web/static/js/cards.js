// The form for card text. Only what was changed is sent, so the rest stays free to be rewritten.

import { one } from "./dom.js";

const form = one("#card-text");
const button = one("button", form);

function operations() {
  const { title, taglines, card_style: style } = form.elements;
  const texts = taglines.value.split("\n").map((line) => line.trim());
  return [
    !style.selectedOptions[0].defaultSelected && { op: "set_card_style", style: style.value },
    title.value !== title.defaultValue && { op: "set_title", text: title.value.trim() },
    taglines.value !== taglines.defaultValue && { op: "set_taglines", texts: texts.filter(Boolean) },
  ].filter(Boolean);
}

/** Call the result when another version is drawn. It keeps whatever is not yet sent. */
export function editCards(ask) {
  let unsent = false;
  form.addEventListener("input", () => {
    unsent = operations().length > 0;
    button.disabled = !unsent;
  });
  form.addEventListener("submit", async (event) => {
    event.preventDefault();
    await ask({ kind: "edit", operations: operations() });
    [unsent, button.disabled] = [false, true];
  });
  return () => {
    if (!unsent) form.reset();
    button.disabled = !unsent;
  };
}
