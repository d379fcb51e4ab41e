// A request as a curl command or as JavaScript. Neither holds the key, and neither needs anything installed.

/**
 * @typedef {object} Recipe
 * @property {string} baseUrl
 * @property {boolean} needsKey
 * @property {{type: string, params: import('./state.js').Values}} request
 * @property {import('./state.js').Values} [options] Of the picture.
 */

/** @param {string} text */
function shellWord(text) {
  return `'${text.replaceAll("'", "'\\''")}'`;
}

/** @param {Recipe} recipe */
export function asCurl({ baseUrl, needsKey, request, options }) {
  const curl = `curl -sS${needsKey ? ' -H "Authorization: Bearer $SPRAWL_KEY"' : ''}`;
  const query = new URLSearchParams({ ...options, wait: '60' });
  return [
    `id=$(${curl} ${shellWord(`${baseUrl}v1/jobs`)} -d ${shellWord(JSON.stringify(request))} | jq -r .id)`,
    `${curl} ${shellWord(`${baseUrl}v1/jobs/`)}"$id/result.png?${query}" -o ${request.type}.png`,
  ].join('\n');
}

/**
 * Node.js cannot import from a server, a console has no `import` statement, and a plain script cannot `await`
 * at its top. So this uses only `fetch`, inside a function.
 * @param {Recipe} recipe
 */
export function asJavaScript({ baseUrl, needsKey, request, options = {} }) {
  const key = "\n  const key = globalThis.process ? process.env.SPRAWL_KEY : prompt('API key');";
  const init = needsKey ? '{ ...init, headers: { Authorization: `Bearer ${key}` } }' : 'init';
  return `(async () => {
  const server = ${JSON.stringify(baseUrl)};${needsKey ? key : ''}
  const request = ${JSON.stringify(request)};
  const options = ${JSON.stringify(options)};

  async function call(path, init) {
    const reply = await fetch(server + path, ${init});
    const body = await reply.json();
    if (!reply.ok) throw new Error(body.detail);
    return body;
  }

  let job = await call('v1/jobs', { method: 'POST', body: JSON.stringify(request) });
  while (!job.finished_at) job = await call(\`v1/jobs/\${job.id}?wait=60\`);
  if (job.status !== 'succeeded') throw new Error(job.error?.detail ?? job.status);

  const picture = new URL(job.links.png, server);
  for (const [name, value] of Object.entries(options)) picture.searchParams.set(name, value);
  console.log(job.summary, picture.href);
})();`;
}
