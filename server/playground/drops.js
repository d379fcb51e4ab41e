// Files dropped on the page. On a field that takes a file, they go to that field. Anywhere else, a file of
// OpenStreetMap's starts a city, images are segmented, a mesh gets a collider unless the page is at a job on
// points, and the rest are taken for points.
import { byId } from './dom.js';
import { setParameter } from './form.js';
import { referenceTo } from './input_control.js';
import { rulesIn } from './revisions.js';

/** @typedef {import('./playground.js').Playground} Playground */

const IMAGE_NAME = /\.(png|jpe?g|tiff?|webp|bmp|jp2|j2k|asc)$/i;
const MESH_NAME = /\.(obj|stl|glb|ply)$/i;
const TOWN_NAME = /\.(osm|pbf)$/i;
const FILE_FIELD = '#form .field[data-kind=input]';

/** @param {DragEvent} event */
function fieldUnder({ target }) {
  return target instanceof Element ? target.closest(FILE_FIELD) : null;
}

/** @param {DragEvent} event */
function carriesFiles(event) {
  return Boolean(event.dataTransfer?.types.includes('Files'));
}

/** @param {Element | null | undefined} target The field or the stage that would take a drop, if there is a drag. */
function markTarget(target) {
  for (const node of document.querySelectorAll('.drop-target'))
    if (node !== target) node.classList.remove('drop-target');
  target?.classList.add('drop-target');
}

/**
 * A real town brings its own size and place, so of the last city only the rules of growth are kept.
 * @param {Playground} playground
 * @param {File} file
 * @param {string} [remark]
 */
function openTown(playground, file, remark) {
  const { type, params, look } = playground.state.settings;
  const kept = type === 'road' ? { params: rulesIn(params), look } : {};
  playground.open(
    { ...kept, type: 'road', params: { ...kept.params, existing_roads: { file } } },
    { remark },
  );
}

/** @param {string} used The names of some files. */
function onlyUsed(used) {
  return `Of those files, only ${used} is used.`;
}

/**
 * The type and the parameter that a file goes to, if it is no image.
 * @param {File} file
 * @param {import('./state.js').JobType} current
 */
function takerOf(file, current) {
  if (current.schema.properties.points) return [current.name, 'points'];
  return MESH_NAME.test(file.name) ? ['collider', 'mesh'] : ['hull', 'points'];
}

/**
 * @param {Playground} playground
 * @param {File[]} files
 */
function openFiles(playground, files) {
  const town = files.find(({ name }) => TOWN_NAME.test(name));
  if (town) return openTown(playground, town, files.length > 1 ? onlyUsed(town.name) : undefined);
  const images = files.filter(({ type, name }) => type.startsWith('image/') || IMAGE_NAME.test(name));
  const { type: current } = playground.state;
  const [type, name] = images.length > 0 ? ['segment', 'image'] : takerOf(files[0], current);
  const value = referenceTo(
    playground.typeNamed(type).schema.properties[name],
    images.length > 0 ? images : files,
  );
  const isPartial = [value].flat().length < files.length;
  const used = [value]
    .flat()
    .map(({ file }) => file.name)
    .join(', ');
  playground.open({ type, params: { [name]: value } }, { remark: isPartial ? onlyUsed(used) : undefined });
}

/** @param {Playground} playground */
export function acceptDrops(playground) {
  /** @type {EventTarget | null} */
  let entered = null;

  document.ondragenter = document.ondragover = (event) => {
    if (!carriesFiles(event)) return;
    event.preventDefault();
    entered = event.target;
    markTarget(fieldUnder(event) ?? byId('stage'));
    // A folded group opens under a file, if it has a field for one.
    const group = event.target instanceof Element ? event.target.closest('details.group') : null;
    if (group?.querySelector(FILE_FIELD)) group.setAttribute('open', '');
  };

  // The next element is entered before the last is left, so only the latest one's leaving ends the drag.
  document.ondragleave = (event) => event.target === entered && markTarget(null);

  document.ondrop = (event) => {
    markTarget(null);
    const files = [...(event.dataTransfer?.files ?? [])];
    if (files.length === 0) return;
    event.preventDefault();
    const name = fieldUnder(event)?.getAttribute('data-name');
    if (name)
      setParameter(playground, name, referenceTo(playground.state.type.schema.properties[name], files));
    else openFiles(playground, files);
  };
}
