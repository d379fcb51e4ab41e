// The bar over a city: its views, its tools with their options, and Undo.
import { PAINTS, brushTool, radiusFor } from './brush.js';
import { CityCanvas } from './city_canvas.js';
import { button, element, press, svgElement } from './dom.js';
import { formsOf } from './input_control.js';
import { lassoTool, lastSite, regrowAgain } from './lasso.js';
import { roadTool, whyNoRoad } from './road_pen.js';
import { cleared, steeringOf, withoutLast } from './steering.js';
import { redone, undoKeyOf, undone } from './undo.js';

/** @typedef {import('./playground.js').Playground} Playground */
/** @typedef {import('./state.js').State} State */

/**
 * @typedef {object} Kit A tool with its options.
 * @property {import('./city_canvas.js').CityTool} tool
 * @property {HTMLElement[]} options
 * @property {(state: State) => void} [show]
 * @property {(state: State) => string} [whyNot]
 */

const MODES = ['Map', '3D', 'Walk', 'Paint', 'Draw road', 'Regrow'];
const BRUSH_RADII = { min: 0.004, max: 0.12, step: 0.002, value: 0.024 }; // shares of the world's longer side
const ARROWS = {
  Undo: 'M5.5 2.5L2 6l3.5 3.5M2 6h8a3.75 3.75 0 010 7.5H7',
  Redo: 'M10.5 2.5L14 6l-3.5 3.5M14 6H6a3.75 3.75 0 000 7.5h3',
};

/** @type {Record<string, string | undefined>} */
const HINTS = {
  Paint: 'Paint, and the city grows around it',
  'Draw road': 'Drag to draw a road, or click its corners. Its ends snap to other drawn roads',
  Regrow: 'Circle a district, or click its corners. The rest of the city stays as it is',
};

/**
 * @param {string | undefined} mode
 * @returns {string}
 */
export function hintFor(mode) {
  return HINTS[String(mode)] ?? 'Drag to move, scroll to zoom in on the streets';
}

/** @type {(label: string, choices: string[], first: string) => [HTMLElement, HTMLSelectElement]} */
function chooser(label, choices, first) {
  const options = choices.map((choice) => element('option', { selected: choice === first }, choice));
  const select = element('select', { id: `tool-${label.toLowerCase()}` }, options);
  return [element('label', {}, label, select), select];
}

/** @type {(playground: Playground) => Kit} */
function paintKit(playground) {
  let [paint] = PAINTS;
  const buttons = PAINTS.map((each) => {
    const node = button(each.name, () => choose(each), { class: 'quiet paint', title: each.help });
    node.style.setProperty('--tint', each.tint);
    return node;
  });
  const slider = element('input', { type: 'range', ...BRUSH_RADII, 'aria-label': 'Brush', oninput: show });
  const width = element('span', { class: 'count' });

  /** @param {import('./brush.js').Paint} chosen */
  function choose(chosen) {
    paint = chosen;
    show();
  }

  function show() {
    press(buttons, PAINTS.indexOf(paint));
    const { world_width = 0, world_height = 0 } = playground.state.shown?.job.params ?? {};
    const radius = radiusFor(slider.valueAsNumber, { width: world_width, height: world_height });
    slider.ariaValueText = width.textContent = `${(2 * radius).toLocaleString('en')} m`;
  }

  return {
    tool: brushTool(playground, () => ({ paint, share: slider.valueAsNumber })),
    options: [
      ...buttons,
      element('label', { class: 'brush', title: 'The width of the brush' }, slider, width),
    ],
    show,
  };
}

/** @type {(playground: Playground) => Kit} */
function roadKit(playground) {
  const forms = formsOf(playground.typeNamed('road').schema.properties.existing_roads);
  const line = forms.find(({ properties }) => properties?.lines)?.properties.lines.items;
  const [label, select] = chooser('Class', line.properties.class.enum, 'primary');
  return {
    tool: roadTool(playground, () => select.value),
    options: [label],
    whyNot: ({ settings }) => whyNoRoad(steeringOf(settings)),
  };
}

