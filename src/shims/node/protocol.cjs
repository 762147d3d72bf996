// The worker's side of the conversation with the harness.
'use strict';

const { Buffer } = require('node:buffer');
const { readSync, writeSync } = require('node:fs');
const process = require('node:process');

const REQUESTS = 197;
const MESSAGES = 198;
const JOURNAL = 199;
const FULL_JOURNAL = 4 << 20;
const HEADER = 12;

/** @typedef {{ argument: string, input: Buffer }} Job */

let journalLength = 0;

/** @param {string} message */
function say(message) {
  writeSync(MESSAGES, `${message}\n`);
}

/** @returns {never} */
function retire() {
  say('retire');
  process.exit(0);
}

/**
 * Ends the worker at once, so that the program cannot catch the refusal.
 * @param {string} reason
 * @returns {never}
 */
function stepDown(reason) {
  say(`down ${reason.replace(/\s+/g, ' ')}`);
  process.exit(0);
}

/** @param {number} length */
function readExactly(length) {
  const bytes = Buffer.allocUnsafe(length);
  for (let filled = 0; filled < length;) {
    const count = readSync(REQUESTS, bytes, filled, length - filled, null);
    if (count === 0) process.exit(0);
    filled += count;
  }
  return bytes;
}

/** @returns {Job[]} */
function readRequest() {
  const request = readExactly(readExactly(4).readUInt32LE(0));
  let offset = 4;
  const nextField = () => {
    const start = offset + 4;
    offset = start + request.readUInt32LE(offset);
    return request.subarray(start, offset);
  };
  journalLength = 0;
  return Array.from({ length: request.readUInt32LE(0) }, () => ({
    argument: nextField().toString(),
    input: nextField(),
  }));
}

/**
 * @param {Buffer | null} output Null asks for a fresh process.
 * @param {number} microseconds
 * @returns {boolean} Whether the journal has room for more.
 */
function record(output, microseconds) {
  const bytes = Buffer.allocUnsafe(HEADER + (output?.length ?? 0));
  bytes.writeUInt32LE(output ? 0 : 1, 0);
  bytes.writeUInt32LE(Math.min(microseconds, 0xffffffff), 4);
  bytes.writeUInt32LE(bytes.length - HEADER, 8);
  if (output) bytes.set(output, HEADER);
  if (writeSync(JOURNAL, bytes, 0, bytes.length, journalLength) < bytes.length) process.exit(1);
  journalLength += bytes.length;
  return journalLength < FULL_JOURNAL;
}

module.exports = { readRequest, record, retire, say, stepDown };
