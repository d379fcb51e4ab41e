// Builds the page from elements and text nodes. Nothing here parses HTML, so what users write stays text.

/** @typedef {Node | string | false | null | undefined} Child */

const TOAST_MS = 2500;

let panelUse = new AbortController();
let toastTimer = 0;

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
 * @param {string} tag
 * @param {Record<string, string | number>} attributes
 * @param {...SVGElement} children
 */
export function svgElement(tag, attributes, ...children) {
  const node = document.createElementNS('http://www.w3.org/2000/svg', tag);
  for (const [name, value] of Object.entries(attributes)) node.setAttribute(name, String(value));
  node.append(...children);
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
 * @param {Child[]} headings
 * @param {Child[][]} rows
 */
export function table(headings, rows) {
  const head = element(
    'tr',
    {},
    headings.map((heading) => element('th', { scope: 'col' }, heading)),
  );
  const grid = element(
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
  // A wide table scrolls sideways, which a keyboard can do only if it can focus there.
  return element('div', { class: 'table', tabindex: 0 }, grid);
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

/**
 * Shows the page's large dialog.
 * @param {string} title
 * @param {Child | Child[]} content
 * @param {{isNarrow?: boolean}} [options]
 * @returns {AbortSignal} Aborted once the dialog is closed, or shows something else.
 */
export function openPanel(title, content, { isNarrow = false } = {}) {
  const panel = byId('panel', 'dialog');
  panelUse.abort();
  const use = (panelUse = new AbortController());
  panel.onclose = () => panel.open || use.abort();
  panel.classList.toggle('narrow', isNarrow);
  byId('panel-title').textContent = title;
  fill(byId('panel-body'), content);
  if (!panel.open) panel.showModal();
  byId('panel-body').scrollTop = 0;
  return use.signal;
}

export function closePanel() {
  byId('panel', 'dialog').close();
}

/** @param {HTMLCanvasElement} canvas */
export function contextOf(canvas) {
  return /** @type {CanvasRenderingContext2D} */ (canvas.getContext('2d'));
}

/** @param {string} text */
export function toast(text) {
  byId('toast').textContent = text;
  clearTimeout(toastTimer);
  toastTimer = window.setTimeout(() => (byId('toast').textContent = ''), TOAST_MS);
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
