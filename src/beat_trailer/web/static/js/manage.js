// Renaming and removing runs and uploads. Nothing is removed before its consequences are shown.

import { element, onClick, one } from "./dom.js";
import { fetchPage, request, withJson } from "./server.js";

/** `changed()` is called after each change, to draw the lists again. */
export function enableManaging(changed) {
  /** The dialog stays open, with the reason, if `act` fails. */
  function open(dialog, heading, act) {
    const notice = one(".notice", dialog);
    one("h2", dialog).textContent = heading;
    notice.hidden = true;
    one("form", dialog).onsubmit = async (event) => {
      event.preventDefault();
      try {
        await act();
        dialog.close();
      } catch (error) {
        [notice.hidden, notice.textContent] = [false, error.message];
      }
      await changed();
    };
    dialog.showModal();
  }

  onClick("[data-rename]", (button) => {
    const { address, heading, name } = button.parentElement.dataset;
    const field = one("#new-name");
    field.value = name;
    open(one("#renaming"), `Rename ${heading}`, () => request(`${address}/name`, withJson("PUT", { name: field.value })));
    field.select();
  });

  onClick("[data-remove]", async (button) => {
    const { address, heading, warning, needed } = button.parentElement.dataset;
    const told = warning ? [element("p", "", warning)] : one("#consequences", await fetchPage(`${address}/removal`)).children;
    one("#consequences").replaceChildren(...told);
    const query = needed === undefined ? "" : "?even_if_needed=true";
    open(one("#removing"), `Remove ${heading}?`, () => request(address + query, { method: "DELETE" }));
  });

  onClick("[data-close]", (button) => button.closest("dialog").close());
}
