// Sending a file from disk as a stream, and choosing it once it has arrived.

import { one } from "./dom.js";
import { SILENT } from "./server.js";

/** `arrived()` is awaited before the file is chosen, and must put it among the choices. */
export function enableUpload(source, arrived) {
  const [select, button, picker, bar] = ["select", "button", "input", "progress"].map((tag) => one(tag, source));
  // Unlike fetch, this reports how much has been sent.
  let transfer = null;

  async function upload(file) {
    transfer = new XMLHttpRequest();
    transfer.open("PUT", `/uploads?${new URLSearchParams({ name: file.name, kind: source.dataset.kind })}`);
    transfer.responseType = "json";
    transfer.upload.onprogress = ({ loaded, total }) => (bar.value = loaded / (total || 1));
    let cancelled = false;
    transfer.onabort = () => (cancelled = true);
    show(true);
    await new Promise((resolve) => {
      transfer.onloadend = resolve;
      transfer.send(file);
    });
    const { status, response } = transfer;
    transfer = null;
    if (status === 201) await arrived().finally(() => show(false));
    else show(false);
    if (status === 201) select.value = response.path;
    else if (!cancelled) throw new Error(response?.detail ?? SILENT);
  }

  function show(busy) {
    [bar.hidden, bar.value, picker.value] = [!busy, 0, ""];
    button.textContent = busy ? "Cancel" : "Upload";
    button.ariaLabel = `${busy ? "Cancel the upload of" : "Upload"} ${select.labels[0].textContent.toLowerCase()}`;
    select.setCustomValidity(busy ? "Wait for the upload to finish." : "");
  }

  button.addEventListener("click", () => (transfer ? transfer.abort() : picker.click()));
  picker.addEventListener("change", () => picker.files[0] && upload(picker.files[0]));
}
