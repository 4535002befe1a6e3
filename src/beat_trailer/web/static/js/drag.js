// Telling a drag from a click, for a mouse, a pen or a finger.

const DRAG_PX = 4;
let dragged = false;

// The browser follows a drag with a click on whatever it began on.
function swallow(click) {
  if (!dragged || !click.detail) return;
  click.preventDefault();
  click.stopPropagation();
}
addEventListener("click", swallow, { capture: true });
addEventListener("pointerdown", () => (dragged = false), { capture: true });

/** `start()` is called once the pointer has left its place, and gives `{ move(event), end(dropped) }`. */
export function watchDrag(down, start) {
  if (down.button) return;
  const held = new AbortController();
  let drag = null;

  function move(event) {
    if (!drag && Math.hypot(event.clientX - down.clientX, event.clientY - down.clientY) < DRAG_PX) return;
    drag ??= start() ?? {};
    drag.move?.(event);
  }

  function end(event) {
    held.abort();
    dragged = Boolean(drag);
    drag?.end?.(event.type === "pointerup");
  }

  addEventListener("pointermove", move, { signal: held.signal });
  for (const name of ["pointerup", "pointercancel"]) addEventListener(name, end, { signal: held.signal });
}
