// Undo and redo, over what the tools add to a city. The form's other settings stay as they are.
import { withoutLast } from './steering.js';

/** @typedef {import('./steering.js').Steering} Steering */
/** @typedef {{past: Steering[], future: Steering[]}} Trail The nearest to the present is last in each. */
/** @typedef {{steering: Steering, trail: Trail}} Move */

/** @type {Trail} */
export const NO_TRAIL = { past: [], future: [] };

const TEXT_FIELD = 'textarea, input:not([type=range], [type=checkbox], [type=color])';

/** @type {(trail: Trail, left: Steering) => Trail} */
export function trailAfter({ past }, left) {
  return { past: [...past, left], future: [] };
}

/**
 * A city from a link has no past, so it is taken apart piece by piece.
 * @type {(trail: Trail, present: Steering) => Move | undefined}
 */
export function undone({ past, future }, present) {
  const steering = past.at(-1) ?? withoutLast(present);
  return steering && { steering, trail: { past: past.slice(0, -1), future: [...future, present] } };
}

/** @type {(trail: Trail, present: Steering) => Move | undefined} */
export function redone({ past, future }, present) {
  const steering = future.at(-1);
  return steering && { steering, trail: { past: [...past, present], future: future.slice(0, -1) } };
}

/**
 * What a key asks for. A text field keeps its own undo, and a dialog hides the city.
 * @param {KeyboardEvent} event
 * @returns {'undo' | 'redo' | undefined}
 */
export function undoKeyOf({ key, ctrlKey, metaKey, shiftKey, altKey, target }) {
  const isTyping = target instanceof Element && target.matches(TEXT_FIELD);
  if (!(ctrlKey || metaKey) || altKey || isTyping || document.querySelector('dialog[open]')) return undefined;
  if (key.toLowerCase() === 'z') return shiftKey ? 'redo' : 'undo';
  return ctrlKey && key.toLowerCase() === 'y' ? 'redo' : undefined;
}
