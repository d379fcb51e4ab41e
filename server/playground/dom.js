// Builds the page from elements and text nodes. Nothing here parses HTML, so what users write stays text.

/** @typedef {Node | string | false | null | undefined} Child */

/**
 * @template {keyof HTMLElementTagNameMap} Tag
 * @param {Tag} tag
 * @param {Record<string, any>} [attributes] A name such as `onclick` adds a listener.
 * @param {...(Child | Child[])} children
 * @returns {HTMLElementTagNameMap[Tag]}
 */
export function element(tag, attributes = {}, ...children) {
  const node = document.createElement(tag);
  for (const [name, value] of Object.entries(attributes)) {
    if (name.startsWith('on')) node.addEventListener(name.slice(2), value);
    else if (value !== undefined && value !== false) node.setAttribute(name, value === true ? '' : value);
  }
  fill(node, ...children);
  return node;
}

/**
 * @param {Element} node
 * @param {...(Child | Child[])} children
 */
export function fill(node, ...children) {
  node.replaceChildren(...children.flat().flatMap((child) => (child ? [child] : [])));
}

/**
 * @param {string} label
 * @param {(event: MouseEvent) => unknown} onclick
 * @param {Record<string, any>} [attributes]
 */
export function button(label, onclick, attributes = {}) {
  return element('button', { type: 'button', onclick, ...attributes }, label);
}

/**
 * @param {string[]} headings
 * @param {Child[][]} rows
 */
export function table(headings, rows) {
  const head = element(
    'tr',
    {},
    headings.map((heading) => element('th', { scope: 'col' }, heading)),
  );
  return element(
    'table',
    {},
    head,
    rows.map((cells) =>
      element(
        'tr',
        {},
        cells.map((cell) => element('td', {}, cell)),
      ),
    ),
  );
}

/**
 * An element of index.html.
 * @template {keyof HTMLElementTagNameMap} [Tag='div']
 * @param {string} id
 * @param {Tag} [_tag] Only tells the type checker what it is.
 */
export function byId(id, _tag) {
  return /** @type {HTMLElementTagNameMap[Tag]} */ (document.getElementById(id));
}

/**
 * Marks one of a group's buttons as chosen.
 * @param {Iterable<Element>} buttons
 * @param {number} chosen
 */
export function press(buttons, chosen) {
  [...buttons].forEach((each, index) => each.setAttribute('aria-pressed', String(index === chosen)));
}

/** @param {string} name Such as "world_width". */
export function titleOf(name) {
  return name[0].toUpperCase() + name.slice(1).replaceAll('_', ' ');
}

/**
 * @param {string} title
 * @param {...(Child | Child[])} content
 */
export function openPanel(title, ...content) {
  byId('panel-title').textContent = title;
  fill(byId('panel-body'), ...content);
  if (!byId('panel', 'dialog').open) byId('panel', 'dialog').showModal();
}

let toastTimer = 0;

/** @param {string} text */
export function toast(text) {
  byId('toast').textContent = text;
  clearTimeout(toastTimer);
  toastTimer = window.setTimeout(() => (byId('toast').textContent = ''), 2000);
}

/**
 * Shows a picture once it is decoded, so that the old one stays until then.
 * @param {HTMLImageElement} image
 * @param {Blob} blob
 * @param {AbortSignal} signal
 */
export async function swapImage(image, blob, signal) {
  const next = new Image();
  next.src = URL.createObjectURL(blob);
  await next.decode();
  if (signal.aborted) URL.revokeObjectURL(next.src);
  signal.throwIfAborted();
  URL.revokeObjectURL(image.src);
  image.src = next.src;
  image.hidden = false;
  return next;
}
