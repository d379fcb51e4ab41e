// Tells what the keys and the pointer ask of someone who walks.

/** @typedef {{right: number, ahead: number, turn: number, isHurried: boolean}} Wish Each number is -1, 0 or 1. */

/** @type {Record<string, ['right' | 'ahead' | 'turn', number] | undefined>} By their places, so any layout works. */
const KEYS = {
  KeyW: ['ahead', 1],
  KeyS: ['ahead', -1],
  KeyA: ['right', -1],
  KeyD: ['right', 1],
  ArrowUp: ['ahead', 1],
  ArrowDown: ['ahead', -1],
  ArrowLeft: ['turn', -1],
  ArrowRight: ['turn', 1],
};
const HOLD_MS = 300; // a pointer that rests so long walks ahead, for those without a keyboard
const HOLD_SLACK = 8; // pixels

/**
 * @param {HTMLElement} node
 * @param {{look(right: number, down: number): void, wake(): void}} listener `look` is given pixels, and
 *   `wake` is called just before the wish changes.
 * @returns {() => Wish}
 */
export function followWalking(node, listener) {
  /** @type {Set<string>} */
  const held = new Set();
  let isHurried = false;
  let isPressedOn = false;
  let timer = 0;
  /** @type {{first: PointerEvent, last: PointerEvent} | undefined} */
  let drag;

  node.onkeydown = node.onkeyup = (event) => {
    const isPressed = event.type === 'keydown' && !event.ctrlKey && !event.metaKey && !event.altKey;
    listener.wake();
    isHurried = event.shiftKey;
    if (!KEYS[event.code] || !isPressed) return void held.delete(event.code);
    event.preventDefault();
    held.add(event.code);
  };
  node.onblur = () => held.clear();

  node.onpointerdown = (event) => {
    node.setPointerCapture(event.pointerId);
    drag = { first: event, last: event };
    clearTimeout(timer);
    timer = window.setTimeout(() => {
      listener.wake();
      isPressedOn = true;
    }, HOLD_MS);
  };
  node.onpointermove = (event) => {
    if (drag?.first.pointerId !== event.pointerId) return;
    const { first, last } = drag;
    if (Math.hypot(event.clientX - first.clientX, event.clientY - first.clientY) > HOLD_SLACK)
      clearTimeout(timer);
    listener.look(event.clientX - last.clientX, event.clientY - last.clientY);
    drag.last = event;
  };
  node.onlostpointercapture = () => {
    clearTimeout(timer);
    listener.wake();
    drag = undefined;
    isPressedOn = false;
  };

  return () => {
    const wish = { right: 0, ahead: isPressedOn ? 1 : 0, turn: 0, isHurried };
    for (const [part, sign] of [...held].flatMap((code) => (KEYS[code] ? [KEYS[code]] : [])))
      wish[part] = Math.sign(wish[part] + sign);
    return wish;
  };
}
