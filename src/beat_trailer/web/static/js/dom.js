// Finding, making and updating elements. Strings only ever become text.

export const one = (selector, root = document) => root.querySelector(selector);
export const all = (selector, root = document) => [...root.querySelectorAll(selector)];

export function element(tag, className, ...children) {
  const made = Object.assign(document.createElement(tag), { className });
  made.append(...children);
  return made;
}

/** Listens for clicks on whatever matches, including elements that arrive later. */
export function onClick(selector, handle) {
  document.addEventListener("click", (event) => {
    const target = event.target.closest(selector);
    if (target) handle(target, event);
  });
}

export function markCurrent(elements, current) {
  for (const each of elements) each.ariaCurrent = each === current ? "true" : null;
}

/** Makes `node` like `model` in place, so that focus, scrolling and a half-made click survive. */
export function morph(node, model) {
  if (node.nodeName !== model.nodeName || node.id !== model.id) return node.replaceWith(model);
  if (node.nodeType !== Node.ELEMENT_NODE) {
    if (node.data !== model.data) node.data = model.data;
    return;
  }
  for (const name of node.getAttributeNames()) {
    if (!model.hasAttribute(name)) node.removeAttribute(name);
  }
  for (const { name, value } of model.attributes) {
    if (node.getAttribute(name) !== value) node.setAttribute(name, value);
  }
  const [children, wanted] = [[...node.childNodes], [...model.childNodes]];
  wanted.forEach((child, i) => (children[i] ? morph(children[i], child) : node.append(child)));
  for (const extra of children.slice(wanted.length)) extra.remove();
}

/** Draws again each part that `page` has. */
export function redrawParts(page) {
  for (const part of all("[data-part]", page)) morph(document.getElementById(part.id), part);
}
