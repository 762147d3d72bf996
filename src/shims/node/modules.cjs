// CommonJS for the program's own files: compiled once, evaluated anew in each run.
'use strict';

const { readFileSync, realpathSync } = require('node:fs');
const { createRequire } = require('node:module');
const { dirname, extname, isAbsolute } = require('node:path');
const { compileFunction } = require('node:vm');
const { builtin } = require('./builtins.cjs');
const { stepDown } = require('./protocol.cjs');
const { Run } = require('./run.cjs');
const { defineLazily, facade, noteSource, share } = require('./shared.cjs');

const PARAMETERS = ['exports', 'require', 'module', '__filename', '__dirname'];

/**
 * @typedef {object} Script
 * @property {string} filename
 * @property {string} folder
 * @property {Function} evaluate
 * @property {(request: string) => string} resolve
 */

/** @type {Map<string, Script>} */
const scripts = new Map();
const modulePrototype = facade('module', module, '', {});
const requirePrototype = Object.create(Function.prototype);
for (const key of ['cache', 'extensions']) {
  defineLazily(requirePrototype, key, () => stepDown(`it uses require.${key}`), true);
}

/**
 * @param {string} filename
 * @returns {Function}
 */
function compile(filename) {
  const source = readFileSync(filename, 'utf8').replace(/^\uFEFF/, '');
  const extension = extname(filename);
  if (extension === '.json') {
    /** @type {(exports: unknown, require: unknown, module: { exports: unknown }) => void} */
    return (_exports, _require, module) => void (module.exports = JSON.parse(source));
  }
  if (extension === '.mjs') stepDown('it is an ES module');
  if (/\bimport\s*\(/.test(source)) stepDown('it uses import()');
  noteSource(source);
  try {
    return compileFunction(source, PARAMETERS, { filename });
  } catch {
    return stepDown('it is not a CommonJS script');
  }
}

/** @param {string} path */
function scriptAt(path) {
  let script = scripts.get(path);
  if (!script) {
    const filename = realpathSync(path);
    const { resolve } = createRequire(filename);
    /** @type {Map<string, string>} */
    const resolved = new Map();
    script = {
      filename,
      folder: dirname(filename),
      evaluate: compile(filename),
      resolve(request) {
        const found = resolved.get(request) ?? resolve(request);
        resolved.set(request, found);
        return found;
      },
    };
    scripts.set(path, script);
  }
  return script;
}

/**
 * @param {Script} script
 * @param {object | null} parent
 */
function load({ filename, folder, evaluate, resolve }, parent) {
  const run = Run.current;
  const known = run.modules.get(filename);
  if (known) return known.exports;
  /** @param {string} request */
  const require = (request) => {
    const found = resolve(request);
    return isAbsolute(found) ? load(scriptAt(found), module) : builtin(found.replace(/^node:/, ''));
  };
  const module = {
    __proto__: modulePrototype,
    id: parent ? filename : '.',
    path: folder,
    exports: {},
    filename,
    loaded: false,
    parent,
    require,
  };
  require.main = run.mainModule ??= module;
  /** @param {string} request */
  require.resolve = (request) => resolve(request);
  Object.setPrototypeOf(require, requirePrototype);
  run.modules.set(filename, module);
  try {
    Reflect.apply(evaluate, module.exports, [module.exports, require, module, filename, folder]);
    module.loaded = true;
  } finally {
    if (!module.loaded) run.modules.delete(filename);
  }
  return module.exports;
}

/** @param {string} path */
function runMain(path) {
  share(modulePrototype);
  share(requirePrototype);
  load(scriptAt(path), null);
}

module.exports = { runMain };
