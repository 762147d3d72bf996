// The objects that outlive a run: how they are offered to the program, and restored after it.
'use strict';

const { readFileSync } = require('node:fs');
const vm = require('node:vm');
const { stepDown } = require('./protocol.cjs');

const { apply, defineProperty, getOwnPropertyDescriptor, ownKeys } = Reflect;
const ATTRIBUTES = ['get', 'set', 'value', 'writable', 'enumerable', 'configurable'];

/** @returns {typeof import('./snapshot.cjs')} */
function loadSnapshot() {
  const source = readFileSync(`${__dirname}/snapshot.cjs`, 'utf8');
  const loaded = { exports: /** @type {any} */ (null) };
  vm.compileFunction(source, ['module'], { parsingContext: vm.createContext() })(loaded);
  return loaded.exports;
}

const snapshot = loadSnapshot();
const forgetLastMatch = RegExp.prototype.exec.bind(/(?:)/, '');
let mayAddSymbols = false;
/** Stays above zero if the stack overflows in the middle of one. */
let unfinishedWatches = 0;

/**
 * @template T
 * @param {T} value
 */
function share(value) {
  unfinishedWatches++;
  snapshot.watch(value);
  unfinishedWatches--;
  return value;
}

/**
 * Makes `object[key]` a getter, which an assignment replaces as it would a plain value.
 * @param {object} object
 * @param {string | symbol} key
 * @param {() => unknown} get
 * @param {boolean | undefined} enumerable
 */
function defineLazily(object, key, get, enumerable) {
  snapshot.suspect(object);
  /** @param {unknown} value */
  const set = (value) => {
    snapshot.suspect(object);
    defineProperty(object, key, { value, writable: true });
  };
  defineProperty(object, key, { get, set, enumerable, configurable: true });
}

/**
 * A stand-in for `real`. To read any member but those named here steps down.
 * @template {object} T
 * @param {string} name
 * @param {any} real
 * @param {string} harmless The members to pass through, with spaces between them.
 * @param {T} replacements
 */
function facade(name, real, harmless, replacements) {
  const passed = harmless.split(/\s+/);
  for (
    let owner = real;
    owner && owner !== Object.prototype;
    owner = Object.getPrototypeOf(owner)
  ) {
    for (const key of ownKeys(owner)) {
      if (getOwnPropertyDescriptor(replacements, key)) continue;
      const enumerable = owner === real && getOwnPropertyDescriptor(owner, key)?.enumerable;
      if (key === Symbol.toStringTag || passed.includes(String(key))) {
        const value = real[key];
        defineProperty(replacements, key, {
          value,
          enumerable,
          writable: true,
          configurable: true,
        });
      } else {
        defineLazily(
          replacements,
          key,
          () => stepDown(`it uses ${name}.${String(key)}`),
          enumerable,
        );
      }
    }
  }
  return replacements;
}

/**
 * @param {object} object
 * @param {unknown} key
 * @param {object} attributes
 */
function defineOnShared(object, key, attributes) {
  const name = typeof key === 'symbol' ? key : `${key}`;
  if (!snapshot.defineUndoably(object, name, attributes)) {
    stepDown(`it redefines the built-in property ${String(name)}`);
  }
}

/**
 * Has `onShared` stand in for a built-in function whenever that would change a shared object.
 * @param {any} owner
 * @param {string} name
 * @param {(...values: any[]) => unknown} [onShared]
 */
function interceptStatic(owner, name, onShared = owner[name]) {
  owner[name] = new Proxy(owner[name], {
    apply: (original, self, values) =>
      apply(snapshot.suspect(values[0]) ? onShared : original, self, values),
  });
}

/** @param {Function} method */
function announcingReceiver(method) {
  return new Proxy(method, {
    apply(original, self, values) {
      snapshot.suspect(self);
      return apply(original, self, values);
    },
  });
}

/** Covers every way to change an object other than by assignment and deletion. */
function interceptReflection() {
  interceptStatic(Object, 'defineProperty', (object, key, attributes) => {
    defineOnShared(object, key, attributes);
    return object;
  });
  interceptStatic(Reflect, 'defineProperty', (object, key, attributes) => {
    defineOnShared(object, key, attributes);
    return true;
  });
  interceptStatic(Object, 'defineProperties', (object, properties) => {
    for (const key of ownKeys({ ...properties })) defineOnShared(object, key, properties[key]);
    return object;
  });
  for (const name of ['freeze', 'seal', 'preventExtensions', 'setPrototypeOf']) {
    interceptStatic(Object, name);
  }
  for (const name of ['preventExtensions', 'setPrototypeOf']) interceptStatic(Reflect, name);
  interceptStatic(Error, 'captureStackTrace');
  const base = /** @type {any} */ (Object.prototype);
  for (const name of ['__defineGetter__', '__defineSetter__']) {
    base[name] = announcingReceiver(base[name]);
  }
  const setPrototype = /** @type {Function} */ (getOwnPropertyDescriptor(base, '__proto__')?.set);
  defineProperty(base, '__proto__', { set: /** @type {any} */ (announcingReceiver(setPrototype)) });
}

/**
 * Takes note of code that is about to run.
 * @param {string} source
 */
function noteSource(source) {
  mayAddSymbols ||= /Symbol|ownKeys|\.custom\b/.test(source);
}

/** Undoes a run's changes, or steps down. */
function restoreShared() {
  if (unfinishedWatches > 0) stepDown('it loads a module with its stack nearly full');
  // Such a name can break the loading of Node's own modules, which a worker does only once.
  for (let index = 0; index < ATTRIBUTES.length; index++) {
    if (ATTRIBUTES[index] in {}) stepDown(`it adds ${ATTRIBUTES[index]} to Object.prototype`);
  }
  if (!snapshot.restore(mayAddSymbols)) stepDown('it changes a built-in object for good');
  forgetLastMatch();
}

// Before anything is shared, so that restoring keeps it.
interceptReflection();

module.exports = { defineLazily, facade, noteSource, restoreShared, share };
