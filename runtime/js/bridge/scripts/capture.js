'use strict';
// The build's run of register, in a made-up world that notes what the plugin asks of it.

const ledger = require('./ledger');

/** @import { Foreign, Remark, Setup } from './types' */

/** The two worlds differ in all that a record must not depend on. */
const WORLDS = [
  { now: Date.UTC(2026, 0, 1, 12), seed: 1 },
  { now: Date.UTC(2031, 6, 18, 5, 43, 21), seed: 77777 },
];

const { setTimeout } = globalThis;
/** @type {Remark[]} */
const dynamic = [];
let watching = true;
let humoured = false;

/** @param {string} message */
function note(message) {
  if (watching && !dynamic.some((remark) => remark.message === message)) dynamic.push({ message, site: ledger.site() });
}

/**
 * Fills a text's references with something that a plugin's own checks are likely to accept.
 * @param {string} key
 * @param {string} text
 */
function placeholder(key, text) {
  const isAddress = /(url|uri|endpoint|origin)$/i.test(key);
  return text.replace(/\$\{\w+[^}]*\}/g, (_, offset) => (isAddress && offset === 0 ? 'https://placeholder.invalid' : 'placeholder'));
}

/**
 * Makes each text with a ${NAME} reference note that it was read.
 * @param {Foreign} value
 * @param {string} path
 */
exports.watchReferences = function watchReferences(value, path) {
  for (const [key, member] of Object.entries(value)) {
    const at = path ? `${path}.${key}` : key;
    if (typeof member === 'object' && member !== null) watchReferences(member, at);
    if (typeof member !== 'string' || placeholder(key, member) === member) continue;
    Object.defineProperty(value, key, {
      get: () => (note(`it reads ${at}, whose value is only known at start`), placeholder(key, member)),
      set: (replacement) => void Object.defineProperty(value, key, { value: replacement, writable: true }),
    });
  }
  return value;
};

/** @param {Setup} setup */
function enter({ world, platform, arch }) {
  let { now, seed } = WORLDS[world];
  globalThis.Date = new Proxy(Date, {
    construct: (target, args, derived) => Reflect.construct(target, args.length > 0 ? args : [now++], derived),
    apply: () => new Date().toString(),
  });
  Date.now = () => now++;
  Math.random = () => (seed = (seed * 48271) % 2147483647) / 2147483647;
  Object.defineProperties(process, { platform: { value: platform }, arch: { value: arch } });
  watchTimers(globalThis);
}

/** @param {Foreign} owner */
function watchTimers(owner) {
  for (const name of ['setTimeout', 'setInterval']) {
    const start = owner[name];
    owner[name] = Object.assign((/** @type {unknown[]} */ ...args) => (note(`it starts a timer with ${name}`), start(...args)), start);
  }
  return owner;
}

/**
 * Returns a built-in module as a plugin sees it during the build.
 * @param {string} name
 */
exports.builtin = function builtin(name) {
  if (/^(node:)?fs$/.test(name)) humourFileCalls();
  // A copy, since the runtime's own timers are not the plugin's.
  return /^(node:)?timers(\/promises)?$/.test(name) ? watchTimers({ ...require(name) }) : require(name);
};

/** Lets register get past the folders that it makes and the files that it looks for. The engine still notes each attempt. */
function humourFileCalls() {
  if (humoured) return;
  humoured = true;
  const fs = /** @type {Foreign} */ (require('fs'));
  const refusable = (/** @type {string} */ name, /** @type {(path: unknown) => void} */ instead) => {
    const real = fs[name];
    fs[name] = Object.assign((/** @type {unknown[]} */ ...args) => {
      try {
        return real(...args);
      } catch (error) {
        if (/** @type {Foreign} */ (error)?.code !== 'ERR_ACCESS_DENIED') throw error;
        return instead(args[0]);
      }
    }, real);
  };
  for (const name of ['appendFile', 'chmod', 'copyFile', 'cp', 'mkdir', 'rename', 'rm', 'symlink', 'unlink', 'writeFile']) refusable(`${name}Sync`, () => {});
  for (const name of ['access', 'lstat', 'readFile', 'readdir', 'realpath', 'stat']) {
    refusable(`${name}Sync`, (path) => {
      throw Object.assign(new Error(`ENOENT: no such file or directory, ${name} '${path}'`), { code: 'ENOENT', errno: -2, path });
    });
  }
}

/**
 * Runs register, and the work that it leaves for the next moment.
 * @param {Setup} setup
 */
exports.register = async function register(setup) {
  enter(setup);
  try {
    await require('./main').load(setup);
    await new Promise((resolve) => setTimeout(resolve, 0));
  } finally {
    watching = false;
  }
};

/** Returns the record, having tried the factories and CLI registrars for their names. */
exports.describe = async function describe() {
  const agent = ledger.setup.agents[0];
  const scope = {
    agentId: agent.id, sessionKey: `agent:${agent.id}:main`, sessionId: 'session', workspace: agent.workspace,
    chat: { channel: '', id: '' }, sender: { id: '' }, owner: true, sandboxed: false, confined: false,
  };
  const tools = require('./tools');
  for (const [registration, make] of tools.factories) {
    // A factory that cannot work here is still asked in every run.
    const made = await tools.makeTools(make, scope).catch(() => []);
    registration.names = [...new Set([...made.map((tool) => tool.name).filter((name) => typeof name === 'string'), .../** @type {string[]} */ (registration.names)])];
  }
  const registrations = [...ledger.registrations, ...(await require('./cli').discover())];
  return { registrations, unhonoured: ledger.unhonoured, dynamic };
};
