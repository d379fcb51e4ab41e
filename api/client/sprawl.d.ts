/**
 * Reads a safetensors file into typed arrays, which share its memory where their alignment allows.
 * @param {ArrayBuffer} buffer
 * @returns {Record<string, Tensor>}
 */
export function readSafetensors(buffer: ArrayBuffer): Record<string, Tensor>;
/** A refusal, a job that failed or was canceled, or a server that cannot be reached (`status` 0). */
export class SprawlError extends Error {
    /**
     * @param {Problem} problem
     * @param {{job?: JobDocument, cause?: unknown}} [context]
     */
    constructor(problem: Problem, { job, cause }?: {
        job?: JobDocument;
        cause?: unknown;
    });
    problem: Problem;
    status: number;
    code: string;
    job: JobDocument | undefined;
}
/**
 * The methods of a job.
 * @template {TypeName} T
 */
export class Results<T extends TypeName> {
    /**
     * @param {Sprawl} client
     * @param {Record<string, string>} links
     */
    constructor(client: Sprawl, links: Record<string, string>);
    /**
     * An absolute URL that needs no key, for an `<img>`, a link or a mesh loader.
     * @template {keyof Formats[T] & string} F
     * @param {F} format
     * @param {Formats[T][F] & {download?: boolean, wait?: number}} [options]
     * @returns {string}
     */
    url<F extends keyof Formats[T] & string>(format: F, options?: Formats[T][F] & {
        download?: boolean;
        wait?: number;
    }): string;
    /**
     * @template {keyof Formats[T] & string} F
     * @param {F} format
     * @param {Formats[T][F]} [options]
     * @param {Abortable} [abortable]
     * @returns {Promise<Blob>}
     */
    blob<F extends keyof Formats[T] & string>(format: F, options?: Formats[T][F], { signal }?: Abortable): Promise<Blob>;
    /**
     * @param {Abortable} [abortable]
     * @returns {Promise<any>}
     */
    json({ signal }?: Abortable): Promise<any>;
    /**
     * The stored arrays: the quickest way to a large result.
     * @param {Abortable} [abortable]
     * @returns {Promise<Record<string, Tensor>>}
     */
    arrays({ signal }?: Abortable): Promise<Record<string, Tensor>>;
    #private;
}
export class Sprawl {
    /**
     * @param {string | URL} [baseUrl] By default the server that this module came from, or else a local one.
     * @param {{apiKey?: string, retries?: number}} [options] `retries` is for each request; 8 by default.
     */
    constructor(baseUrl?: string | URL, { apiKey, retries }?: {
        apiKey?: string;
        retries?: number;
    });
    baseUrl: string;
    apiKey: string | undefined;
    retries: number;
    /**
     * Submits a job and waits for it to succeed.
     * @template {TypeName} T
     * @param {T} type
     * @param {Params[T]} [params] A `File` or `Blob` among them, or as the `file` of one, is uploaded.
     * @param {SubmitOptions & WaitOptions} [options]
     * @returns {Promise<Job<T>>}
     */
    run<T extends TypeName>(type: T, params?: Params[T], options?: SubmitOptions & WaitOptions): Promise<Job<T>>;
    /**
     * @template {TypeName} T
     * @param {T} type
     * @param {Params[T]} [params]
     * @param {SubmitOptions} [options]
     * @returns {Promise<Job<T>>}
     */
    submit<T extends TypeName>(type: T, params?: Params[T], { device, label, webhook, idempotencyKey, signal }?: SubmitOptions): Promise<Job<T>>;
    /**
     * Resolves once the job has succeeded. Throws a SprawlError if it fails or is canceled.
     * @template {TypeName} T
     * @param {Job<T> | string} jobOrId
     * @param {WaitOptions} [options]
     * @returns {Promise<Job<T>>}
     */
    wait<T extends TypeName>(jobOrId: Job<T> | string, { onProgress, signal, cancelOnAbort }?: WaitOptions): Promise<Job<T>>;
    /**
     * @param {string} id
     * @param {Abortable} [abortable]
     * @returns {Promise<Job>}
     */
    job(id: string, { signal }?: Abortable): Promise<Job>;
    /**
     * Newest first.
     * @param {{status?: JobDocument['status'], type?: TypeName, label?: string, limit?: number, cursor?: string}} [filter]
     * @returns {Promise<{jobs: Job[], next_cursor: string | null}>}
     */
    jobs(filter?: {
        status?: JobDocument["status"];
        type?: TypeName;
        label?: string;
        limit?: number;
        cursor?: string;
    }): Promise<{
        jobs: Job[];
        next_cursor: string | null;
    }>;
    /**
     * @param {JobDocument | string} jobOrId
     * @returns {Promise<Job>}
     */
    cancel(jobOrId: JobDocument | string): Promise<Job>;
    /**
     * Cancels a job, and removes it with its results.
     * @param {JobDocument | string} jobOrId
     * @returns {Promise<void>}
     */
    delete(jobOrId: JobDocument | string): Promise<void>;
    /**
     * @param {Blob | ArrayBuffer | ArrayBufferView} file
     * @param {Abortable} [abortable]
     * @returns {Promise<{id: string, size: number, expires_at: string}>}
     */
    upload(file: Blob | ArrayBuffer | ArrayBufferView, { signal }?: Abortable): Promise<{
        id: string;
        size: number;
        expires_at: string;
    }>;
    /**
     * Each job type's schema, formats and examples.
     * @returns {Promise<any[]>}
     */
    types(): Promise<any[]>;
    /**
     * Any request, with the key and with retries, which cover `read` too.
     * @template R
     * @param {string} path From the base URL, or a link.
     * @param {RequestInit} init
     * @param {(reply: Response) => Promise<R>} read
     * @returns {Promise<R>}
     */
    request<R>(path: string, init: RequestInit, read: (reply: Response) => Promise<R>): Promise<R>;
    #private;
}
/**
 * The parameters of each job type.
 */
