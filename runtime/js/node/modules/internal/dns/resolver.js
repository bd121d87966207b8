'use strict';
// The Resolver of dns/promises: questions put to name servers.

const host = require('internal/host');
const { coded, invalidType, invalidValue } = require('internal/errors');
const { isIP } = require('internal/net/ip');

/** @typedef {{ttl: number, texts: string[], numbers: number[]}} Resource */

/** @param {Resource} resource */
const name = ({ texts }) => texts[0];

/** @type {Record<string, [number, (resource: Resource) => any]>} Each type's number, and Node's form of its records. */
const TYPES = {
  A: [1, name], NS: [2, name], CNAME: [5, name], PTR: [12, name], AAAA: [28, name],
  TXT: [16, ({ texts }) => texts],
  MX: [15, ({ texts: [exchange], numbers: [priority] }) => ({ exchange, priority })],
  SRV: [33, ({ texts, numbers: [priority, weight, port] }) => ({ name: texts[0], port, priority, weight })],
  SOA: [6, ({ texts: [nsname, hostmaster], numbers: [serial, refresh, retry, expire, minttl] }) =>
    ({ nsname, hostmaster, serial, refresh, retry, expire, minttl })],
};

/** @param {string} syscall @param {string} code @param {string} hostname */
const failure = (syscall, code, hostname) => Object.assign(coded(Error, code, `${syscall} ${code} ${hostname}`), { syscall, hostname });

/** @param {string} server with or without a port */
function withPort(server) {
  if (isIP(server)) return isIP(server) === 6 ? `[${server}]:53` : `${server}:53`;
  const [, v6, v4, port = 53] = /^(?:\[(.+)\]|([^:]+))(?::(\d+))?$/.exec(server) ?? [];
  if (!isIP(v6 ?? v4)) throw coded(TypeError, 'ERR_INVALID_IP_ADDRESS', `Invalid IP address: ${server}`);
  return v6 ? `[${v6}]:${port}` : `${v4}:${port}`;
}

/** @param {string} address */
function reverseName(address) {
  const { family, hex } = host.call('net.ip', { address });
  if (!family) throw failure('getHostByAddr', 'EINVAL', address);
  return family === 4 ? `${address.split('.').reverse().join('.')}.in-addr.arpa` : `${[...hex.slice(2)].reverse().join('.')}.ip6.arpa`;
}

class Resolver {
  /** @type {string[] | undefined} */ #servers;
  #cancellation = new AbortController();
  #limits;

  /** @param {{timeout?: number, tries?: number}} [options] */
  constructor({ timeout = 0, tries = 4 } = {}) { this.#limits = { timeout: Math.max(timeout, 0), tries }; }

  /** @returns {string[]} */
  #addresses() { return this.#servers ?? host.call('dns.servers', {}); }

  getServers() { return this.#addresses().map((server) => server.replace(/^\[?(.*?)\]?:53$/, '$1')); }

  /** @param {string[]} servers */
  setServers(servers) {
    if (!Array.isArray(servers)) throw invalidType('servers', 'an instance of Array', servers);
    this.#servers = servers.map(withPort);
  }

  cancel() {
    this.#cancellation.abort();
    this.#cancellation = new AbortController();
  }

  /**
   * @param {string} type
   * @param {string} hostname
   * @param {{ttl?: boolean}} [options]
   * @returns {Promise<any>}
   */
  #query(type, hostname, options) {
    if (typeof hostname !== 'string') throw invalidType('name', 'string', hostname);
    const [number, convert] = TYPES[type];
    const { signal } = this.#cancellation;
    const syscall = `query${type[0]}${type.slice(1).toLowerCase()}`;
    const question = { ...this.#limits, name: host.call('url.domain', { domain: hostname }).ascii, type: number, servers: this.#addresses() };
    return host.start('dns.query', question, { signal }).then((/** @type {{records: Resource[], code?: string}} */ { records, code }) => {
      if (code || records.length === 0) throw failure(syscall, code ?? 'ENODATA', hostname);
      const found = records.map((record) => (options?.ttl ? { address: convert(record), ttl: record.ttl } : convert(record)));
      return type === 'SOA' ? found[0] : found;
    }, (/** @type {Error} */ error) => { throw signal.aborted ? failure(syscall, 'ECANCELLED', hostname) : error; });
  }

  /** @param {string} hostname @param {string} [type] */
  resolve(hostname, type = 'A') {
    if (['ANY', 'CAA', 'NAPTR', 'TLSA'].includes(type)) throw new Error(`dns.resolve of ${type} records is not available`);
    if (!Object.hasOwn(TYPES, type)) throw invalidValue('rrtype', type, 'is invalid');
    return this.#query(type, hostname);
  }

  /** @param {string} hostname @param {{ttl?: boolean}} [options] */
  resolve4(hostname, options) { return this.#query('A', hostname, options); }
  /** @param {string} hostname @param {{ttl?: boolean}} [options] */
  resolve6(hostname, options) { return this.#query('AAAA', hostname, options); }
  /** @param {string} hostname */
  resolveCname(hostname) { return this.#query('CNAME', hostname); }
  /** @param {string} hostname */
  resolveMx(hostname) { return this.#query('MX', hostname); }
  /** @param {string} hostname */
  resolveNs(hostname) { return this.#query('NS', hostname); }
  /** @param {string} hostname */
  resolvePtr(hostname) { return this.#query('PTR', hostname); }
  /** @param {string} hostname */
  resolveSoa(hostname) { return this.#query('SOA', hostname); }
  /** @param {string} hostname */
  resolveSrv(hostname) { return this.#query('SRV', hostname); }
  /** @param {string} hostname */
  resolveTxt(hostname) { return this.#query('TXT', hostname); }

  /** @param {string} address */
  async reverse(address) {
    return this.#query('PTR', reverseName(address)).catch((error) => {
      throw failure('getHostByAddr', error.code === 'ENODATA' ? 'ENOTFOUND' : error.code, address);
    });
  }
}

host.lacking(Resolver.prototype, 'dns', ['resolveAny', 'resolveCaa', 'resolveNaptr', 'resolveTlsa', 'setLocalAddress']);

/** The methods that ask something, which the callback API wraps. */
const QUESTIONS = Object.getOwnPropertyNames(Resolver.prototype).filter((method) => /^(?:resolve|reverse)/.test(method));

module.exports = { Resolver, QUESTIONS };
