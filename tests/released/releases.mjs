// Each folder here holds what one release stored and what it offered, as record.mjs wrote it down.
import { readFileSync, readdirSync } from 'node:fs';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { sprawl } from '../e2e/support/cli.mjs';

export const releasesFolder = fileURLToPath(new URL('.', import.meta.url));
export const releases = readdirSync(releasesFolder).filter((name) => /^\d+\.\d+\.\d+$/.test(name));

export const KEY = 'released-key';
export const OTHER_KEY = 'another-key';
export const SERVER_FLAGS = [`--api-key=${KEY},${OTHER_KEY}`, '--retention=36500d'];

export const readRecord = (release, name) =>
  JSON.parse(readFileSync(join(releasesFolder, release, name), 'utf8'));

function flagsOfCommands() {
  const sections = sprawl(['--help']).stdout.split(/^sprawl /m);
  const flagsIn = (text) =>
    [...text.matchAll(/^ {2}(--[\w-]+) (\S*)/gm)].map(([, name, value]) => [name, value]);
  return Object.fromEntries(
    sections.slice(1).map((text) => [text.split(' ')[0], Object.fromEntries(flagsIn(text))]),
  );
}

async function clientNames(server) {
  const source = (await server.get('/sprawl.js')).bytes.toString('base64');
  const module = await import(`data:text/javascript;base64,${source}`);
  return Object.fromEntries(
    Object.entries(module).map(([name, value]) => [name, Object.getOwnPropertyNames(value.prototype ?? {})]),
  );
}

/** All that a program written against this server may rely on. */
export async function describeSurface(server) {
  const { types } = (await server.get('/v1/types')).json;
  const metrics = (await server.get('/metrics')).bytes.toString();
  return {
    types: types.map((type) => ({ ...type, examples: undefined })),
    openapi: (await server.get('/openapi.json')).json,
    flags: flagsOfCommands(),
    metrics: [...metrics.matchAll(/^# TYPE (.*)/gm)].map(([, nameAndKind]) => nameAndKind),
    client: await clientNames(server),
  };
}
