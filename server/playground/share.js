// A request as text: a link to this page, a curl command, JavaScript. None holds the key.

/**
 * @typedef {object} Settings
 * @property {string} type
 * @property {Record<string, any>} params Only what the user or the example has set.
 * @property {number} [example] The example that it began as.
 */

/** @param {unknown} value */
function isTooLongForLink(value) {
  return JSON.stringify(value).length > 500;
}

/**
 * In place of an example's own picture, a link names the example.
 * @param {Settings} settings
 * @param {Record<string, any>} [exampleParams]
 */
export function linkTo({ type, params, example }, exampleParams = {}) {
  const own = Object.entries(params).filter(
    ([name, value]) => value !== exampleParams[name] || !isTooLongForLink(value),
  );
  const query = new URLSearchParams({ type, params: JSON.stringify(Object.fromEntries(own)) });
  if (own.length < Object.keys(params).length) query.set('example', String(example));
  return new URL(`#${query}`, location.href).href;
}

/**
 * @param {string} hash
 * @param {any[]} types
 * @returns {Settings | undefined} Nothing for a link that makes no sense.
 */
export function readLink(hash, types) {
  const query = new URLSearchParams(hash.slice(1));
  const type = types.find(({ name }) => name === query.get('type'));
  const example = query.has('example') || !query.has('params') ? Number(query.get('example')) : undefined;
  const builtIn = Object.entries(type?.examples[example ?? -1]?.params ?? {}).filter(
    ([, value]) => !query.has('params') || isTooLongForLink(value),
  );
  try {
    return (
      type && {
        type: type.name,
        example,
        params: { ...Object.fromEntries(builtIn), ...JSON.parse(query.get('params') ?? '{}') },
      }
    );
  } catch {
    return undefined;
  }
}

/** @param {string} text */
function shellWord(text) {
  return `'${text.replaceAll("'", "'\\''")}'`;
}

/** @typedef {(request: Settings, baseUrl: string, hasKey: boolean) => string} Snippet */

/** @type {Snippet} */
export function asCurl({ type, params }, baseUrl, hasKey) {
  const curl = `curl -sS${hasKey ? ' -H "Authorization: Bearer $SPRAWL_KEY"' : ''}`;
  return [
    `id=$(${curl} ${shellWord(`${baseUrl}v1/jobs`)} -d ${shellWord(JSON.stringify({ type, params }))} | jq -r .id)`,
    `${curl} ${shellWord(`${baseUrl}v1/jobs/`)}"$id/result.png?wait=60" -o ${type}.png`,
  ].join('\n');
}

/** @type {Snippet} */
export function asJavaScript({ type, params }, baseUrl, hasKey) {
  return [
    `import { Sprawl } from '${baseUrl}sprawl.js';`,
    '',
    `const sprawl = new Sprawl('${baseUrl}'${hasKey ? ", { apiKey: 'YOUR KEY' }" : ''});`,
    `const job = await sprawl.run('${type}', ${JSON.stringify(params)});`,
    "console.log(job.summary, job.url('png'));",
  ].join('\n');
}
