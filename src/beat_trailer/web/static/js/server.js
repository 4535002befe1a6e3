// Requests to the studio. A failure is thrown as a sentence, and shown if nothing catches it.

import { one } from "./dom.js";

export const SILENT = "The studio does not answer. Start beat serve again, and open the address that it prints.";
const SHOWN_MS = 9000;
const alert = one("#alert");
let hiding;

export function warn(sentence) {
  alert.hidden = !sentence;
  if (sentence && alert.textContent !== sentence) alert.textContent = sentence;
  clearTimeout(hiding);
  hiding = setTimeout(() => (alert.hidden = true), SHOWN_MS);
}

export async function request(address, options = {}) {
  const response = await fetch(address, options).catch((error) => {
    throw error.name === "AbortError" ? error : new Error(SILENT);
  });
  if (response.ok) return response;
  const { detail = SILENT } = await response.json().catch(() => ({}));
  throw new Error(detail);
}

export const withJson = (method, fields) => ({
  method,
  headers: { "Content-Type": "application/json" },
  body: JSON.stringify(fields),
});

export async function fetchPage(address) {
  return new DOMParser().parseFromString(await (await request(address)).text(), "text/html");
}

addEventListener("unhandledrejection", (event) => {
  event.preventDefault();
  if (event.reason.name !== "AbortError") warn(event.reason.message);
});
alert.addEventListener("click", () => warn(""));

// The cookie now holds the token, which should stay out of bookmarks and screenshots.
const address = new URL(location);
address.searchParams.delete("token");
history.replaceState(null, "", address);
