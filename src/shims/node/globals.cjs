// The global object as the program finds it.
'use strict';

const { programPerformance, programProcess } = require('./process.cjs');
const { stepDown } = require('./protocol.cjs');
const { defineLazily, share } = require('./shared.cjs');
const { makeConsole } = require('./streams.cjs');
const { timerFunctions } = require('./timers.cjs');

/** Watched from the start, as any code can reach most of them without their names. */
const COMMON = `
  globalThis global undefined NaN Infinity Object Function Array Number Boolean String Symbol
  BigInt Promise RegExp Map Set Math JSON Reflect Iterator Buffer ArrayBuffer Uint8Array eval
  Error AggregateError EvalError RangeError ReferenceError SyntaxError TypeError URIError
  parseInt parseFloat isNaN isFinite Int8Array Int16Array Int32Array Uint16Array Uint32Array
  Uint8ClampedArray Float32Array Float64Array BigInt64Array BigUint64Array DataView Date
  WeakMap WeakSet Proxy clearImmediate clearInterval clearTimeout queueMicrotask`.split(/\s+/);

/** Watched from their first use, so that they cost nothing in other programs. */
const RARE = `
  Intl Float16Array SharedArrayBuffer TextDecoder TextEncoder atob btoa structuredClone escape
  unescape decodeURI decodeURIComponent encodeURI encodeURIComponent`.split(/\s+/);

const programConsole = makeConsole();

/** Values whose prototypes have no global name. */
function valuesOfHiddenClasses() {
  const iterables = [[], '', new Map(), new Set()];
  const iterator = /** @type {any} */ ([].values());
  return [
    ...iterables.map((iterable) => iterable[Symbol.iterator]()),
    ''.matchAll(/(?:)/g),
    function* () {},
    async function () {},
    async function* () {},
    iterator.drop?.(0) ?? iterator,
  ];
}

/** @param {string} name */
function shareOnFirstUse(name) {
  const property = /** @type {PropertyDescriptor} */ (
    Object.getOwnPropertyDescriptor(globalThis, name)
  );
  /** @type {unknown} */
  let value = property.value;
  const get = () => {
    if (value === undefined) {
      value = property.get?.call(globalThis);
      // Node's getter has put the value in the place of this one.
      defineLazily(globalThis, name, get, property.enumerable);
    }
    return share(value);
  };
  defineLazily(globalThis, name, get, property.enumerable);
}

/**
 * @param {string} name
 * @param {boolean} enumerable
 */
function forbid(name, enumerable) {
  // Even to redefine some of these would make Node load a large module.
  Reflect.deleteProperty(globalThis, name);
  defineLazily(globalThis, name, () => stepDown(`it uses ${name}`), enumerable);
}

function installGlobals() {
  const replaced = { ...timerFunctions, console: programConsole, process: programProcess };
  const enumerable = Object.keys(globalThis);
  for (const name of Object.getOwnPropertyNames(globalThis)) {
    if (RARE.includes(name)) shareOnFirstUse(name);
    else if (!COMMON.includes(name) && !(name in replaced)) forbid(name, enumerable.includes(name));
  }
  // Node keeps `process` and `Buffer` behind accessors, where an assignment would go unseen.
  for (const [name, value] of Object.entries({ ...replaced, Buffer })) {
    Object.defineProperty(globalThis, name, { value, writable: true });
  }
  defineLazily(globalThis, 'performance', () => share(programPerformance()), true);
  share(globalThis);
  for (const value of valuesOfHiddenClasses()) share(Object.getPrototypeOf(value));
}

module.exports = { installGlobals, programConsole };
