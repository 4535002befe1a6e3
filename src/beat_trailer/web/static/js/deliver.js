// The form for exports. Each of its buttons is a format.

import { all, one } from "./dom.js";

const form = one("#deliveries");

export function enableExports(ask) {
  form.addEventListener("click", (event) => event.detail > 1 && event.target.closest("button") && event.preventDefault());
  form.addEventListener("submit", (event) => {
    event.preventDefault();
    const options = Object.fromEntries(all("[type=checkbox]", form).map((box) => [box.name, box.checked]));
    const length_s = Number(form.elements.length_s.value) || null;
    ask({ kind: "export", format: event.submitter.value, length_s, ...options });
  });
}
