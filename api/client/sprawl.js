// A client for Sprawl, for browsers and Node.js 18 or later. One module, with no dependencies.
//
//   const job = await new Sprawl('http://localhost:8080').run('road', { seed: 7 });
//   image.src = job.url('png', { width: 800 });

/** @typedef {import('./params.js').Params} Params The parameters of each job type. */
/** @typedef {import('./params.js').Formats} Formats The formats of each job type, with their options. */
/** @typedef {keyof Params} TypeName */

/**
 * @typedef {object} Problem An RFC 9457 problem document.
 * @property {number} status
 * @property {string} code
 * @property {string} detail
 * @property {string} [title]
 * @property {{pointer: string, detail: string}[]} [errors]
 */

/**
 * @typedef {object} JobDocument
 * @property {string} id
 * @property {TypeName} type
 * @property {string | null} label
 * @property {Record<string, any>} params With every default filled in.
 * @property {'queued' | 'running' | 'succeeded' | 'failed' | 'canceled'} status
 * @property {number | null} queue_position
 * @property {{fraction: number, stage: string | null}} progress
 * @property {string} created_at
 * @property {string | null} started_at
 * @property {string | null} finished_at
 * @property {string | null} expires_at
 * @property {'gpu' | 'cpu' | null} device
 * @property {Record<'queue_ms' | 'load_ms' | 'compute_ms' | 'store_ms', number | null>} timings
 * @property {Record<string, any> | null} summary
 * @property {{code: string, detail: string}[]} warnings
 * @property {string | null} digest
 * @property {Problem | null} error
 * @property {Record<string, string>} links Absolute.
 */

/**
 * @template {TypeName} [T=TypeName]
 * @typedef {JobDocument & Results<T>} Job A job as it stood when it was read, and the way to its results.
 */

/**
 * @typedef {object} Abortable
 * @property {AbortSignal} [signal]
 */

/**
 * @typedef {object} SubmitOptions
 * @property {'auto' | 'gpu' | 'cpu'} [device]
 * @property {string} [label]
 * @property {string} [webhook] A URL to which the server POSTs the job once it has ended.
 * @property {string} [idempotencyKey] By default a new one, which makes retries safe.
 * @property {AbortSignal} [signal] Aborting also cancels the job.
 */

/**
 * @typedef {object} WaitOptions
 * @property {(job: JobDocument) => void} [onProgress] Called at each change, the last one included.
 * @property {AbortSignal} [signal] Aborting also cancels the job.
 * @property {boolean} [cancelOnAbort] If false, aborting only ends the wait, and the job runs on.
 */

/**
 * @typedef {object} Tensor
 * @property {string} dtype
 * @property {number[]} shape
 * @property {InstanceType<typeof TYPED_ARRAYS[keyof typeof TYPED_ARRAYS]>} data
 */

const TYPED_ARRAYS = {
  U8: Uint8Array,
  U16: Uint16Array,
  I32: Int32Array,
  U32: Uint32Array,
  I64: BigInt64Array,
  U64: BigUint64Array,
  F32: Float32Array,
  F64: Float64Array,
};

const RETRIED = [429, 502, 503, 504];
const FIRST_RETRY_MS = 200;
const LONGEST_RETRY_MS = 10_000;
const POLL_MS = 250;
const SILENT_STREAM_MS = 25_000; // the server sends a heartbeat every 10 s

/** A refusal, a job that failed or was canceled, or a server that cannot be reached (`status` 0). */
export class SprawlError extends Error {
  /**
   * @param {Problem} problem
   * @param {{job?: JobDocument, cause?: unknown}} [context]
   */
  constructor(problem, { job, cause } = {}) {
    super(problem.detail, cause === undefined ? undefined : { cause });
    this.name = 'SprawlError';
    this.problem = problem;
    this.status = problem.status;
    this.code = problem.code;
    this.job = job;
  }
}

/**
 * The methods of a job.
 * @template {TypeName} T
 */
export class Results {
  #client;
  #links;

