// Runs one CommonJS program on input after input, inside one Node process.
//
//     node [flags] --stack-size=QUARTER --single-threaded worker.cjs PROGRAM [arguments]
//
// Both flags are for speed. Without a quarter of the program's stack, the optimiser is turned off
// (limits.cjs); with threads, Node waits for background compilation at the end of each run.
//
// A new context for each run would cost more than all else together, so the runs share one.
// The program sees only allow-listed parts of Node (globals.cjs, modules.cjs). What it changes
// in shared objects is put back after each run (snapshot.cjs).
'use strict';

const process = require('node:process');
const { setImmediate } = require('node:timers');
const { installGlobals } = require('./globals.cjs');
const limits = require('./limits.cjs');
const { runMain } = require('./modules.cjs');
const protocol = require('./protocol.cjs');
const { Run } = require('./run.cjs');
const { restoreShared } = require('./shared.cjs');

const [node, , program, ...programArguments] = process.argv;
const clock = process.hrtime.bigint;
/** @type {(() => void) | undefined} */
let onDrained;

/**
 * Calls `then` once the event loop is empty, which is when a fresh process would exit.
 * A callback, as a promise would depend on prototypes that the program may have changed.
 * @param {() => void} start
 * @param {() => void} then
 */
function drain(start, then) {
  onDrained = then;
  setImmediate(start);
}

/**
 * @param {protocol.Job} job
 * @param {(output: Buffer | null, microseconds: number) => void} report
 */
function runOnce({ argument, input }, report) {
  const argv = [node, program, ...programArguments];
  if (argument) argv[argv.length - 1] = argument;
  const started = clock();
  const run = Run.begin(argv, input);
  const finish = () => {
    const microseconds = Number((clock() - started) / 1000n);
    restoreShared();
    report(run.result(), microseconds);
  };
  drain(
    () => runMain(program),
    () => {
      if (!run.hasExitListenersLeft()) return finish();
      run.cancelTimers();
      drain(() => run.emitNaturalExit(), finish);
    },
  );
}

/**
 * @param {protocol.Job[]} jobs
 * @param {number} index
 */
function serve(jobs, index) {
  runOnce(jobs[index], (output, microseconds) => {
    const memory = limits.checkMemory(microseconds);
    const journalHasRoom = protocol.record(memory === 'exceeded' ? null : output, microseconds);
    if (memory !== 'fine') protocol.retire();
    if (journalHasRoom && index + 1 < jobs.length) return serve(jobs, index + 1);
    protocol.say('done');
    serve(protocol.readRequest(), 0);
  });
}

limits.matchFreshProcess();
for (const name of ['CROSSCHECK_WORKER', 'CROSSCHECK_MEMORY', 'CROSSCHECK_OUTPUT_FILE']) {
  delete process.env[name];
}
process.on('beforeExit', () => {
  // If the worker's own code throws, nothing follows, and the process ends.
  const next = onDrained;
  onDrained = undefined;
  next?.();
});
process.on('uncaughtException', () => Run.current.fail());
process.on('unhandledRejection', () => Run.current.fail());
installGlobals();
protocol.say('ready');
serve(protocol.readRequest(), 0);
