// Remembers a graph of objects, and puts back whatever has changed in it.
//
// shared.cjs loads this file into a context of its own, whose built-ins no program can alter.
'use strict';

// Local names, as globals are slow to read in such a context.
const { Function, Map, Object, Reflect, Set } = globalThis;
const { defineProperty, deleteProperty, getOwnPropertyDescriptor, getPrototypeOf } = Reflect;
const { isExtensible, ownKeys, setPrototypeOf } = Reflect;
const { getOwnPropertySymbols, is, keys } = Object;
const getter = Reflect.get(Object.prototype, '__lookupGetter__');

const OBJECTS_PER_PROBE = 32;

/**
 * @typedef {object} Saved
 * @property {object} object
 * @property {object | null} prototype
 * @property {boolean} extensible
 * @property {Map<string | symbol, PropertyDescriptor>} properties
 */

/** @type {Map<unknown, Saved>} */
const watched = new Map();
/** @type {Saved[]} */
const unprobed = [];
/** @type {(() => void)[]} */
const probes = [];
/** @type {Set<Saved>} */
const suspects = new Set();
/** @type {Map<object, Map<string | symbol, PropertyDescriptor>>} */
const madePermanent = new Map();
/** @type {[Saved, number][]} */
const symbolCounts = [];

/**
 * Saves `root` and all that it leads to, but for what only a getter gives.
 * @param {unknown} root
 */
function watch(root) {
  if (typeof root !== 'function' && (typeof root !== 'object' || root === null)) return;
  if (watched.has(root)) return;
  /** @type {Saved} */
  const saved = {
    object: root,
    prototype: getPrototypeOf(root),
    extensible: isExtensible(root),
    properties: new Map(),
  };
  watched.set(root, saved);
  unprobed.push(saved);
  let symbols = 0;
  for (const key of ownKeys(root)) {
    const property = /** @type {PropertyDescriptor} */ (getOwnPropertyDescriptor(root, key));
    saved.properties.set(key, property);
    if (typeof key === 'symbol') symbols++;
    watch(property.value);
  }
  symbolCounts.push([saved, symbols]);
  watch(saved.prototype);
}

/**
 * Compiles a search for assignments and deletions in `group`. With each name spelled out, every
 * read has its own inline cache, which is tens of times faster than comparing descriptors.
 * @param {Saved[]} group
 * @returns {() => void}
 */
function compileProbe(group) {
  /** @type {unknown[]} */
  const constants = [];
  /** @param {unknown} value */
  const constant = (value) => `c[${constants.push(value) - 1}]`;
  const statements = group.map((saved) => {
    const tests = [`keys(o).length!==${keys(saved.object).length}`];
    const isFunction = typeof saved.object === 'function';
    for (const [key, property] of saved.properties) {
      if (!property.configurable && !property.writable) continue;
      // Only `delete` could change these, and they outnumber all the rest.
      if (isFunction && !property.writable && (key === 'name' || key === 'length')) continue;
      const name = typeof key === 'string' ? JSON.stringify(key) : constant(key);
      if ('value' in property) tests.push(`o[${name}]!==${constant(property.value)}`);
      // If deleted and then assigned, an enumerable getter leaves the count of keys as it was.
      else if (property.enumerable)
        tests.push(`getter.call(o,${name})!==${constant(property.get)}`);
      else tests.push(`!(${name} in o)`);
    }
    return `o=${constant(saved.object)};if(${tests.join('||')})suspects.add(${constant(saved)});`;
  });
  const source = `return()=>{let o;${statements.join('')}}`;
  return Function('c', 'keys', 'getter', 'suspects', source)(constants, keys, getter, suspects);
}

/**
 * Announces a change that probes may miss, as it is no plain assignment or deletion.
 * @param {unknown} object
 * @returns {boolean} Whether the object is watched.
 */
function suspect(object) {
  const saved = watched.get(object);
  if (saved) suspects.add(saved);
  return saved !== undefined;
}

/**
 * Defines a property of a watched object, but leaves it configurable, so that it can be undone.
 * @param {object} object
 * @param {string | symbol} key
 * @param {object} attributes
 * @returns {boolean} False if the outcome could differ from that of a real definition.
 */
function defineUndoably(object, key, attributes) {
  const permanent = madePermanent.get(object) ?? new Map();
  const wanted = /** @type {PropertyDescriptor} */ (attributes);
  const staysConfigurable =
    wanted.configurable ?? getOwnPropertyDescriptor(object, key)?.configurable;
  if (permanent.has(key)) return false;
  if (!defineProperty(object, key, Object.create(wanted, { configurable: { value: true } }))) {
    return false;
  }
  if (!staysConfigurable) {
    madePermanent.set(object, permanent.set(key, getOwnPropertyDescriptor(object, key)));
  }
  return true;
}

/**
 * @param {PropertyDescriptor | undefined} now
 * @param {PropertyDescriptor} then
 */
function hasSameAttributes(now, then) {
  return (
    now !== undefined &&
    now.get === then.get &&
    now.set === then.set &&
    now.writable === then.writable &&
    now.enumerable === then.enumerable &&
    now.configurable === then.configurable
  );
}

/** Whether the run left alone the properties that a fresh process would not let it change. */
function keptPermanentProperties() {
  for (const [object, properties] of madePermanent) {
    for (const [key, then] of properties) {
      if (!hasSameAttributes(getOwnPropertyDescriptor(object, key), then)) return false;
    }
  }
  madePermanent.clear();
  return true;
}

/** @param {Saved} saved */
function putBack({ object, prototype, extensible, properties }) {
  if (isExtensible(object) !== extensible || !setPrototypeOf(object, prototype)) return false;
  for (const key of ownKeys(object)) {
    if (!properties.has(key) && !deleteProperty(object, key)) return false;
  }
  for (const [key, then] of properties) {
    const now = getOwnPropertyDescriptor(object, key);
    const isIntact = hasSameAttributes(now, then) && is(now?.value, then.value);
    if (!isIntact && !defineProperty(object, key, then)) return false;
  }
  return true;
}

/**
 * @param {boolean} withSymbols Whether to make the slow search for added symbol keys.
 * @returns {boolean} Whether all is as it was saved.
 */
function restore(withSymbols) {
  if (!keptPermanentProperties()) return false;
  // First, so that no probe calls a getter of the program's.
  for (const saved of suspects) if (!putBack(saved)) return false;
  suspects.clear();
  for (const probe of probes) probe();
  if (withSymbols) {
    for (const [saved, count] of symbolCounts) {
      if (getOwnPropertySymbols(saved.object).length !== count) suspects.add(saved);
    }
  }
  for (const saved of unprobed) suspects.add(saved);
  for (const saved of suspects) if (!putBack(saved)) return false;
  suspects.clear();
  while (unprobed.length > 0) probes.push(compileProbe(unprobed.splice(0, OBJECTS_PER_PROBE)));
  return true;
}

module.exports = { defineUndoably, restore, suspect, watch };
