// A request as a curl command or as JavaScript. Neither holds the key, and neither needs anything installed.

/**
 * @typedef {object} Recipe
 * @property {string} baseUrl
 * @property {boolean} needsKey
 * @property {{type: string, params: import('./state.js').Values}} request
 * @property {import('./state.js').Values[]} [revisions] The parameters of further jobs, each on the one before.
 * @property {import('./state.js').Values} [options] Of the picture.
 */

/** @param {string} text */
function shellWord(text) {
  return `'${text.replaceAll("'", "'\\''")}'`;
}

/** @type {(type: string, params: import('./state.js').Values) => string} A request on the job in `$id`. */
function revisionWord(type, params) {
  const ending = '"}}}';
  const text = JSON.stringify({ type, params: { ...params, existing_roads: { job: '' } } });
  return `${shellWord(text.slice(0, -ending.length))}"$id"${shellWord(ending)}`;
}

/** @param {boolean} needsKey */
export function curlCommand(needsKey) {
  return `curl -sS${needsKey ? ' -H "Authorization: Bearer $SPRAWL_KEY"' : ''}`;
}

/** @param {Recipe} recipe */
export function asCurl({ baseUrl, needsKey, request, revisions = [], options }) {
  const curl = curlCommand(needsKey);
  const query = new URLSearchParams({ ...options, wait: '60' });
  const jobs = shellWord(`${baseUrl}v1/jobs/`);
  /** @param {string} body */
  const submit = (body) => `id=$(${curl} ${shellWord(`${baseUrl}v1/jobs`)} -d ${body} | jq -r .id)`;
  return [
    submit(shellWord(JSON.stringify(request))),
    ...revisions.flatMap((params) => [
      `${curl} ${jobs}"$id?wait=60" -o /dev/null`,
      submit(revisionWord(request.type, params)),
    ]),
    `${curl} ${jobs}"$id/result.png?${query}" -o ${request.type}.png`,
  ].join('\n');
}

/**
 * Node.js cannot import from a server, a console has no `import` statement, and a plain script cannot `await`
 * at its top. So this uses only `fetch`, inside a function.
 * @param {Recipe} recipe
 */
export function asJavaScript({ baseUrl, needsKey, request, revisions = [], options = {} }) {
  const revising = `
  for (const params of ${JSON.stringify(revisions)})
    job = await run({ type: request.type, params: { ...params, existing_roads: { job: job.id } } });`;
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

  async function run(request) {
    let job = await call('v1/jobs', { method: 'POST', body: JSON.stringify(request) });
    while (!job.finished_at) job = await call(\`v1/jobs/\${job.id}?wait=60\`);
    if (job.status !== 'succeeded') throw new Error(job.error?.detail ?? job.status);
    return job;
  }

  ${revisions.length > 0 ? 'let' : 'const'} job = await run(request);${revisions.length > 0 ? revising : ''}

  const picture = new URL(job.links.png, server);
  for (const [name, value] of Object.entries(options)) picture.searchParams.set(name, value);
  console.log(job.summary, picture.href);
})();`;
}
