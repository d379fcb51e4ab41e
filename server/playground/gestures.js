// Tells what the pointers on a picture mean: a stroke, a click, a pan or a pinch.
import { clamp } from './numbers.js';

/** @typedef {{clientX: number, clientY: number}} Spot A place in the window. */

/**
 * @typedef {object} Listener
 * @property {(spot: Spot) => boolean} beginStroke Whether a stroke begins here. If not, the pointer pans.
 * @property {(spot: Spot) => void} extendStroke
 * @property {(isWhole: boolean) => void} endStroke It is not whole if something interrupted it.
 * @property {(spot: Spot) => void} click
 * @property {(right: number, down: number) => void} pan
 * @property {(spot: Spot, factor: number) => void} zoom
 */

const CLICK_SLACK = 6; // pixels that a click may move
const MAIN_BUTTON = 0;
const MIDDLE_BUTTON = 1;
const MOST_WHEEL_DELTA = 120;
const WHEEL_DELTA_PER_E = 400; // turning the wheel this far zooms by a factor of e
const KEY_ZOOM = 1.4;
const ARROWS = { ArrowLeft: [-1, 0], ArrowRight: [1, 0], ArrowUp: [0, -1], ArrowDown: [0, 1] };
const ZOOM_KEYS = { '+': KEY_ZOOM, '=': KEY_ZOOM, '-': 1 / KEY_ZOOM };

/** @type {(one: Spot, other: Spot) => number} */
function distance(one, other) {
  return Math.hypot(one.clientX - other.clientX, one.clientY - other.clientY);
}

/**
 * Gives a view its keys: arrows move it, plus and minus zoom, 0 resets, and Enter or Space uses its tool.
 * @param {HTMLElement} node
 * @param {{move(right: number, down: number): void, zoom(factor: number): void, reset(): void, use?(): void}} view
 */
export function followKeys(node, view) {
  node.addEventListener('keydown', (event) => {
    const arrow = Reflect.get(ARROWS, event.key);
    const factor = Reflect.get(ZOOM_KEYS, event.key);
    if (event.ctrlKey || event.metaKey || event.altKey) return;
    if (arrow) view.move(arrow[0], arrow[1]);
    else if (factor) view.zoom(factor);
    else if (event.key === '0') view.reset();
    else if (view.use && (event.key === 'Enter' || event.key === ' ')) view.use();
    else return;
    event.preventDefault();
  });
}

/**
 * @param {HTMLElement} node
 * @param {Listener} listener
 */
export function followPointers(node, listener) {
  /** @type {Map<number, PointerEvent>} */
  const pointers = new Map();
  let isStroking = false;
  /** @type {Spot | undefined} Where the pointer went down, for as long as it may still be a click. */
  let clickStart;

  /** @param {boolean} isWhole */
  function endStroke(isWhole) {
    if (isStroking) listener.endStroke(isWhole);
    isStroking = false;
  }

  node.onpointerdown = (event) => {
    // On a Mac, a click with Control is a right click.
    if ((event.button !== MAIN_BUTTON && event.button !== MIDDLE_BUTTON) || event.ctrlKey) return;
    node.setPointerCapture(event.pointerId);
    pointers.set(event.pointerId, event);
    endStroke(false); // a second finger makes a pinch of it
    const isPlain = pointers.size === 1 && event.button === MAIN_BUTTON;
    isStroking = isPlain && listener.beginStroke(event);
    clickStart = isPlain && !isStroking ? event : undefined;
  };

  node.onpointermove = (event) => {
    const before = pointers.get(event.pointerId);
    if (!before) return;
    const other = [...pointers.values()].find((pointer) => pointer !== before);
    pointers.set(event.pointerId, event);
    if (clickStart && distance(clickStart, event) > CLICK_SLACK) clickStart = undefined;
    if (other) listener.zoom(other, distance(other, event) / Math.max(distance(other, before), 1));
    else if (isStroking) listener.extendStroke(event);
    else if (!clickStart) listener.pan(before.clientX - event.clientX, before.clientY - event.clientY);
  };

  node.onpointerup =
    node.onpointercancel =
    node.onlostpointercapture =
      (event) => {
        if (!pointers.delete(event.pointerId)) return;
        const isLifted = event.type === 'pointerup';
        if (clickStart && isLifted) listener.click(event);
        clickStart = undefined;
        endStroke(isLifted);
      };

  node.addEventListener('keydown', (event) => event.key === 'Escape' && endStroke(false));
  node.addEventListener(
    'wheel',
    (event) => {
      event.preventDefault();
      listener.zoom(
        event,
        Math.exp(-clamp(event.deltaY, -MOST_WHEEL_DELTA, MOST_WHEEL_DELTA) / WHEEL_DELTA_PER_E),
      );
    },
    { passive: false },
  );
}
