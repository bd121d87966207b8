'use strict';
// IP addresses: net.isIP, SocketAddress and BlockList.

const host = require('internal/host');
const { coded, invalidType, invalidValue, outOfRange } = require('internal/errors');

/** @param {unknown} address @returns {{family: 0 | 4 | 6, canonical: string, hex: string}} */
const parse = (address) => host.call('net.ip', { address: String(address) });

/** @param {unknown} address */
const isIP = (address) => parse(address).family;

class SocketAddress {
  /** @param {{address?: string, family?: string, port?: number, flowlabel?: number}} [options] */
  constructor({ family = 'ipv4', address = family.toLowerCase() === 'ipv6' ? '::' : '127.0.0.1', port = 0, flowlabel = 0 } = {}) {
    if (typeof address !== 'string') throw invalidType('address', 'string', address);
    const parsed = parse(address);
    if (`ipv${parsed.family}` !== family.toLowerCase()) throw coded(Error, 'ERR_INVALID_ADDRESS', 'Invalid socket address');
    this.address = parsed.canonical;
    this.port = port;
    this.family = family.toLowerCase();
    this.flowlabel = flowlabel;
  }
}

/**
 * @param {string | SocketAddress} address
 * @param {string} [family]
 */
function locate(address, family) {
  const found = address instanceof SocketAddress ? address : new SocketAddress({ address, family });
  return { text: found.address, label: found.family.replace('ip', 'IP'), number: BigInt(parse(found.address).hex) };
}

class BlockList {
  /** @type {{first: bigint, last: bigint, text: string}[]} */
  #rules = [];

  /** @param {unknown} value */
  static isBlockList(value) { return value instanceof BlockList; }

  /** @param {string | SocketAddress} address @param {string} [family] */
  addAddress(address, family) {
    const { text, label, number } = locate(address, family);
    this.#rules.unshift({ first: number, last: number, text: `Address: ${label} ${text}` });
  }

  /** @param {string | SocketAddress} start @param {string | SocketAddress} end @param {string} [family] */
  addRange(start, end, family) {
    const [from, to] = [locate(start, family), locate(end, family)];
    if (from.number > to.number) throw invalidValue('start', start, 'must come before end');
    this.#rules.unshift({ first: from.number, last: to.number, text: `Range: ${from.label} ${from.text}-${to.text}` });
  }

  /** @param {string | SocketAddress} network @param {number} prefix @param {string} [family] */
  addSubnet(network, prefix, family) {
    const { text, label, number } = locate(network, family);
    const width = label === 'IPv4' ? 32 : 128;
    if (!(prefix >= 0 && prefix <= width)) throw outOfRange('prefix', `>= 0 && <= ${width}`, prefix);
    const free = (1n << BigInt(width - prefix)) - 1n;
    this.#rules.unshift({ first: number & ~free, last: number | free, text: `Subnet: ${label} ${text}/${prefix}` });
  }

  /** @param {string | SocketAddress} address @param {string} [family] */
  check(address, family = 'ipv4') {
    if (typeof address === 'string' && `ipv${isIP(address)}` !== family.toLowerCase()) return false;
    const { number } = locate(address, family);
    return this.#rules.some(({ first, last }) => first <= number && number <= last);
  }

  get rules() { return this.#rules.map((rule) => rule.text); }
}

module.exports = { isIP, SocketAddress, BlockList };
