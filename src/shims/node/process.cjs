// The program's `process` and `performance`.
'use strict';

const EventEmitter = require('node:events');
const process = require('node:process');
const { stepDown } = require('./protocol.cjs');
const { Run } = require('./run.cjs');
const { facade } = require('./shared.cjs');
const { standardStream } = require('./streams.cjs');

/** Only `exit` is ever emitted: a run that meets one of the others goes to a fresh process. */
const EVENTS = ['exit', 'uncaughtException', 'unhandledRejection', 'SIGINT', 'SIGTERM'];
const HARMLESS = 'arch cwd execPath hrtime memoryUsage nextTick pid platform version versions';

const refuseChange = () => stepDown('it changes process.env');
const env = new Proxy(process.env, {
  set: refuseChange,
  defineProperty: refuseChange,
  deleteProperty: refuseChange,
  setPrototypeOf: refuseChange,
});

/** @param {unknown} code */
function setExitCode(code) {
  const run = Run.live();
  // What other values mean depends on Node's version.
  if (code !== undefined && !Number.isInteger(code)) run.abandon();
  run.exitCode = code;
}

/** @param {unknown} [code] */
function exit(code) {
  if (code !== undefined) setExitCode(code);
  Run.live().exit();
}

/**
 * @param {'on' | 'once' | 'off'} method
 * @returns {(event: string, listener: () => void) => unknown}
 */
function listenerMethod(method) {
  return (event, listener) => {
    if (!EVENTS.includes(event)) stepDown(`it listens for the process event ${String(event)}`);
    (Run.current.processEvents ??= new EventEmitter())[method](event, listener);
    return programProcess;
  };
}

const programProcess = facade('process', process, HARMLESS, {
  get argv() {
    return Run.current.argv;
  },
  set argv(values) {
    Run.current.argv = values;
  },
  get env() {
    return env;
  },
  get exitCode() {
    return Run.current.exitCode;
  },
  set exitCode(code) {
    setExitCode(code);
  },
  get mainModule() {
    return Run.current.mainModule;
  },
  get stdin() {
    return standardStream(0);
  },
  get stdout() {
    return standardStream(1);
  },
  get stderr() {
    return standardStream(2);
  },
  addListener: listenerMethod('on'),
  exit,
  off: listenerMethod('off'),
  on: listenerMethod('on'),
  once: listenerMethod('once'),
  openStdin: () => /** @type {NodeJS.ReadableStream} */ (standardStream(0)).resume(),
  removeListener: listenerMethod('off'),
  uptime: () => process.uptime() - Run.current.extraSeconds,
});

/** @type {object | undefined} */
let performance;

function programPerformance() {
  return (performance ??= facade('performance', require('node:perf_hooks').performance, '', {
    now: () => (process.uptime() - Run.current.extraSeconds) * 1000,
  }));
}

module.exports = { programPerformance, programProcess };
