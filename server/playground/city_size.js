// A map with a place on Earth gives a city its true size, which may be that of a small country. So the user is
// asked before such a city is grown.

/** @typedef {import('./state.js').Values} Values */

const LARGE_AREA = 30_000 ** 2; // square metres
const TOWN_SIDE = 8000; // metres, of the longer side of a world that is scaled down

/**
 * Only the server can read a map's coordinate system. It settles a world's size as it accepts a job, so one
 * that grows next to nothing is submitted, and deleted at once.
 * @param {import('../sprawl.js').Sprawl} sprawl
 * @param {Values} request
 * @param {AbortSignal} signal
 */
async function measure(sprawl, request, signal) {
  // Existing roads count among the edges, and too many of them are refused.
  const least = request.existing_roads
    ? { max_highway_derivation: 1, max_street_derivation: 0 }
    : { max_edges: 1 };
  const job = await sprawl.submit('road', { ...request, ...least, buildings: false }, { signal });
  await sprawl.delete(job);
  return { width: job.params.world_width, height: job.params.world_height };
}

/**
 * The parameters that may have a place on Earth.
 * @param {Values} params
 */
function placedIn(params) {
  const isInMetres = (/** @type {Values} */ value) => value.lines || value.polygons;
  const isShapes = (/** @type {string} */ name) => name === 'existing_roads' || name === 'site';
  return Object.keys(params).filter(
    (name) => params[name] && (name.endsWith('_map') || (isShapes(name) && !isInMetres(params[name]))),
  );
}

/** @param {number} metres */
function kilometres(metres) {
  return (metres / 1000).toLocaleString('en', { maximumFractionDigits: 0 });
}

/**
 * @param {{width: number, height: number}} size
 * @returns {import('./state.js').Question}
 */
function questionFor({ width, height }) {
  const townWidth = Math.round((TOWN_SIDE * width) / Math.max(width, height));
  return {
    text: `This map covers ${kilometres(width)} × ${kilometres(height)} km. A city of that size is slow to grow and to draw.`,
    answers: [
      { label: `Scale it down to ${kilometres(TOWN_SIDE)} km`, changes: { world_width: townWidth } },
      { label: 'Grow it at its true size', changes: { world_width: width } },
    ],
  };
}

/**
 * @param {import('../sprawl.js').Sprawl} sprawl
 * @returns {import('./scenes.js').Scene['ask']}
 */
export function askAboutSize(sprawl) {
  let measured = { ground: '', size: { width: 0, height: 0 } };
  return async (params, request, signal) => {
    const maps = placedIn(params);
    const hasSize = params.world_width || params.world_height || params.existing_roads?.job;
    if (maps.length === 0 || hasSize) return undefined;
    const ground = JSON.stringify([request.bounds, ...maps.map((map) => request[map])]);
    if (ground !== measured.ground) measured = { ground, size: await measure(sprawl, request, signal) };
    return measured.size.width * measured.size.height > LARGE_AREA ? questionFor(measured.size) : undefined;
  };
}
