// Compares two descriptions of what the program offers: JSON Schema, OpenAPI, and plain lists of names.

const WORDING = new Set(['description', 'summary', 'title', 'example', 'examples', 'x-group', 'version']);
const LOWER_BOUNDS = ['minimum', 'exclusiveMinimum', 'minItems', 'minLength'];
const UPPER_BOUNDS = ['maximum', 'exclusiveMaximum', 'maxItems', 'maxLength'];

const isObject = (value) => value !== null && typeof value === 'object';

function narrowedBounds(then, now, path) {
  const narrowed = [
    ...LOWER_BOUNDS.filter((key) => now[key] > (then[key] ?? -Infinity)),
    ...UPPER_BOUNDS.filter((key) => now[key] < (then[key] ?? Infinity)),
  ];
  return narrowed.map((key) => `${path}/${key} has narrowed`);
}

// Only what a client sends can be broken by requiring more.
function newRequirements(then, now, path) {
  const isSent = /^\/types\/|Request$|Params$/.test(path) && Array.isArray(now.required);
  const added = isSent ? now.required.filter((name) => !then.required?.includes(name)) : [];
  return added.map((name) => `${path} now requires ${name}`);
}

function lossesOfList(then, now, path) {
  return then.flatMap((item) => {
    const namesake = item?.name && now.find((other) => other.name === item.name);
    if (namesake) return losses(item, namesake, `${path}/${item.name}`);
    const isKept = now.some((other) => losses(item, other, path).length === 0);
    return isKept ? [] : [`${path} has lost ${JSON.stringify(item)}`];
  });
}

function lossesOfChoices(then, now, path) {
  return then.filter((choice) => !now.includes(choice)).map((choice) => `${path} has lost "${choice}"`);
}

function lossesOfObject(then, now, path) {
  // Under "properties" every key is a user's name, even "summary" or "maximum".
  const holdsNames = path.endsWith('/properties');
  const isFree = (key) => WORDING.has(key) || [...LOWER_BOUNDS, ...UPPER_BOUNDS].includes(key);
  const kept = Object.keys(then).filter((key) => holdsNames || !isFree(key));
  return [
    ...(holdsNames ? [] : [...narrowedBounds(then, now, path), ...newRequirements(then, now, path)]),
    ...kept.flatMap((key) => losses(then[key], now[key], `${path}/${key}`)),
  ];
}

/** A sentence for each thing that `then` offered and `now` does not. */
export function losses(then, now, path = '') {
  if (now === undefined) return [`${path} is gone`];
  if (path.startsWith('/flags/') && typeof then === 'string')
    return lossesOfChoices(then.split('|'), now.split('|'), path);
  if (Array.isArray(then) || Array.isArray(now)) return lossesOfList([then].flat(), [now].flat(), path);
  if (isObject(then) && isObject(now)) return lossesOfObject(then, now, path);
  return then === now ? [] : [`${path} was ${JSON.stringify(then)}, and is ${JSON.stringify(now)}`];
}
