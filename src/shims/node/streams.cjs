// The standard streams and the console. Each run that uses them gets its own, of Node's classes.
'use strict';

const { Console } = require('node:console');
const process = require('node:process');
const { StringDecoder } = require('node:string_decoder');
const { format, inspect } = require('node:util');
const { inputStream, writeSync } = require('./files.cjs');
const { Run } = require('./run.cjs');
const { facade, share } = require('./shared.cjs');

const realConsole = console;
const mayColour = process.env.FORCE_COLOR !== undefined;

/**
 * @this {{ fd: number }}
 * @param {Buffer} chunk
 * @param {unknown} _encoding
 * @param {() => void} done
 */
function writeChunk(chunk, _encoding, done) {
  writeSync(this.fd, chunk);
  done();
}

/** @param {number} descriptor */
function outputStream(descriptor) {
  const real = /** @type {any} */ (process.stdout);
  const { _destroy, _isStdio, _type, destroySoon } = real;
  const stream = new (share(real.constructor))(descriptor, { autoClose: false });
  for (const method of [destroySoon, _destroy, writeChunk]) share(method);
  return Object.assign(stream, { _type, _isStdio, destroySoon, _destroy, _write: writeChunk });
}

/** @param {0 | 1 | 2} descriptor */
function standardStream(descriptor) {
  share(StringDecoder);
  return (Run.current.streams[descriptor] ??=
    descriptor === 0 ? inputStream(null, { fd: 0, autoClose: false }) : outputStream(descriptor));
}

/** @returns {any} */
function runConsole() {
  const [stdout, stderr] = /** @type {NodeJS.WritableStream[]} */ ([
    standardStream(1),
    standardStream(2),
  ]);
  return (Run.current.console ??= new Console(stdout, stderr));
}

/**
 * A `console.log` that builds no stream while the program cannot tell.
 * @param {string} name
 * @param {1 | 2} descriptor
 * @returns {(...values: unknown[]) => void}
 */
function printer(name, descriptor) {
  return (...values) => {
    const run = Run.live();
    if (run.console || mayColour) return runConsole()[name](...values);
    const line = `${format(...values)}\n`;
    const stream = /** @type {NodeJS.WritableStream | null} */ (run.streams[descriptor]);
    if (stream) stream.write(line);
    else writeSync(descriptor, line);
  };
}

function makeConsole() {
  share(inspect.defaultOptions);
  /** @type {Record<string, (...values: unknown[]) => void>} */
  const methods = {};
  for (const name of ['log', 'info', 'debug']) methods[name] = printer(name, 1);
  for (const name of ['error', 'warn']) methods[name] = printer(name, 2);
  const others =
    'assert clear count countReset dir group groupEnd table time timeEnd timeLog trace';
  for (const name of others.split(' '))
    methods[name] = (...values) => runConsole()[name](...values);
  return facade('console', realConsole, '', methods);
}

module.exports = { makeConsole, standardStream };
