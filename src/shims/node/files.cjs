// The program's `fs`. Its input and output live in memory; other files can only be read.
'use strict';

const { Buffer } = require('node:buffer');
const fs = require('node:fs');
const { resolve } = require('node:path');
const { cwd, platform } = require('node:process');
const { isUint8Array } = require('node:util').types;
const { stepDown } = require('./protocol.cjs');
const { Run } = require('./run.cjs');
const { facade, share } = require('./shared.cjs');
const { readLater } = require('./timers.cjs');

const OUTPUT_FILE = 196;

/** The descriptor behind each path that leads to one. @type {Map<string, number>} */
const streamPaths = new Map([[`/dev/fd/${OUTPUT_FILE}`, OUTPUT_FILE]]);
['stdin', 'stdout', 'stderr'].forEach((name, descriptor) => {
  streamPaths.set(`/dev/${name}`, descriptor).set(`/dev/fd/${descriptor}`, descriptor);
  if (platform === 'linux') streamPaths.set(`/proc/self/fd/${descriptor}`, descriptor);
});
for (const entry of fs.readdirSync('.', { withFileTypes: true })) {
  const descriptor = entry.isSymbolicLink()
    ? streamPaths.get(fs.readlinkSync(entry.name))
    : undefined;
  if (descriptor !== undefined) streamPaths.set(resolve(entry.name), descriptor);
}
const folder = cwd();

/** @param {unknown} path */
function streamAt(path) {
  if (typeof path !== 'string') return stepDown('it names a file by something other than a string');
  if (streamPaths.has(path)) return streamPaths.get(path);
  // `resolve` would tidy away the missing folder in `missing/../a.in`, and the slash in `a.in/`.
  const descriptor = streamPaths.get(resolve(folder, path));
  const isPlain = !/\.\.|\/\.?$/.test(path);
  if (descriptor === undefined ? /^\/+(dev|proc)\//.test(resolve(folder, path)) : !isPlain) {
    stepDown(`it opens ${path}`);
  }
  return descriptor;
}

/**
 * Options in their long form. Any but the `known` ones step down.
 * @param {any} options
 * @param {string[]} known
 * @returns {{ encoding?: BufferEncoding, flag?: string }}
 */
function optionsOf(options, known) {
  if (typeof options === 'string') return { encoding: /** @type {BufferEncoding} */ (options) };
  if (typeof options !== 'object' && options !== undefined) Run.current.abandon();
  for (const key of Object.keys(options ?? {})) {
    if (!known.includes(key)) stepDown(`it uses the file option ${key}`);
  }
  return options ?? {};
}

/** @param {unknown} descriptor */
function fileAt(descriptor) {
  const run = Run.live();
  return (typeof descriptor === 'number' && run.descriptors[descriptor]) || run.abandon();
}

/**
 * @param {unknown} path
 * @param {unknown} flag
 * @returns {import('./run.cjs').OpenFile}
 */
function open(path, flag) {
  const run = Run.live();
  const stream = streamAt(path);
  if (stream === undefined) stepDown(`it opens ${path}`);
  if (stream === 0 ? flag !== 'r' && flag !== 'rs' : flag !== 'w' && flag !== 'a') {
    stepDown(`it opens ${path} with the flag ${flag}`);
  }
  const inherited = stream === OUTPUT_FILE ? run.outputFile : fileAt(stream);
  // Elsewhere, to open /dev/fd/N duplicates the descriptor.
  if (platform !== 'linux') return inherited;
  if (flag === 'w') inherited.sink?.truncate();
  return { sink: inherited.sink, position: 0, appends: flag === 'a' };
}

/**
 * @param {unknown} value
 * @param {number} most
 */
function checkedCount(value, most) {
  const isValid =
    typeof value === 'number' && Number.isInteger(value) && value >= 0 && value <= most;
  return isValid ? value : Run.current.abandon();
}

/**
 * @param {import('./run.cjs').OpenFile} file
 * @param {number} most
 */
function take(file, most) {
  const run = Run.current;
  if (file.sink) run.abandon();
  if (run.isReading) stepDown('it reads its input in two ways at once');
  const bytes = run.input.subarray(file.position, file.position + most);
  file.position += bytes.length;
  return bytes;
}

/**
 * @param {import('./run.cjs').OpenFile} file
 * @param {unknown} data
 * @param {BufferEncoding} [encoding]
 */
function put(file, data, encoding) {
  const { sink } = file;
  if (!sink || (typeof data !== 'string' && !isUint8Array(data))) return Run.current.abandon();
  if (!file.appends && file.position !== sink.length) stepDown('it writes over its own output');
  const bytes = typeof data === 'string' ? Buffer.from(data, encoding) : data;
  sink.append(bytes);
  file.position = sink.length;
  return bytes.length;
}

/**
 * @param {any} source
 * @param {any} [options]
 */
function readFileSync(source, options) {
  const { encoding, flag = 'r' } = optionsOf(options, ['encoding', 'flag']);
  const isOpen = typeof source === 'number';
  if (!isOpen && flag === 'r' && streamAt(source) === undefined) {
    return fs.readFileSync(source, options);
  }
  const bytes = take(isOpen ? fileAt(source) : open(source, flag), Infinity);
  return encoding ? bytes.toString(encoding) : Buffer.from(bytes);
}

/**
 * @param {unknown} descriptor
 * @param {unknown} buffer
 * @param {any[]} range
 */
