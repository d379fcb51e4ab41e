// Arithmetic that JavaScript's Math lacks.

export const RADIANS = Math.PI / 180; // in a degree

/** @type {(value: number, low: number, high: number) => number} */
export const clamp = (value, low, high) => Math.min(Math.max(value, low), high);
