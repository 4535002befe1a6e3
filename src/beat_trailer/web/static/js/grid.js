// A list box laid out as a grid, which holds elements only for the rows in view.

const LEAST_WIDTH = 104;
const CAPTION_HEIGHT = 22;
const SPARE_ROWS = 2;
const LANDING_MS = 120;

/** `draw(item)` makes a cell, whose image has its address in data-src. `grabbed(event, cell)` may start a drag. */
export function createGrid(box, { draw, chosen, grabbed }) {
  const sheet = box.firstElementChild;
  const cells = new Map();
  let [items, lastTop, landing, laidOutAt] = [[], 0, null, 0];
  let [columns, width, height, current] = [1, 0, 0, -1];

  function fill() {
    if (!width) return;
    const first = Math.max(Math.floor(box.scrollTop / height) - SPARE_ROWS, 0) * columns;
    const rows = Math.ceil((box.scrollTop + box.clientHeight) / height) + SPARE_ROWS;
    const end = Math.min(rows * columns, items.length);
    for (const [index, cell] of cells) {
      if (index < first || index >= end) drop(index, cell);
    }
    for (let index = first; index < end; index++) {
      if (!cells.has(index)) add(index);
      cells.get(index).ariaSelected = index === current;
    }
    // Rows that fly past are not worth their pictures.
    clearTimeout(landing);
    if (Math.abs(box.scrollTop - lastTop) > height) landing = setTimeout(loadImages, LANDING_MS);
    else loadImages();
    lastTop = box.scrollTop;
  }

  function loadImages() {
    for (const image of sheet.querySelectorAll("img:not([src])")) image.src = image.dataset.src;
  }

  function add(index) {
    const cell = draw(items[index]);
    Object.assign(cell, { id: `${box.id}-${index}`, role: "option", ariaPosInSet: index + 1, ariaSetSize: items.length });
    Object.assign(cell.style, {
      left: `${(index % columns) * width}px`,
      top: `${Math.floor(index / columns) * height}px`,
      width: `${width}px`,
      height: `${height}px`,
    });
    cell.addEventListener("pointerdown", (event) => {
      choose(index);
      grabbed(event, cell);
    });
    cells.set(index, sheet.appendChild(cell));
  }

  function drop(index, cell) {
    cell.remove();
    cells.delete(index);
  }

  function layOut() {
    laidOutAt = sheet.clientWidth;
    columns = Math.max(Math.floor(sheet.clientWidth / LEAST_WIDTH), 1);
    width = Math.floor(sheet.clientWidth / columns);
    height = Math.round(width / 2) + CAPTION_HEIGHT;
    sheet.style.height = `${Math.ceil(items.length / columns) * height}px`;
    cells.forEach((cell, index) => drop(index, cell));
    fill();
  }

  function choose(index) {
    current = Math.min(Math.max(index, 0), items.length - 1);
    chosen(items[current]);
    const top = Math.floor(current / columns) * height;
    box.scrollTop = Math.min(Math.max(box.scrollTop, top + height - box.clientHeight), top);
    box.setAttribute("aria-activedescendant", `${box.id}-${current}`);
    fill();
  }

  box.addEventListener("scroll", fill, { passive: true });
  box.addEventListener("focus", () => current < 0 && box.matches(":focus-visible") && choose(0));
  box.addEventListener("keydown", (event) => {
    const page = Math.max(Math.floor(box.clientHeight / height), 1) * columns;
    const by = {
      ArrowLeft: -1, ArrowRight: 1, ArrowUp: -columns, ArrowDown: columns,
      PageUp: -page, PageDown: page, Home: -Infinity, End: Infinity,
    }[event.key];
    if (!by) return;
    event.preventDefault();
    choose(current + by);
  });
  new ResizeObserver(() => (sheet.clientWidth === laidOutAt ? fill() : layOut())).observe(box);

  /** With `same`, the place in the list and the chosen item are kept. */
  return function show(next, same = null) {
    current = same && current >= 0 ? next.findIndex((item) => same(item, items[current])) : -1;
    items = next;
    if (!same) box.scrollTop = 0;
    layOut();
    chosen(items[current]);
  };
}