  /**
   * @param {Sprawl} client
   * @param {Record<string, string>} links
   */
  constructor(client, links) {
    this.#client = client;
    this.#links = links;
  }

  /**
   * An absolute URL that needs no key, for an `<img>`, a link or a mesh loader.
   * @template {keyof Formats[T] & string} F
   * @param {F} format
   * @param {Formats[T][F] & {download?: boolean, wait?: number}} [options]
   * @returns {string}
   */
  url(format, options) {
    if (!Object.hasOwn(this.#links, format)) throw new RangeError(`this job has no format called ${format}`);
    const url = new URL(this.#links[format]);
    for (const [name, value] of Object.entries(options ?? {}))
      if (value !== undefined && value !== null) url.searchParams.set(name, String(value));
    return url.href;
  }

  /**
   * @template {keyof Formats[T] & string} F
   * @param {F} format
   * @param {Formats[T][F]} [options]
   * @param {Abortable} [abortable]
   * @returns {Promise<Blob>}
   */
  blob(format, options, { signal } = {}) {
    return this.#client.request(this.url(format, /** @type {any} */ (options)), { signal }, (reply) =>
      reply.blob(),
    );
  }

  /**
   * @param {Abortable} [abortable]
   * @returns {Promise<any>}
   */
  json({ signal } = {}) {
    return this.#client.request(this.#links.json, { signal }, (reply) => reply.json());
  }

  /**
   * The stored arrays: the quickest way to a large result.
   * @param {Abortable} [abortable]
   * @returns {Promise<Record<string, Tensor>>}
   */
  async arrays({ signal } = {}) {
    return readSafetensors(
      await this.#client.request(this.#links.safetensors, { signal }, (reply) => reply.arrayBuffer()),
    );
  }
}

export class Sprawl {
  /**
   * @param {string | URL} [baseUrl] By default the server that this module came from, or else a local one.
   * @param {{apiKey?: string, retries?: number}} [options] `retries` is for each request; 8 by default.
   */
  constructor(baseUrl, { apiKey, retries = 8 } = {}) {
    const own = import.meta.url?.startsWith('http') ? new URL('.', import.meta.url) : 'http://localhost:8080';
    this.baseUrl = new URL(baseUrl ?? own, globalThis.location?.href).href.replace(/\/?$/, '/');
    this.apiKey = apiKey;
    this.retries = retries;
  }

  /**
   * Submits a job and waits for it to succeed.
   * @template {TypeName} T
   * @param {T} type
   * @param {Params[T]} [params] A `File` or `Blob` among them, or as the `file` of one, is uploaded.
   * @param {SubmitOptions & WaitOptions} [options]
   * @returns {Promise<Job<T>>}
   */
  async run(type, params, options = {}) {
    return this.wait(await this.submit(type, params, options), options);
  }

  /**
   * @template {TypeName} T
   * @param {T} type
   * @param {Params[T]} [params]
   * @param {SubmitOptions} [options]
   * @returns {Promise<Job<T>>}
   */
  async submit(type, params, { device, label, webhook, idempotencyKey = newKey(), signal } = {}) {
    const body = JSON.stringify({
      type,
      params: await this.#uploadFiles(params ?? {}, signal),
      device,
      label,
      webhook,
    });
    const headers = { 'Content-Type': 'application/json', 'Idempotency-Key': idempotencyKey };
    // A submit that is under way is left to finish, since only its answer says which job to cancel.
    const sent = this.#retry(signal, () =>
      this.#fetch('v1/jobs', { method: 'POST', headers, body }, this.#readJob),
    );
    try {
      return /** @type {Job<T>} */ (await untilAborted(sent, signal));
    } catch (error) {
      sent.then((job) => this.cancel(job)).catch(ignore);
      throw error;
    }
  }

  /**
   * Resolves once the job has succeeded. Throws a SprawlError if it fails or is canceled.
   * @template {TypeName} T
   * @param {Job<T> | string} jobOrId
   * @param {WaitOptions} [options]
   * @returns {Promise<Job<T>>}
   */
  async wait(jobOrId, { onProgress, signal, cancelOnAbort = true } = {}) {
    let job = typeof jobOrId === 'string' ? await this.job(jobOrId) : /** @type {Job} */ (jobOrId);
    try {
      onProgress?.(job);
      if (onProgress && !hasEnded(job)) for await (job of this.#events(job, signal)) onProgress(job);
      while (!hasEnded(job)) {
        const url = new URL(job.links.self);
        if (!onProgress) url.searchParams.set('wait', '30');
        job = await this.request(url.href, { signal }, this.#readJob);
        onProgress?.(job);
        if (!hasEnded(job)) await sleep(POLL_MS, signal);
      }
      signal?.throwIfAborted();
    } catch (error) {
      if (cancelOnAbort && signal?.aborted && !hasEnded(job))
        await this.#fetch(job.links.cancel, { method: 'POST' }, this.#readJob).catch(ignore);
      throw error;
    }
    if (job.status === 'succeeded') return /** @type {Job<T>} */ (job);
    throw new SprawlError(
      job.error ?? { status: 409, code: 'job_canceled', detail: 'the job was canceled' },
      { job },
    );
  }

  /**
   * @param {string} id
   * @param {Abortable} [abortable]
   * @returns {Promise<Job>}
   */
  job(id, { signal } = {}) {
    return this.request(jobPath(id), { signal }, this.#readJob);
  }

  /**
   * Newest first.
   * @param {{status?: JobDocument['status'], type?: TypeName, label?: string, limit?: number, cursor?: string}} [filter]
   * @returns {Promise<{jobs: Job[], next_cursor: string | null}>}
   */
  jobs(filter = {}) {
    const pairs = Object.entries(filter).filter(([, value]) => value !== undefined && value !== null);
    const query = new URLSearchParams(pairs.map(([name, value]) => [name, String(value)]));
    return this.request(`v1/jobs?${query}`, {}, async (reply) => {
      const page = await reply.json();
      return {
        ...page,
        jobs: page.jobs.map((/** @type {JobDocument} */ job) => this.#jobOf(job, reply.url)),
      };
    });
  }

  /**
   * @param {JobDocument | string} jobOrId
   * @returns {Promise<Job>}
   */
  cancel(jobOrId) {
    // A job's own link holds a token, and so works without the key.
    const link = typeof jobOrId === 'string' ? `${jobPath(jobOrId)}/cancel` : jobOrId.links.cancel;
    return this.request(link, { method: 'POST' }, this.#readJob);
  }

  /**
   * Cancels a job, and removes it with its results.
   * @param {JobDocument | string} jobOrId
   * @returns {Promise<void>}
   */
  delete(jobOrId) {
    const id = typeof jobOrId === 'string' ? jobOrId : jobOrId.id;
    return this.request(jobPath(id), { method: 'DELETE' }, async () => {});
  }

  /**
   * @param {Blob | ArrayBuffer | ArrayBufferView} file
   * @param {Abortable} [abortable]
   * @returns {Promise<{id: string, size: number, expires_at: string}>}
   */
  upload(file, { signal } = {}) {
    const headers = { 'Content-Type': 'application/octet-stream' };
    return this.request(
      'v1/files',
      { method: 'POST', headers, body: /** @type {Blob} */ (file), signal },
      (reply) => reply.json(),
    );
  }

  /**
   * Each job type's schema, formats and examples.
   * @returns {Promise<any[]>}
   */
  types() {
    return this.request('v1/types', {}, async (reply) => (await reply.json()).types);
  }

  /**
   * Any request, with the key and with retries, which cover `read` too.
   * @template R
   * @param {string} path From the base URL, or a link.
   * @param {RequestInit} init
   * @param {(reply: Response) => Promise<R>} read
   * @returns {Promise<R>}
   */
  request(path, init, read) {
    return this.#retry(init.signal ?? undefined, () => this.#fetch(path, init, read));
  }

  /**
   * @template R
   * @param {string} path
   * @param {RequestInit} init
   * @param {(reply: Response) => Promise<R>} read
   * @returns {Promise<R>}
   */
  async #fetch(path, init, read) {
    const url = new URL(path, this.baseUrl);
    const headers = new Headers(init.headers);
    if (this.apiKey && url.href.startsWith(this.baseUrl)) authorize(headers, this.apiKey);
    try {
      const reply = await fetch(url, { ...init, headers });
      if (!reply.ok)
        throw Object.assign(new SprawlError(await readProblem(reply)), {
          retryAfter: Number(reply.headers.get('Retry-After')),
        });
      return await read(reply);
    } catch (cause) {
      init.signal?.throwIfAborted();
      if (!(cause instanceof TypeError)) throw cause;
      const detail = `cannot reach ${url.origin}: it is down, or does not allow this page's origin`;
      throw new SprawlError({ status: 0, code: 'unreachable', detail }, { cause });
    }
  }

  /**
   * @template R
   * @param {AbortSignal | undefined} signal
   * @param {() => Promise<R>} attempt
   * @returns {Promise<R>}
   */
  async #retry(signal, attempt) {
    for (let failures = 0; ; failures++) {
      signal?.throwIfAborted();
      try {
        return await attempt();
      } catch (error) {
        const isPassing =
          error instanceof SprawlError && (error.status === 0 || RETRIED.includes(error.status));
        if (!isPassing || failures >= this.retries) throw error;
        const backOff =
          Math.min(FIRST_RETRY_MS * 2 ** failures, LONGEST_RETRY_MS) * (0.5 + Math.random() / 2);
        await sleep(Math.max(backOff, 1000 * (Reflect.get(error, 'retryAfter') || 0)), signal);
      }
    }
  }

  /**
   * @param {object} params
   * @param {AbortSignal} [signal]
   */
  async #uploadFiles(params, signal) {
    const entries = Object.entries(params).map(async ([name, value]) => [
      name,
      await this.#uploadValue(value, signal),
    ]);
    return Object.fromEntries(await Promise.all(entries));
  }

  /**
   * @param {any} value Of one parameter, which may be a list of files.
   * @param {AbortSignal} [signal]
   * @returns {Promise<unknown>}
   */
  async #uploadValue(value, signal) {
    if (Array.isArray(value) && value.some(holdsBlob))
      return Promise.all(value.map((each) => this.#uploadValue(each, signal)));
    if (!holdsBlob(value)) return value;
    const reference = value instanceof Blob ? { file: value } : value;
    return { ...reference, file: (await this.upload(reference.file, { signal })).id };
  }

  /**
   * Yields the job at each change. Ends early, for polling to take over, if the stream fails or stalls.
   * @param {Job} job
   * @param {AbortSignal} [signal]
   * @returns {AsyncGenerator<Job>}
   */
  async *#events(job, signal) {
    signal?.throwIfAborted();
    const stream = new AbortController();
    const close = () => stream.abort();
    let stalled = setTimeout(close, 3000); // the first event comes at once, unless a proxy holds it back
    signal?.addEventListener('abort', close);
    try {
      const reply = await this.#fetch(job.links.events, { signal: stream.signal }, async (reply) => reply);
      for await (const data of eventData(reply)) {
        clearTimeout(stalled);
        stalled = setTimeout(close, SILENT_STREAM_MS);
        if (data) yield this.#jobOf(JSON.parse(data), reply.url);
      }
    } catch {
      signal?.throwIfAborted();
    } finally {
      clearTimeout(stalled);
      signal?.removeEventListener('abort', close);
      close();
    }
  }

  /** @type {(reply: Response) => Promise<Job>} */
  #readJob = async (reply) => this.#jobOf(await reply.json(), reply.url);

  /**
   * @param {JobDocument} document
   * @param {string} source The URL that it came from.
   * @returns {Job}
   */
  #jobOf(document, source) {
    const links = Object.fromEntries(
      Object.entries(document.links).map(([name, link]) => [name, new URL(link, source).href]),
    );
    return Object.assign(new Results(this, links), document, { links });
  }
}

/**
 * Reads a safetensors file into typed arrays, which share its memory where their alignment allows.
 * @param {ArrayBuffer} buffer
 * @returns {Record<string, Tensor>}
 */
export function readSafetensors(buffer) {
  const start = 8 + Number(new DataView(buffer).getBigUint64(0, true));
  const header = JSON.parse(new TextDecoder().decode(new Uint8Array(buffer, 8, start - 8)));
  delete header.__metadata__;
  const tensors = Object.entries(header).map(([name, { dtype, shape, data_offsets: offsets }]) => {
    const Type = TYPED_ARRAYS[/** @type {keyof typeof TYPED_ARRAYS} */ (dtype)];
    const [from, to] = [start + offsets[0], start + offsets[1]];
    const size = Type.BYTES_PER_ELEMENT;
    const data = from % size ? new Type(buffer.slice(from, to)) : new Type(buffer, from, (to - from) / size);
    return [name, { dtype, shape, data }];
  });
  return Object.fromEntries(tensors);
}

/**
 * The data of each server-sent event; empty for a heartbeat.
 * @param {Response} reply
 * @returns {AsyncGenerator<string>}
 */
async function* eventData(reply) {
  const reader = /** @type {ReadableStream<Uint8Array>} */ (reply.body).getReader();
  const decoder = new TextDecoder();
  let rest = '';
  for (let chunk = await reader.read(); !chunk.done; chunk = await reader.read()) {
    const events = (rest + decoder.decode(chunk.value, { stream: true })).split('\n\n');
    rest = events.pop() ?? '';
    for (const event of events)
      yield (
        event
          .split('\n')
          .find((line) => line.startsWith('data:'))
          ?.slice(5) ?? ''
      );
  }
}

/**
 * @param {Response} reply
 * @returns {Promise<Problem>} Made up from the status if the answer came from a proxy.
 */
async function readProblem(reply) {
  const problem = await reply.json().catch(ignore);
  return problem?.code
    ? problem
    : { status: reply.status, code: 'http_error', detail: `HTTP ${reply.status} ${reply.statusText}` };
}

/**
 * @param {Headers} headers
 * @param {string} apiKey
 */
function authorize(headers, apiKey) {
  try {
    headers.set('Authorization', `Bearer ${apiKey}`);
  } catch (cause) {
    const detail = 'the API key has a character that cannot be sent, such as a curly quote';
    throw new SprawlError({ status: 401, code: 'unauthorized', detail }, { cause });
  }
}

/** @param {string} id */
function jobPath(id) {
  return `v1/jobs/${encodeURIComponent(id)}`;
}

/** @param {any} value */
function holdsBlob(value) {
  return value instanceof Blob || value?.file instanceof Blob;
}

/** @param {JobDocument} job */
function hasEnded(job) {
  return job.status !== 'queued' && job.status !== 'running';
}

function ignore() {}

// Node.js 18 has no global crypto, and a key needs only to be unique.
function newKey() {
  return (
    Array.from({ length: 4 }, () => Math.random().toString(36).slice(2)).join('') + Date.now().toString(36)
  );
}

/**
 * @template R
 * @param {Promise<R>} promise
 * @param {AbortSignal} [signal]
 * @returns {Promise<R>}
 */
function untilAborted(promise, signal) {
  return new Promise((resolve, reject) => {
    const abort = () => reject(signal?.reason);
    if (signal?.aborted) abort();
    signal?.addEventListener('abort', abort);
    promise.then(resolve, reject).finally(() => signal?.removeEventListener('abort', abort));
  });
}

/**
 * @param {number} milliseconds
 * @param {AbortSignal} [signal]
 */
async function sleep(milliseconds, signal) {
  let timer;
  try {
    await untilAborted(new Promise((resolve) => (timer = setTimeout(resolve, milliseconds))), signal);
  } finally {
    clearTimeout(timer);
  }
}
