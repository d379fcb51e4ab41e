// The start of the API reference: how the routes go together, with commands that run as they are.
import { element } from './dom.js';
import { prose } from './reference_schemas.js';
import { asJavaScript, curlCommand } from './snippets.js';

/** @param {string} text */
const heading = (text) => element('h3', {}, text);

/** @param {string} text */
const paragraph = (text) => element('p', {}, prose(text));

/** @param {string[]} lines */
const commands = (...lines) => element('pre', { class: 'shell' }, lines.join('\n'));

/**
 * @param {any} document The OpenAPI document.
 * @param {import('../sprawl.js').Sprawl} sprawl
 */
export function guide({ components: { securitySchemes, schemas } }, { baseUrl, apiKey }) {
  const curl = curlCommand(Boolean(apiKey));
  const request = { type: 'road', params: { seed: 7 } };
  return [
    heading('A first job'),
    paragraph(
      `Submit a job as JSON, read it until it has ended, then fetch its result. ${schemas.JobStatus.description}`,
    ),
    commands(
      `api=${baseUrl}v1`,
      `id=$(${curl} $api/jobs -d '${JSON.stringify(request)}' | jq -r .id)`,
      `${curl} "$api/jobs/$id?wait=60" | jq .status`,
      `${curl} "$api/jobs/$id/result.png?width=800" -o city.png`,
    ),
    paragraph(
      '`wait` holds the answer for a minute at most, so loop on `status`. A failed job has the reason in `error`. ' +
        "A format's options go in the query, and a parameter that is left out or `null` has its default.",
    ),
    element(
      'details',
      {},
      element('summary', {}, 'The same in JavaScript'),
      element('pre', {}, asJavaScript({ baseUrl, needsKey: Boolean(apiKey), request })),
    ),

    heading('Keys'),
    paragraph(`${securitySchemes.key.description} ${securitySchemes.token.description}`),

    heading('Giving a file'),
    paragraph(
      'An input is an upload, `{"file": "ID"}`; a part of the submit, named after its parameter; a `data:` URL; ' +
        'or a job that has succeeded, `{"job": "ID"}`. A file\'s format is told from its content.',
    ),
    commands(
      "printf 'x,y\\n0,0\\n4,0\\n4,3\\n' > points.csv",
      `file=$(${curl} $api/files --data-binary @points.csv | jq -r .id)`,
      `${curl} "$api/jobs?wait=60" -d '{"type":"hull","params":{"points":{"file":"'$file'"}}}' | jq .summary.area`,
      `${curl} "$api/jobs?wait=60" -F 'request={"type":"hull"}' -F points=@points.csv | jq .summary.area`,
    ),

    heading('Errors'),
    paragraph(
      'An error is a `Problem`, sent as `application/problem+json`. After a 429, a 503 or a lost connection, try again. ' +
        'An `Idempotency-Key` header makes that safe for a submit: the same key gives the same job.',
    ),
  ];
}
