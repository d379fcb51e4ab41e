// Paints on a city's map, and shows the strokes that the city on the stage does not have yet.
import { contextOf } from './dom.js';
import { PAINTS, PaintedMap, changesForStroke, drawStroke, mapSize, strokesIn } from './painted_map.js';
import { hasFaultyDraft } from './state.js';

/** @typedef {import('./state.js').State} State */

/**
 * A stroke belongs to the city that the user sees. So that city must be the one for the settings, apart from
 * strokes that it has yet to take in.
 * @param {State} state
 */
export function canPaint(state) {
  const { shown, settings } = state;
  if (!shown || hasFaultyDraft(state)) return false;
  const [now, then] = [settings.params, shown.settings.params];
  /** @param {string} name */
  function isOnlyPainted(name) {
    const file = now[name]?.file;
    if (!(file instanceof PaintedMap)) return name === 'bounds' && now.bounds === shown?.job.params.bounds;
    const seen = then[name]?.file;
    if (!(seen instanceof PaintedMap)) return file.city.id === shown?.job.id;
    return file.city === seen.city && seen.strokes.every((stroke) => file.strokes.includes(stroke));
  }
  return Object.keys({ ...now, ...then }).every((name) => now[name] === then[name] || isOnlyPainted(name));
}

export class Brush {
  #playground;
  /** @type {{stroke: import('./painted_map.js').Stroke, params: State['settings']['params']} | undefined} */
  #underWay;

  /** @param {import('./playground.js').Playground} playground */
  constructor(playground) {
    this.#playground = playground;
  }

  /**
   * @param {import('./map_view.js').Place} start
   * @param {number} radius
   * @returns {import('./map_view.js').Stroke}
   */
  begin(start, radius) {
    const { tools, settings } = this.#playground.state;
    const stroke = { paint: PAINTS[String(tools.mode)], radius, places: [start] };
    this.#underWay = { stroke, params: settings.params };
    this.showStrokes();
    return {
      extend: (place) => {
        const drawn = stroke.places.push(place) - 1;
        if (this.#liveStroke())
          drawStroke(contextOf(this.#playground.stage.overlay), stroke, stroke.paint.tint, drawn);
      },
      end: (isWhole) => {
        const { settings, shown } = this.#playground.state;
        const counts = isWhole && this.#liveStroke();
        this.#underWay = undefined;
        if (counts && shown) this.#playground.change(changesForStroke(stroke, settings.params, shown.job));
        else if (settings.type === 'road') this.showStrokes();
      },
    };
  }

  showStrokes() {
    const { state, stage } = this.#playground;
    const { shown, settings } = state;
    if (!shown || !canPaint(state)) {
      stage.overlay.width = 0;
      return;
    }
    const context = contextOf(Object.assign(stage.overlay, mapSize(shown.job)));
    const grown = strokesIn(shown.settings.params);
    const waiting = strokesIn(settings.params).filter((stroke) => !grown.includes(stroke));
    for (const stroke of [...waiting, this.#liveStroke()])
      if (stroke) drawStroke(context, stroke, stroke.paint.tint);
  }

  /** The stroke under the pointer, unless the settings have changed since it began. */
  #liveStroke() {
    return this.#underWay?.params === this.#playground.state.settings.params
      ? this.#underWay.stroke
      : undefined;
  }
}