/** @type {(playground: Playground) => Kit} */
function regrowKit(playground) {
  const patterns = playground.typeNamed('road').schema.properties.pattern.enum.filter(Boolean);
  const [label, select] = chooser('Pattern', patterns, 'raster');
  const again = button('Again', () => regrowAgain(playground, select.value), {
    class: 'quiet',
    title: 'Grow the last district in this pattern, from another seed',
  });
  return {
    tool: lassoTool(playground, () => select.value),
    options: [label, again],
    show: ({ settings }) => (again.disabled = !lastSite(settings)),
  };
}

/** @type {(name: keyof typeof ARROWS, keys: string, onclick: () => void) => HTMLButtonElement} */
function arrowButton(name, keys, onclick) {
  const node = button('', onclick, { class: 'quiet arrow', 'aria-label': name, title: `${name} (${keys})` });
  const arrow = svgElement('path', { d: ARROWS[name] });
  node.append(svgElement('svg', { viewBox: '0 0 16 16', 'aria-hidden': 'true' }, arrow));
  return node;
}

/** @type {(playground: Playground, canvas: CityCanvas) => {nodes: HTMLElement[], show(state: State): void}} */
function undoButtons(playground, canvas) {
  // A line that is not finished is the latest thing to undo.
  const acts = { undo: () => canvas.drop() || playground.undo(), redo: () => playground.redo() };
  const undo = arrowButton('Undo', 'Ctrl+Z', acts.undo);
  const redo = arrowButton('Redo', 'Ctrl+Y', acts.redo);
  const clear = button('Clear', () => playground.steer(cleared(steeringOf(playground.state.settings))), {
    class: 'quiet',
    title: 'Take away all strokes, drawn roads and regrown districts',
  });
  document.addEventListener('keydown', (event) => {
    const act = playground.state.type.name === 'road' && undoKeyOf(event);
    if (!act) return;
    event.preventDefault();
    acts[act]();
  });
  return {
    nodes: [undo, redo, clear],
    show({ settings, trail }) {
      const steering = steeringOf(settings);
      undo.disabled = !undone(trail, steering);
      redo.disabled = !redone(trail, steering);
      clear.disabled = !withoutLast(steering);
    },
  };
}

/**
 * @param {Playground} playground
 * @returns {Pick<import('./scenes.js').Scene, 'tools' | 'showTools'>}
 */
export function roadTools(playground) {
  const finish = button('Finish', () => canvas.finish(), { class: 'primary' });
  const canvas = new CityCanvas(playground, ({ corners }) => (finish.hidden = corners.length < 2));
  const undoing = undoButtons(playground, canvas);
  const modes = MODES.map((mode) => button(mode, () => playground.setTools({ mode }), { class: 'quiet' }));
  const kits = new Map([
    ['Paint', paintKit(playground)],
    ['Draw road', roadKit(playground)],
    ['Regrow', regrowKit(playground)],
  ]);
  const reason = element('span', { id: 'tool-reason', role: 'status' });
  const allOptions = [...kits.values()].flatMap(({ options }) => options);
  const optionRow = element('div', { id: 'tool-options', class: 'bar' }, allOptions, finish, reason);

  return {
    tools: [element('div', { class: 'bar' }, modes, element('hr'), undoing.nodes), optionRow],

    showTools(state) {
      const { mode = MODES[0] } = state.tools;
      const kit = kits.get(mode);
      const whyNot = kit?.whyNot?.(state) ?? '';
      press(modes, MODES.indexOf(mode));
      undoing.show(state);
      kit?.show?.(state);
      optionRow.hidden = !kit;
      reason.textContent = whyNot;
      for (const node of allOptions) node.hidden = Boolean(whyNot) || !kit?.options.includes(node);
      canvas.use(whyNot ? undefined : kit?.tool);
    },
  };
}
