// Node's own timers, tracked so that they end with their run.
'use strict';

const timers = require('node:timers');
const { stepDown } = require('./protocol.cjs');
const { Run } = require('./run.cjs');
const { defineLazily, share } = require('./shared.cjs');

/** A fresh process has read its input by then. */
const SAFE_DELAY_MS = 100;
const RACE = 'it sets a timer that races with its input';

/** @param {any} timer */
function isDueSoon(timer) {
  return !timer._destroyed && !(timer._idleTimeout >= SAFE_DELAY_MS);
}

/** @param {(callback: () => void, ...values: any[]) => NodeJS.Timeout | NodeJS.Immediate} start */
function tracked(start) {
  /**
   * @param {unknown} callback
   * @param {unknown[]} rest
   */
  const startTracked = (callback, ...rest) => {
    const run = Run.live();
    if (typeof callback !== 'function') return run.abandon();
    /** @param {unknown[]} values */
    const fire = (...values) => {
      if (run.isReading) stepDown(RACE);
      Reflect.apply(callback, timer, values);
    };
    const timer = start(fire, ...rest);
    share(Object.getPrototypeOf(timer));
    run.timers.add(timer);
    return timer;
  };
  const promisified = Symbol.for('nodejs.util.promisify.custom');
  defineLazily(startTracked, promisified, () => stepDown('it promisifies a timer'), false);
  return startTracked;
}

/**
 * Reads in the background, as the program sees it. In a fresh process a thread does that, and
 * may finish before or after a timer.
 * @param {() => void} read
 */
function readLater(read) {
  const run = Run.current;
  if (run.isOver()) return;
  if (run.isReading) stepDown('it reads its input in two ways at once');
  run.isReading = true;
  const immediate = timers.setImmediate(() => {
    run.timers.delete(immediate);
    run.timers.forEach((timer) => isDueSoon(timer) && stepDown(RACE));
    run.isReading = false;
    read();
  });
  run.timers.add(immediate);
}

const timerFunctions = {
  setImmediate: tracked(timers.setImmediate),
  setInterval: tracked(timers.setInterval),
  setTimeout: tracked(timers.setTimeout),
};

module.exports = { readLater, timerFunctions };
