'use strict';
// api.registerCli: subcommands of the binary, on commander.

const config = require('./config');
const ledger = require('./ledger');

/** @import { Foreign, Registration, Site } from './types' */

/** @type {{build: Function, declared: {name: string, description?: string}[], site?: Site, implied?: boolean}[]} */
const registrars = [];

/**
 * @param {Function} build
 * @param {Foreign} [options]
 */
exports.registerCli = function registerCli(build, options) {
  if (!ledger.needFunction(build, 'its call of api.registerCli', 'registrar')) return;
  if (options?.parentPath?.length > 0) return ledger.report(`it adds CLI commands under "${options.parentPath.join(' ')}", and only top-level ones are supported`);
  const declared = [options?.descriptors ?? [], options?.commands ?? []].flat().map((command) => (typeof command === 'string' ? { name: command } : command));
  registrars.push({ build, declared, site: ledger.setup.mode === 'capture' ? ledger.site() : undefined });
};

/**
 * @param {string} name
 * @param {Foreign} command
 */
exports.registerAction = function registerAction(name, command) {
  const act = async (/** @type {string[]} */ words) => {
    const reply = require('./messages').readReply(await command.action(words.join(' '), {}));
    if (reply) console.log(reply);
  };
  exports.registerCli((/** @type {Foreign} */ { program }) =>
    program.command(name).description(command.description ?? '').argument('[words...]').allowUnknownOption().action(act));
  registrars[registrars.length - 1].implied = true;
};

/**
 * @param {Function} build
 * @param {Foreign} program
 */
function apply(build, program) {
  return build(config.attach({ program, parentPath: [], workspaceDir: config.agent()?.workspace, logger: require('./logger').plain }, 'config'));
}

/** @param {string} name */
const newProgram = (name) => new (require('thirdparty/commander').Command)(name);

/**
 * Finds the top-level commands by running each registrar. Only the capture does this.
 * @returns {Promise<Registration[]>}
 */
exports.discover = async function discover() {
  /** @type {Map<string, Registration>} */
  const found = new Map();
  for (const { build, declared, site, implied } of registrars) {
    const program = newProgram('openclaw');
    try {
      await apply(build, program);
    } catch (error) {
      const message = error instanceof Error ? error.message : String(error);
      // Any other error may come from the capture's having no outside world.
      if (declared.length === 0 || /** @type {Foreign} */ (error)?.code === require('./absent').CODE) {
        ledger.report(`its CLI registrar${declared.length > 0 ? ` for "${declared[0].name}"` : ''} fails: ${message}`, { site });
        continue;
      }
    }
    const built = program.commands.flatMap((/** @type {Foreign} */ command) =>
      [command.name(), ...command.aliases()].map((name) => ({ name, description: command.summary() || command.description() })));
    for (const { name, description } of [...built, ...declared]) {
      if (!found.has(name)) found.set(name, { kind: 'cli', key: `cli ${name} 1`, name, description, site, implied });
    }
  }
  return [...found.values()];
};

/** @param {{program: string, name: string, args: string[] | null}} line */
exports.start = async function start({ program: programName, name, args }) {
  const program = newProgram(programName);
  const failures = [];
  for (const { build, declared } of registrars) {
    try {
      await apply(build, program);
    } catch (error) {
      if (declared.some((command) => command.name === name)) throw error;
      failures.push(error);
    }
  }
  if (!program.commands.some((/** @type {Foreign} */ command) => command.name() === name || command.aliases().includes(name))) {
    throw failures[0] ?? new Error(`the plugin does not offer ${name} on this machine, or with this config`);
  }
  program.parseAsync([name, ...(args ?? [])], { from: 'user' }).catch((/** @type {unknown} */ error) => {
    const site = ledger.site(error);
    console.error(`${programName}: ${error}${site ? ` (${site.file}:${site.line}:${site.column})` : ''}`);
    process.exit(1);
  });
};

/** Keeps the intervals that register starts from holding a command open. It returns the function that ends this. */
exports.loosenIntervals = function loosenIntervals() {
  const { setInterval } = globalThis;
  let loose = true;
  globalThis.setInterval = /** @type {Foreign} */ ((/** @type {Parameters<typeof setInterval>} */ ...args) => {
    const timer = setInterval(...args);
    return loose ? timer.unref() : timer;
  });
  return () => void (loose = false);
};
