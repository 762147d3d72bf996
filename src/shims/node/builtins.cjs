// The allow-list of Node's own modules.
'use strict';

const { makeFs } = require('./files.cjs');
const { programConsole } = require('./globals.cjs');
const { programPerformance, programProcess } = require('./process.cjs');
const { stepDown } = require('./protocol.cjs');
const { facade, share } = require('./shared.cjs');
const { timerFunctions } = require('./timers.cjs');

/**
 * @param {string} name
 * @param {string} harmless
 * @param {object} [replacements]
 */
function part(name, harmless, replacements = {}) {
  return facade(name, require(name), harmless, replacements);
}

/** @type {Map<string, () => any>} */
const MAKERS = new Map(
  Object.entries({
    assert: () => require('node:assert'),
    'assert/strict': () => require('node:assert/strict'),
    buffer: () => part('buffer', 'Buffer constants kMaxLength'),
    console: () => programConsole,
    events: () => require('node:events'),
    fs: makeFs,
    'fs/promises': () => builtin('fs').promises,
    os: () => part('os', 'EOL endianness platform type'),
    path: () => require('node:path'),
    perf_hooks: () => part('perf_hooks', '', { performance: programPerformance() }),
    process: () => programProcess,
    readline: () => require('node:readline'),
    'readline/promises': () => require('node:readline/promises'),
    stream: () => part('stream', 'Duplex PassThrough Readable Transform Writable'),
    string_decoder: () => require('node:string_decoder'),
    timers: () =>
      part('timers', 'clearImmediate clearInterval clearTimeout', { ...timerFunctions }),
    util: () =>
      part('util', 'TextDecoder TextEncoder format inherits inspect isDeepStrictEqual promisify'),
  }),
);

/** @type {Map<string, unknown>} */
const made = new Map();

/**
 * @param {string} name Without `node:`.
 * @returns {any}
 */
function builtin(name) {
  const make = MAKERS.get(name) ?? stepDown(`it requires ${name}`);
  if (!made.has(name)) made.set(name, share(make()));
  return made.get(name);
}

module.exports = { builtin };
