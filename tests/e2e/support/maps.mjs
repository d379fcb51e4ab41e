// Shows a road job's map as the job has read it.
import assert from 'node:assert/strict';
import { readSafetensors, run, sprawl } from './cli.mjs';

const parameters = {
  water: 'water_bodies_map',
  elevation: 'elevation_map',
  population: 'population_density_map',
};

/** A job's warnings, as the detail of each by its code. */
export const warningsOf = (job) => Object.fromEntries(job.warnings.map(({ code, detail }) => [code, detail]));

/** `name` is that of the stored array. `at` takes shares of the world's width, and of its height from the north. */
export function loadMap(name, map, params) {
  const request = { type: 'road', params: { [parameters[name]]: map, max_edges: 1, ...params } };
  const { job, files } = run(request, ['safetensors']);
  job.warnings = job.warnings.filter(({ code }) => !/^(max_edges_reached|no_room|no_streets)$/.test(code));
  const { data, shape } = readSafetensors(files.safetensors)[name];
  const [height, width] = shape;
  const at = (x, y) => data[Math.floor(y * height) * width + Math.floor(x * width)];
  return {
    job,
    width,
    height,
    at,
    warnings: warningsOf(job),
    get samples() {
      return [...data];
    },
  };
}

/** The message of a request that must be refused, or fail. */
export function refusalOf(params, type = 'road') {
  const { status, stderr } = sprawl(['run', '-'], { input: JSON.stringify({ type, params }) });
  assert.ok(status === 1 || status === 2, `exit ${status}: ${stderr}`);
  return stderr;
}
