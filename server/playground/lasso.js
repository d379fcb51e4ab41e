// The tool that circles a district, which then grows again as a revision of the city.
import { dotMark, lineMark } from './marks.js';
import { REACH, lineOfSketch, readSketch } from './pen.js';
import { rounded, simplified } from './polyline.js';
import { steeringOf, withRevision, withoutLast } from './steering.js';

/** @typedef {import('./playground.js').Playground} Playground */
/** @typedef {import('./state.js').Settings} Settings */

const OUTLINE_SLACK = 1.5; // pixels; whole streets are regrown, so an outline need not be fine
const NOT_A_DISTRICT = 'That line has nothing inside it. Draw a ring around the district.';

/**
 * One that the city has not had, so that a district comes out anew even in its old pattern.
 * @param {Playground} playground
 */
function nextSeed({ state: { settings, type } }) {
  const seeds = [settings.params.seed, ...(settings.revisions ?? []).map(({ seed }) => seed)];
  const latest = seeds.filter(Number.isInteger).at(-1) ?? 0;
  return latest < type.schema.properties.seed.maximum ? latest + 1 : 0;
}

/**
 * The district that was regrown last, if nothing has been done since.
 * @param {Settings} settings
 */
export function lastSite({ revisions }) {
  return revisions?.at(-1)?.site;
}

/**
 * Grows the last district in another way, in place of the way that it has.
 * @param {Playground} playground
 * @param {string} pattern
 */
export function regrowAgain(playground, pattern) {
  const { settings } = playground.state;
  const [site, before] = [lastSite(settings), withoutLast(steeringOf(settings))];
  if (site && before) playground.steer(withRevision(before, { site, pattern, seed: nextSeed(playground) }));
}

/**
 * @param {Playground} playground
 * @param {() => string} chosenPattern
 * @returns {import('./city_canvas.js').CityTool}
 */
export function lassoTool(playground, chosenPattern) {
  /** @param {import('./polyline.js').Point[]} ring */
  function regrow(ring) {
    const revision = { site: { polygons: [ring] }, pattern: chosenPattern(), seed: nextSeed(playground) };
    playground.steer(withRevision(steeringOf(playground.state.settings), revision));
  }
  return {
    lift(sketch, { pixel }) {
      const { points, isFinished } = readSketch(sketch, pixel);
      if (!isFinished) return points;
      const isStraight = simplified(points, (REACH * pixel) / 2).length < 3;
      const ring = rounded(simplified(points, OUTLINE_SLACK * pixel));
      if (isStraight || new Set(ring.map(String)).size < 3) playground.remark(NOT_A_DISTRICT);
      else regrow(ring);
      return [];
    },

    marks(sketch) {
      const line = lineOfSketch(sketch);
      const rings = line.length > 0 ? [line] : (lastSite(playground.state.settings)?.polygons ?? []);
      return [
        ...rings.map((ring) => lineMark('district', ring, { isClosed: true })),
        ...sketch.corners.map(dotMark),
      ];
    },
  };
}
