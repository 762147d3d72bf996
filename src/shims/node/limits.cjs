// Keeps the worker's stack and memory from being kinder than a fresh process's.
'use strict';

const process = require('node:process');
const { setFlagsFromString } = require('node:v8');
const { runInNewContext } = require('node:vm');

const DEFAULT_STACK_KB = 984;
const MEMORY_LIMIT = Number(process.env.CROSSCHECK_MEMORY ?? Infinity);
/** Kilobytes, but bytes in older versions on macOS. */
const PEAK_UNIT = process.resourceUsage().maxRSS > process.memoryUsage.rss() / 2 ? 1 : 1024;
const MICROSECONDS_BETWEEN_CHECKS = 1000;

let uncheckedMicroseconds = 0;
/** @type {(() => void) | undefined} */
let collectGarbage;

/** Whether the last `--stack-size` is at most a quarter of the one that it overrides. */
function hasQuarterStack() {
  const sizes = process.execArgv.flatMap((flag) => /^--stack[-_]size=(\d+)$/.exec(flag)?.[1] ?? []);
  const [own, fresh] = [DEFAULT_STACK_KB, ...sizes.map(Number)].reverse();
  return own * 4 <= fresh;
}

function matchFreshProcess() {
  // Optimised frames are about half the size, so warm code recurses deeper than a fresh process.
  if (!hasQuarterStack()) {
    for (const flag of ['--no-opt', '--no-maglev']) setFlagsFromString(flag);
  }
  // A short-lived process never grows its nursery; a full-grown one holds 32 MB or more.
  setFlagsFromString('--semi-space-growth-factor=1');
}

/**
 * @param {number} microseconds How long the last run took.
 * @returns {'fine' | 'spent' | 'exceeded'}
 */
function checkMemory(microseconds) {
  uncheckedMicroseconds += microseconds;
  if (uncheckedMicroseconds < MICROSECONDS_BETWEEN_CHECKS) return 'fine';
  uncheckedMicroseconds = 0;
  const peak = process.resourceUsage().maxRSS * PEAK_UNIT;
  if (peak > MEMORY_LIMIT) return 'exceeded';
  if (peak < MEMORY_LIMIT * 0.7 || process.memoryUsage.rss() < MEMORY_LIMIT * 0.7) return 'fine';
  setFlagsFromString('--expose-gc');
  collectGarbage ??= /** @type {() => void} */ (runInNewContext('gc'));
  // The second collection waits for the array buffers of the first to be freed.
  collectGarbage();
  collectGarbage();
  return process.memoryUsage.rss() < MEMORY_LIMIT * 0.65 ? 'fine' : 'spent';
}

module.exports = { checkMemory, matchFreshProcess };
