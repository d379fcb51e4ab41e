// Loads a large library when a view first needs it. It is undefined if the server is away, and has no exports if
// the build could not fetch it.

let failedLoads = 0;

/**
 * A browser remembers that an import failed, so each try after an outage needs an address of its own.
 * @param {string} file
 */
async function load(file) {
  try {
    return await import(`./${file}${failedLoads > 0 ? `?try=${failedLoads}` : ''}`);
  } catch {
    failedLoads++;
    return undefined;
  }
}

/** @returns {Promise<typeof import('./three.js') | undefined>} */
export const loadThree = () => load('three.js');

/** @returns {Promise<typeof import('./maplibre.js') | undefined>} */
export const loadMapLibre = () => load('maplibre.js');
