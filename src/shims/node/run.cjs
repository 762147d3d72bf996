// One run of the program: what it owns, and how it ends.
'use strict';

const { Buffer } = require('node:buffer');
const process = require('node:process');
const { clearImmediate, clearTimeout } = require('node:timers');
const { stepDown } = require('./protocol.cjs');

const LARGEST_OUTPUT = 4 << 20;
const MOST_CALLS_AFTER_END = 1000;
const NO_BYTES = Buffer.alloc(0);
const { uptime } = process;
const bootSeconds = uptime();
const hasOutputFile = process.env.CROSSCHECK_OUTPUT_FILE !== undefined;

/** Thrown to leave the program's code. The result is settled by then, so a catch is harmless. */
const UNWIND = Object.freeze(Object.create(null));

/** A file that the run writes, held in memory. */
class Sink {
  bytes = NO_BYTES;
  length = 0;

  /** @param {Uint8Array} more */
  append(more) {
    const length = this.length + more.length;
    if (length > LARGEST_OUTPUT) Run.current.abandon();
    if (length > this.bytes.length) {
      const larger = Buffer.allocUnsafe(2 * length);
      larger.set(this.bytes);
      this.bytes = larger;
    }
    this.bytes.set(more, this.length);
    this.length = length;
  }

  truncate() {
    this.length = 0;
  }

  contents() {
    return this.bytes.subarray(0, this.length);
  }
}

/**
 * @typedef {object} OpenFile
 * @property {Sink | null} sink Null for the input.
 * @property {number} position
 * @property {boolean} appends
 */

class Run {
  /** @type {Run} */
  static current;

  /** @type {'running' | 'exiting' | 'exited' | 'passed' | 'failed'} */
  state = 'running';
  callsAfterEnd = 0;
  /** @type {unknown} */
  exitCode = undefined;
  /** @type {import('node:events') | null} */
  processEvents = null;
  /** How much older the worker is than a fresh process would be. */
  extraSeconds = uptime() - bootSeconds;

  stdout = new Sink();
  outputFile = { sink: new Sink(), position: 0, appends: false };
  /** @type {(OpenFile | null)[]} */
  descriptors = [
    { sink: null, position: 0, appends: false },
    { sink: this.stdout, position: 0, appends: false },
    { sink: new Sink(), position: 0, appends: true },
  ];
  /** @type {(NodeJS.ReadableStream | NodeJS.WritableStream | null)[]} */
  streams = [null, null, null];
  /** @type {Console | null} */
  console = null;
  /** @type {Map<string, { exports: unknown }>} */
  modules = new Map();
  /** @type {object | undefined} */
  mainModule = undefined;

  isReading = false;
  /** @type {Set<NodeJS.Timeout | NodeJS.Immediate>} */
  timers = new Set();

  /**
   * @param {string[]} argv
   * @param {Buffer} input
   */
  constructor(argv, input) {
    this.argv = argv;
    this.input = input;
  }

  /**
   * @param {string[]} argv
   * @param {Buffer} input
   */
  static begin(argv, input) {
    return (Run.current = new Run(argv, input));
  }

  /** The current run, for code that acts on the program's behalf. Unwinds if the run is over. */
  static live() {
    const run = Run.current;
    // Whether promises go on after the exit listeners is up to Node.
    if (run.state === 'exited') run.fail();
    if (!run.isOver()) return run;
    if (++run.callsAfterEnd > MOST_CALLS_AFTER_END) stepDown('it catches process.exit in a loop');
    throw UNWIND;
  }

  isOver() {
    return this.state === 'passed' || this.state === 'failed';
  }

  cancelTimers() {
    this.timers.forEach((timer) =>
      'refresh' in timer ? clearTimeout(timer) : clearImmediate(timer),
    );
  }

  /** @param {boolean} passed */
  settle(passed) {
    if (!this.isOver()) this.state = passed ? 'passed' : 'failed';
    this.cancelTimers();
  }

  fail() {
    this.settle(false);
  }

  /**
   * Leaves this input to a fresh process.
   * @returns {never}
   */
  abandon() {
    this.fail();
    throw UNWIND;
  }

  hasExitListenersLeft() {
    return this.state === 'running' && (this.processEvents?.listenerCount('exit') ?? 0) > 0;
  }

  emitExit() {
    this.state = 'exiting';
    try {
      this.processEvents?.emit('exit', this.exitCode ?? 0);
    } catch {
      this.abandon();
    }
  }

  emitNaturalExit() {
    this.emitExit();
    if (!this.isOver()) this.state = 'exited';
    this.cancelTimers();
  }

  /** @returns {never} */
  exit() {
    if (this.state === 'running') this.emitExit();
    this.settle(!this.exitCode);
    throw UNWIND;
  }

  /** The output, or null unless a fresh process would surely succeed. */
  result() {
    this.settle(!this.exitCode);
    if (this.state === 'failed') return null;
    return (hasOutputFile ? this.outputFile.sink : this.stdout).contents();
  }
}

module.exports = { Run };
