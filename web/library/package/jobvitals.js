// Loads the wasm, and feeds it from whatever a file is on this platform. `types.d.ts` says the rest.

import instantiate, { Files, Rules } from "./core.js";

/** @import { Input, Inputs, Options } from "./types.js" */

/** The wasm's memory never shrinks, so no more than this is copied into it at once. */
const CHUNK_BYTES = 1 << 20;

/** @type {Promise<unknown> | undefined} */
let loading;

/** @type {typeof import("./types.js").init} */
export async function init(wasm) {
  loading ??= (async () => instantiate({ module_or_path: wasm ?? (await ownWasm()) }))();
  try {
    await loading;
  } catch (error) {
    loading = undefined;
    throw error;
  }
}

function ownWasm() {
  const url = new URL("core_bg.wasm", import.meta.url);
  // Node cannot fetch a file. Unlike an import, this does not trouble a bundler.
  const files = /** @type {any} */ (globalThis).process?.getBuiltinModule?.("node:fs/promises");
  return files && url.protocol === "file:" ? files.readFile(url) : url;
}

/** @type {typeof import("./types.js").analyzeToJson} */
export function analyzeToJson(inputs, options = {}) {
  return withFiles([inputs], options, ([files], rules) => files.report(rules, options.attempts ?? false));
}

/** @type {typeof import("./types.js").analyze} */
export async function analyze(inputs, options) {
  return parse(await analyzeToJson(inputs, options));
}

/** @type {typeof import("./types.js").compare} */
export async function compare(before, after, options = {}) {
  return parse(await withFiles([before, after], options, ([first, second], rules) => first.compare(second, rules)));
}

/**
 * `JSON.parse` would round large integers, so they pass through it as marked strings. In indented JSON,
 * digits that end a line are a number, and no text from Rust starts with a lone surrogate.
 * @param {string} json
 */
function parse(json) {
  const marked = json.replace(/ (-?\d{16,})(?=,?\n)/g, (all, digits) =>
    Number.isSafeInteger(Number(digits)) ? all : ` "\udc00${digits}"`,
  );
  if (marked.length === json.length) return JSON.parse(json);
  return JSON.parse(marked, (_, value) => (typeof value === "string" && value[0] === "\udc00" ? BigInt(value.slice(1)) : value));
}

/**
 * @param {Inputs[]} groups
 * @param {Options} options
 * @param {(groups: Files[], rules: Rules) => string} answer
 */
async function withFiles(groups, { rules: file = "", set = {}, signal, onProgress, onWarning = console.warn }, answer) {
  await init();
  const rules = new Rules(file, Object.entries(set).map(([name, value]) => `${name}=${value}`));
  const all = groups.map(() => new Files());
  let toFree = [rules, ...all];
  try {
    rules.remarks().forEach((remark) => onWarning(remark));
    let bytes = 0;
    for (const [at, inputs] of groups.entries()) {
      for (const input of listOf(inputs)) {
        await read(all[at], input, (path, more) => {
          onProgress?.({ path, bytes: (bytes += more) });
          signal?.throwIfAborted();
        });
      }
    }
    signal?.throwIfAborted();
    return answer(all, rules);
  } catch (cause) {
    if (!(cause instanceof WebAssembly.RuntimeError)) throw cause;
    // They are still borrowed, so freeing them would throw in place of this.
    toFree = [];
    throw new Error("The analysis stopped, most likely because WebAssembly's 4 GiB of memory ran out.", { cause });
  } finally {
    toFree.forEach((held) => held.free());
  }
}

/** @param {any} inputs @returns {Iterable<Input>} */
function listOf(inputs) {
  return Symbol.iterator in Object(inputs) && typeof inputs !== "string" && !ArrayBuffer.isView(inputs) ? inputs : [inputs];
}

/**
 * A source that fails is listed as skipped, as the command lists it. The caller's mistakes are thrown.
 * @param {Files} files
 * @param {any} input
 * @param {(path: string, bytes: number) => void} advance
 */
async function read(files, input, advance) {
  const path = String(input?.path || input?.webkitRelativePath || input?.name || "-");
  const chunks = chunksOf(input?.data ?? input);
  files.begin(path);
  try {
    for (;;) {
      const next = await chunks.next().catch((error) => files.fail(String(error?.message ?? error)));
      if (!next) return;
      if (next.done) return files.end();
      const chunk = bytesOf(next.value);
      for (let from = 0; from < chunk.length; from += CHUNK_BYTES) {
        const part = chunk.subarray(from, from + CHUNK_BYTES);
        if (!files.feed(part)) return files.end();
        advance(path, part.length);
      }
    }
  } finally {
    await chunks.return(undefined);
  }
}

/** @param {any} data @returns {AsyncGenerator<unknown, void>} */
function chunksOf(data) {
  const source = isA(data, "Blob", "File") ? data.stream() : data;
  if (isA(source, "ReadableStream")) return readStream(source);
  const parts = Symbol.asyncIterator in Object(source) ? source : [bytesOf(source)];
  return (async function* () {
    yield* parts;
  })();
}

/** Not every browser can iterate over a stream. @param {ReadableStream} stream */
async function* readStream(stream) {
  const reader = stream.getReader();
  try {
    for (let next = await reader.read(); !next.done; next = await reader.read()) yield next.value;
  } finally {
    await reader.cancel();
  }
}

/**
 * `instanceof` misses what another frame or a test runner's context made.
 * @param {any} data
 * @param {string[]} kinds
 */
function isA(data, ...kinds) {
  return kinds.includes(data?.[Symbol.toStringTag]);
}

/** @param {any} data */
function bytesOf(data) {
  if (ArrayBuffer.isView(data)) return new Uint8Array(data.buffer, data.byteOffset, data.byteLength);
  if (isA(data, "ArrayBuffer")) return new Uint8Array(data);
  throw new TypeError("An input must be a Blob, a stream of bytes, or bytes. To read a path in Node, use fs.createReadStream");
}