function readSync(descriptor, buffer, ...range) {
  const file = fileAt(descriptor);
  if (!isUint8Array(buffer) || buffer.length === 0) return Run.current.abandon();
  if (range.length === 1 && typeof range[0] !== 'object') return Run.current.abandon();
  const named =
    range.length > 1 ? { offset: range[0], length: range[1] ?? NaN, position: range[2] } : range[0];
  const offset = checkedCount(named?.offset ?? 0, buffer.length);
  const length = checkedCount(named?.length ?? buffer.length - offset, buffer.length - offset);
  const position = named?.position ?? -1;
  const from = position === -1 ? file : { ...file, position: checkedCount(position, 2 ** 32) };
  const bytes = take(from, length);
  buffer.set(bytes, offset);
  return bytes.length;
}

/**
 * @param {unknown} descriptor
 * @param {unknown} data
 * @param {any[]} rest
 */
function writeSync(descriptor, data, ...rest) {
  const file = fileAt(descriptor);
  const position = rest[typeof data === 'string' ? 0 : 2];
  if (position !== undefined && position !== null) stepDown('it writes at a position of its own');
  if (!isUint8Array(data)) return put(file, data, rest[1]);
  const offset = checkedCount(rest[0] ?? 0, data.length);
  const length = checkedCount(rest[1] ?? data.length - offset, data.length - offset);
  return put(file, data.subarray(offset, offset + length));
}

/**
 * @param {string} usualFlag
 * @returns {(target: unknown, data: unknown, options?: unknown) => void}
 */
function wholeFileWriter(usualFlag) {
  return (target, data, options) => {
    const { encoding, flag = usualFlag } = optionsOf(options, ['encoding', 'flag']);
    put(typeof target === 'number' ? fileAt(target) : open(target, flag), data, encoding);
  };
}

/**
 * @param {unknown} path
 * @param {unknown} [flag]
 */
function openSync(path, flag = 'r') {
  const file = open(path, flag);
  const { descriptors } = Run.current;
  // A fresh process may run out of descriptors.
  if (descriptors.filter(Boolean).length > 64) stepDown('it leaves many files open');
  const free = descriptors.indexOf(null);
  const descriptor = free < 0 ? descriptors.length : free;
  descriptors[descriptor] = file;
  return descriptor;
}

/** @param {number} descriptor */
function closeSync(descriptor) {
  fileAt(descriptor);
  Run.current.descriptors[descriptor] = null;
}

/**
 * @param {unknown} source
 * @param {any[]} rest Options, if any, and the callback.
 */
function readFile(source, ...rest) {
  const callback = rest.pop();
  if (typeof callback !== 'function') Run.current.abandon();
  if (typeof source !== 'number' && streamAt(source) !== 0) stepDown(`it opens ${source}`);
  readLater(() => callback(null, readFileSync(source, rest[0])));
}

/** What Node's own `ReadStream` calls in place of the system. */
const streamOperations = {
  /** @type {(path: string, flag: string, mode: number, done: Function) => void} */
  open: (path, flag, _mode, done) => readLater(() => done(null, openSync(path, flag))),
  /**
   * @type {(descriptor: number, buffer: Buffer, at: number, length: number, from: unknown,
   *   done: Function) => void}
   */
  read: (descriptor, buffer, at, length, from, done) =>
    readLater(() => done(null, readSync(descriptor, buffer, at, length, from), buffer)),
  /** @type {(descriptor: number, done: Function) => void} */
  close: (descriptor, done) => readLater(() => done(closeSync(descriptor))),
};

/**
 * @param {string | null} path
 * @param {object} options
 */
function inputStream(path, options) {
  const withOperations = /** @type {any} */ ({ ...options, fs: streamOperations });
  share(fs.ReadStream);
  share(streamOperations);
  return fs.createReadStream(/** @type {string} */ (path), withOperations);
}

/**
 * @param {string} path
 * @param {any} [options]
 */
function createReadStream(path, options) {
  if (options?.fd !== 0 && streamAt(path) !== 0) stepDown(`it opens ${path}`);
  return inputStream(path, optionsOf(options, ['encoding', 'fd', 'flags', 'highWaterMark']));
}

/** @param {unknown} descriptor */
function fstatSync(descriptor) {
  const { sink } = fileAt(descriptor);
  const size = (sink ?? Run.current.input).length;
  return facade('fs.Stats', fs.fstatSync(0), '', { size, isFile: () => true });
}

function makeFs() {
  const promises = facade('fs.promises', fs.promises, '', {
    /** @type {(path: unknown, options?: unknown) => Promise<unknown>} */
    readFile: (path, options) =>
      new Promise((fulfil) => {
        if (typeof path !== 'string') Run.current.abandon();
        readFile(
          path,
          options,
          /** @type {(error: null, data: unknown) => void} */ (_, data) => fulfil(data),
        );
      }),
  });
  return facade('fs', fs, 'constants', {
    appendFileSync: wholeFileWriter('a'),
    closeSync,
    createReadStream,
    /** @param {string} path */
    existsSync: (path) => fs.existsSync(path),
    fstatSync,
    openSync,
    promises,
    readFile,
    readFileSync,
    readSync,
    writeFileSync: wholeFileWriter('w'),
    writeSync,
  });
}

module.exports = { inputStream, makeFs, writeSync };
