// Takes examples from the manual, and runs its commands.
import { execFile } from 'node:child_process';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { promisify } from 'node:util';
import { environment, root } from '../e2e/support/cli.mjs';

export const readPage = (page) => readFileSync(join(root, page), 'utf8');

/** The code blocks of one language in a page's text. */
export const blocksOf = (text, language) =>
  [...text.matchAll(new RegExp(`^\`\`\`${language}\n(.*?)^\`\`\``, 'gms'))].map(([, code]) => code);

/** Makes an example call the test's server in place of the usual address. */
export const aimedAt = (server, code) => code.replaceAll('localhost:8080', `127.0.0.1:${server.port}`);

/** Runs a program to its end without blocking, since a server's log must be read meanwhile. */
export const execute = promisify(execFile);

/** Runs commands in a folder, which comes first on the PATH. The first that fails rejects. */
export const runCommands = (script, cwd) =>
  execute('bash', ['-eo', 'pipefail', '-c', script], {
    cwd,
    env: { ...environment, PATH: `${cwd}:${process.env.PATH}` },
  });