export type Params = import("./params.js").Params;
/**
 * The formats of each job type, with their options.
 */
export type Formats = import("./params.js").Formats;
export type TypeName = keyof Params;
/**
 * An RFC 9457 problem document.
 */
export type Problem = {
    status: number;
    code: string;
    detail: string;
    title?: string | undefined;
    errors?: {
        pointer: string;
        detail: string;
    }[] | undefined;
};
export type JobDocument = {
    id: string;
    type: TypeName;
    label: string | null;
    /**
     * With every default filled in.
     */
    params: Record<string, any>;
    status: "queued" | "running" | "succeeded" | "failed" | "canceled";
    queue_position: number | null;
    progress: {
        fraction: number;
        stage: string | null;
    };
    created_at: string;
    started_at: string | null;
    finished_at: string | null;
    expires_at: string | null;
    device: "gpu" | "cpu" | null;
    timings: Record<"queue_ms" | "load_ms" | "compute_ms" | "store_ms", number | null>;
    summary: Record<string, any> | null;
    warnings: {
        code: string;
        detail: string;
    }[];
    digest: string | null;
    error: Problem | null;
    /**
     * Absolute.
     */
    links: Record<string, string>;
};
/**
 * A job as it stood when it was read, and the way to its results.
 */
export type Job<T extends TypeName = keyof import("./params.js").Params> = JobDocument & Results<T>;
export type Abortable = {
    signal?: AbortSignal | undefined;
};
export type SubmitOptions = {
    device?: "auto" | "cpu" | "gpu" | undefined;
    label?: string | undefined;
    /**
     * A URL to which the server POSTs the job once it has ended.
     */
    webhook?: string | undefined;
    /**
     * By default a new one, which makes retries safe.
     */
    idempotencyKey?: string | undefined;
    /**
     * Aborting also cancels the job.
     */
    signal?: AbortSignal | undefined;
};
export type WaitOptions = {
    /**
     * Called at each change, the last one included.
     */
    onProgress?: ((job: JobDocument) => void) | undefined;
    /**
     * Aborting also cancels the job.
     */
    signal?: AbortSignal | undefined;
    /**
     * If false, aborting only ends the wait, and the job runs on.
     */
    cancelOnAbort?: boolean | undefined;
};
export type Tensor = {
    dtype: string;
    shape: number[];
    data: InstanceType<(typeof TYPED_ARRAYS)[keyof typeof TYPED_ARRAYS]>;
};
declare namespace TYPED_ARRAYS {
    let U8: Uint8ArrayConstructor;
    let U16: Uint16ArrayConstructor;
    let I32: Int32ArrayConstructor;
    let U32: Uint32ArrayConstructor;
    let I64: BigInt64ArrayConstructor;
    let U64: BigUint64ArrayConstructor;
    let F32: Float32ArrayConstructor;
    let F64: Float64ArrayConstructor;
}
export {};
