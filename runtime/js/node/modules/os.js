'use strict';

const host = require('internal/host');
const { platform, arch, crossBuild } = require('internal/process/info');

const windows = platform === 'win32';

function homedir() {
  host.note('os.homedir', '');
  return process.env[windows ? 'USERPROFILE' : 'HOME'] || host.call('os.user').homedir;
}

function tmpdir() {
  host.note('os.tmpdir', '');
  const { env } = process;
  const folder = windows ? env.TEMP || env.TMP || `${env.SystemRoot}\\temp` : env.TMPDIR || env.TMP || env.TEMP || '/tmp';
  return folder.replace(/(?<=[^:])[\\/]$/, '');
}

function userInfo() {
  const { username, homedir, shell } = host.call('os.user');
  const ids = { uid: process.geteuid?.() ?? -1, gid: process.getegid?.() ?? -1 };
  return Object.assign(Object.create(null), ids, { username, homedir, shell: shell || null });
}

function cpus() {
  return host.call('os.cpus').map((/** @type {{model: string, speed: string, ticks: string}} */ { model, speed, ticks }) => {
    const [user = 0, nice = 0, sys = 0, idle = 0, , irq = 0] = ticks.trim().split(' ').map((count) => Number(count) * 10);
    return { model, speed: Math.trunc(Number(speed)), times: { user, nice, sys, idle, irq } };
  });
}

/** @type {(op: string, field: string) => () => any} */
const asking = (op, field) => () => host.call(op)[field];

/** @type {(name: string, value: string) => () => string} */
const ofTarget = (name, value) => () => {
  if (crossBuild) host.note(name, '');
  return value;
};

module.exports = {
  EOL: windows ? '\r\n' : '\n',
  devNull: windows ? '\\\\.\\nul' : '/dev/null',
  platform: ofTarget('os.platform', platform),
  arch: ofTarget('os.arch', arch),
  endianness: () => (new Uint8Array(Uint16Array.of(1).buffer)[0] ? 'LE' : 'BE'),
  homedir, tmpdir, userInfo, cpus,
  hostname: () => host.call('os.hostname'),
  availableParallelism: () => host.call('os.cpuCount'),
  networkInterfaces: () => host.call('os.interfaces'),
  type: asking('os.name', 'type'),
  release: asking('os.name', 'release'),
  version: asking('os.name', 'version'),
  machine: asking('os.name', 'machine'),
  totalmem: asking('os.load', 'total'),
  freemem: asking('os.load', 'free'),
  uptime: asking('os.load', 'uptime'),
  loadavg: asking('os.load', 'averages'),
};
host.lazy(module.exports, 'constants', () => ({
  errno: Object.fromEntries(host.call('process.errnos').map((/** @type {any} */ { code, number }) => [code, -number])),
  signals: host.call('process.signals'),
  priority: { PRIORITY_LOW: 19, PRIORITY_BELOW_NORMAL: 10, PRIORITY_NORMAL: 0, PRIORITY_ABOVE_NORMAL: -7, PRIORITY_HIGH: -14, PRIORITY_HIGHEST: -20 },
}));
host.lacking(module.exports, 'os', ['getPriority', 'setPriority']);
