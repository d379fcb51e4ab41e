// Downloads: the formats that apply to a job, each with its options, which begin as what is on the screen.
import { button, byId, closePanel, element, openPanel, toast } from './dom.js';
import { Fields } from './fields.js';
import { asSprawlError } from './outage.js';
import { draftsWithout, hasFaultyDraft, merged, showsResult } from './state.js';
import { faultsOf } from './wording.js';

/** @typedef {import('./playground.js').Playground} Playground */
/** @typedef {import('./state.js').Job} Job */
/** @typedef {import('./state.js').Schema} Schema */
/** @typedef {import('./state.js').Values} Values */

/** @type {Record<string, string[]>} An eye would overrule an angle, so setting the angle takes it away. */
const RIVALS = { azimuth: ['eye', 'look_at', 'fov'], elevation: ['eye', 'look_at', 'fov'] };

/**
 * Formats may give one name different meanings, as a map's layers and GeoJSON's have.
 * @param {Schema | undefined} schema
 * @param {unknown} value
 */
function accepts(schema, value) {
  const choices = schema?.['x-choices'];
  return (
    schema &&
    (!choices ||
      String(value)
        .split(',')
        .every((choice) => choices.includes(choice)))
  );
}

/**
 * The options that make a format show what the stage does.
 * @param {Playground} playground
 * @param {string} format
 * @returns {Values}
 */
export function screenOptions({ state, scene }, format) {
  const { properties } = state.type.format_details[format].options;
  const all = showsResult(state) ? { ...state.shown?.options, ...scene.viewpoint?.(state) } : {};
  return Object.fromEntries(Object.entries(all).filter(([name, value]) => accepts(properties[name], value)));
}

/**
 * The first byte is fetched beforehand. That makes the server write the file, and brings any refusal to the
 * page, which a plain link would not.
 * @param {Playground} playground
 * @param {string} url
 * @param {AbortSignal} [signal]
 */
async function save({ sprawl }, url, signal) {
  await sprawl.request(url, { headers: { Range: 'bytes=0-0' }, signal }, async (reply) =>
    reply.body?.cancel(),
  );
  element('a', { href: url, download: true }).click();
}

class DownloadForm {
  /** @type {{values: Values, drafts: Record<string, string>, error?: import('./state.js').SprawlError, isWriting?: boolean}} */
  #state;
  #fields;
  #problem = element('p', { class: 'error', role: 'alert' });
  #submit = element('button', { class: 'primary' });
  #playground;
  #job;
  #format;
  #properties;
  #closing;

  /**
   * @param {Playground} playground
   * @param {Job} job
   * @param {string} format
   * @param {Record<string, Schema>} properties
   */
  constructor(playground, job, format, properties) {
    this.#playground = playground;
    this.#job = job;
    this.#format = format;
    this.#properties = properties;
    this.#state = { values: screenOptions(playground, format), drafts: {} };
    this.#fields = new Fields('option', properties, {
      change: (name, value, id) => this.#change(name, value, id),
      draft: (id, fault) => this.#update({ drafts: { ...this.#state.drafts, [id]: fault } }),
    });
    const form = element(
      'form',
      { id: 'download', novalidate: true, onsubmit: (/** @type {Event} */ event) => this.#download(event) },
      element('p', { class: 'muted' }, playground.state.type.format_details[format].description),
      element('div', { class: 'options' }, this.#fields.nodes),
      element('footer', {}, this.#problem, this.#submit),
    );
    this.#update({});
    this.#closing = openPanel(`Download ${format.toUpperCase()}`, form, { isNarrow: true });
    this.#submit.focus({ preventScroll: true });
  }

  /** @param {Values} changes */
  #update(changes) {
    const { values, drafts, error, isWriting } = Object.assign(this.#state, changes);
    const faults = faultsOf(error, this.#properties);
    this.#fields.show({ values, drafts, faults });
    this.#problem.textContent = faults.map(({ text }) => text).join(' ');
    this.#submit.textContent = isWriting ? 'Writing the file…' : 'Download';
    this.#submit.ariaDisabled = String(Boolean(isWriting) || hasFaultyDraft({ drafts }));
  }

  /** @type {import('./fields.js').Listener['change']} */
  #change(name, value, id) {
    const overruled = Object.fromEntries((RIVALS[name] ?? []).map((rival) => [rival, undefined]));
    const values = merged(this.#state.values, { ...overruled, [name]: value });
    this.#update({ values, drafts: draftsWithout(this.#state.drafts, [id]), error: undefined });
  }

  /** @param {Event} event */
  async #download(event) {
    event.preventDefault();
    this.#submit.focus(); // leaving a field commits what is typed in it
    if (this.#submit.ariaDisabled === 'true') return;
    const url = this.#job.url(this.#format, { ...this.#state.values, download: true });
    this.#update({ isWriting: true, error: undefined });
    try {
      await save(this.#playground, url, this.#closing);
      closePanel();
    } catch (error) {
      if (this.#closing.aborted) return;
      this.#update({ isWriting: false, error: asSprawlError(error) });
      byId('download').querySelector('[aria-invalid=true]')?.scrollIntoView({ block: 'center' });
    }
  }
}

/**
 * A format's options that have an effect on a job. One that it shares with the look is offered in the same way.
 * @param {Playground} playground
 * @param {Job} job
 * @param {string} format
 */
function optionsOf({ scene, state }, job, format) {
  const { [format]: own, png } = state.type.format_details;
  const idle = scene.idleOptions?.(job) ?? [];
  const look = scene.lookOptions?.(state) ?? {};
  const options = Object.entries(own.options.properties).filter(([name]) => !idle.includes(name));
  return options.map(([name, schema]) => {
    const isShared = JSON.stringify(schema) === JSON.stringify(png.options.properties[name]);
    return [name, (isShared && look[name]) || schema];
  });
}

/**
 * A format without options is saved at once.
 * @param {Playground} playground
 * @param {Job} job
 * @param {string} format
 */
function choose(playground, job, format) {
  const options = optionsOf(playground, job, format);
  if (options.length > 0) return new DownloadForm(playground, job, format, Object.fromEntries(options));
  toast(`Writing the ${format} file…`);
  return save(playground, job.url(format, { download: true })).catch((error) =>
    toast(faultsOf(asSprawlError(error), {})[0].text),
  );
}

/**
 * @param {Playground} playground
 * @param {Job} job
 */
export function downloadButtons(playground, job) {
  return Object.entries(playground.typeNamed(job.type).format_details)
    .filter(([format, { media_type }]) => playground.scene.offers?.(job, format, media_type) ?? true)
    .map(([format, { description }]) =>
      button(format, () => choose(playground, job, format), { title: description }),
    );
}
