// A stand-in for S3 and STS on loopback that can be told to fail. It checks whose keys signed a request,
// but not the signature: tests/full/ leaves that to a real S3 server.
import { createHash } from 'node:crypto';
import { once } from 'node:events';
import http from 'node:http';
import { buffer } from 'node:stream/consumers';
import { scratch } from '../support/cli.mjs';

const UPLOAD_ID = 'an id/that+needs=escaping&more';

/** A fault that answers with an error document. */
export const refuse =
  (status, code, message = 'So says the mock.') =>
  (response) =>
    response
      .writeHead(status)
      .end(`\n <?xml version="1.0"?><Error><Code>${code}</Code><Message>${message}</Message></Error>`);

/** A fault that closes the connection without a word. */
export const drop = (response) => response.destroy();

/** A fault that closes the connection in the middle of a body. */
export const cutShort = (response) =>
  response.writeHead(200, { 'content-length': 1000 }).write('x', () => response.destroy());

const etagOf = (bytes) => `"${createHash('md5').update(bytes).digest('hex')}"`;

class MockAws {
  objects = new Map();
  /** The parts of each upload that is neither complete nor aborted, by its object's path. */
  uploads = new Map();
  /** The session token of each key id that is good. */
  keys = new Map([['static', undefined]]);
  /** What S3 was asked, as `{method, path, query, body, keyId, hasExpired}`. */
  requests = [];
  /** The forms that STS was sent. */
  forms = [];
  lifetimeSeconds = 3600;
  #faults = [];

  /** The next requests that `matches` accepts each meet one of `faults`. Returns those yet to be met. */
  inject(matches, faults) {
    this.#faults.push({ matches, faults });
    return faults;
  }

  async handle(incoming, response) {
    const { pathname: path, searchParams: query } = new URL(incoming.url, 'http://mock');
    const keyId = /Credential=([^/]*)/.exec(incoming.headers.authorization)?.[1];
    const request = { method: incoming.method, path, query, keyId, body: await buffer(incoming) };
    if (path !== '/sts') this.requests.push(request);
    const fault = this.#faults.find(({ matches, faults }) => faults.length > 0 && matches(request));
    if (fault) return fault.faults.shift()(response);
    if (path === '/sts') return this.#assumeRole(request, response);
    request.hasExpired =
      !this.keys.has(keyId) || this.keys.get(keyId) !== incoming.headers['x-amz-security-token'];
    if (request.hasExpired) return refuse(400, 'ExpiredToken', 'The provided token has expired.')(response);
    if (query.has('uploads') || query.has('uploadId')) return this.#serveParts(request, response);
    return this.#serveObject(request, response);
  }

  #assumeRole({ body }, response) {
    this.forms.push(Object.fromEntries(new URLSearchParams(String(body))));
    const id = `role-${this.forms.length}`;
    const token = `${id}/+=`.repeat(200);
    this.keys.set(id, token);
    const expiration = new Date(Date.now() + 1000 * this.lifetimeSeconds).toISOString();
    response.end(`<AssumeRoleWithWebIdentityResponse xmlns="https://sts.amazonaws.com/doc/2011-06-15/">
      <AssumeRoleWithWebIdentityResult><Credentials>
        <SessionToken>${token.replaceAll('+', '&#43;')}</SessionToken><SecretAccessKey>hunter2</SecretAccessKey>
        <Expiration>${expiration}</Expiration><AccessKeyId>${id}</AccessKeyId>
      </Credentials></AssumeRoleWithWebIdentityResult></AssumeRoleWithWebIdentityResponse>`);
  }

  #serveObject({ method, path, body }, response) {
    if (path === '/bucket/') return response.end('<ListBucketResult/>');
    if (method === 'GET' && !this.objects.has(path)) return refuse(404, 'NoSuchKey')(response);
    if (method === 'GET') return response.end(this.objects.get(path));
    if (method === 'PUT') this.objects.set(path, body);
    else this.objects.delete(path);
    return response.end();
  }

  #serveParts({ method, path, query, body }, response) {
    if (query.has('uploads')) {
      this.uploads.set(path, []);
      return response.end(`<Result><UploadId>${UPLOAD_ID.replace('&', '&amp;')}</UploadId></Result>`);
    }
    const parts = this.uploads.get(path);
    if (!parts || query.get('uploadId') !== UPLOAD_ID) return refuse(404, 'NoSuchUpload')(response);
    if (method === 'PUT') {
      parts[query.get('partNumber') - 1] = body;
      return response.writeHead(200, { etag: etagOf(body) }).end();
    }
    this.uploads.delete(path);
    if (method === 'DELETE') return response.writeHead(204).end();
    this.objects.set(path, Buffer.concat(parts));
    return response.end('<Result><ETag>"whole"</ETag></Result>');
  }
}

/** Starts a mock that is stopped when the test `t` ends. Its `env` leads to it, and holds no credentials. */
export async function startMockAws(t) {
  const mock = new MockAws();
  const server = http.createServer((request, response) =>
    mock.handle(request, response).catch(() => response.destroy()),
  );
  await once(server.listen(0, '127.0.0.1').unref(), 'listening');
  t.after(() => {
    server.close();
    server.closeAllConnections();
  });
  const url = `http://127.0.0.1:${server.address().port}`;
  const inherited = Object.keys(process.env).filter((name) => name.startsWith('AWS_'));
  mock.env = {
    ...Object.fromEntries(inherited.map((name) => [name, undefined])),
    HOME: scratch(),
    AWS_ENDPOINT_URL_S3: url,
    AWS_ENDPOINT_URL_STS: `${url}/sts`,
  };
  return mock;
}
