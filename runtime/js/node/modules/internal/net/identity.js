'use strict';
// tls.checkServerIdentity: whether a certificate is for a host.

const host = require('internal/host');
const { coded } = require('internal/errors');

/** @param {string} name */
const labels = (name) => name.toLowerCase().replace(/\.$/, '').split('.');

/**
 * A wildcard stands for one whole label, the first of at least three.
 * @param {string} hostname
 * @param {string} pattern
 */
function matches(hostname, pattern) {
  const [given, wanted] = [labels(hostname), labels(pattern)];
  return given.length === wanted.length && wanted.every((label, i) =>
    given[i] !== '' && (label === given[i] || (label === '*' && i === 0 && wanted.length > 2)));
}

/**
 * @param {string} hostname
 * @param {{subject?: {CN?: string}, subjectaltname?: string}} cert
 * @returns {string | false} the reason for a mismatch
 */
function mismatch(hostname, { subject, subjectaltname = '' }) {
  /** @param {string} kind */
  const named = (kind) => subjectaltname.split(', ').filter((name) => name.startsWith(kind)).map((name) => name.slice(kind.length));
  /** @param {string} address */
  const canonical = (address) => host.call('net.ip', { address }).canonical;
  if (canonical(hostname)) {
    const ips = named('IP Address:').map(canonical);
    return !ips.includes(canonical(hostname)) && `IP: ${hostname} is not in the cert's list: ${ips.join(', ')}`;
  }
  const names = named('DNS:');
  if (names.length > 0) return !names.some((name) => matches(hostname, name)) && `Host: ${hostname}. is not in the cert's altnames: ${subjectaltname}`;
  if (!subject?.CN) return 'Cert does not contain a DNS name';
  return !matches(hostname, subject.CN) && `Host: ${hostname}. is not cert's CN: ${subject.CN}`;
}

/**
 * @param {string} hostname
 * @param {Parameters<typeof mismatch>[1]} cert
 */
function checkServerIdentity(hostname, cert) {
  const reason = mismatch(hostname, cert);
  if (!reason) return undefined;
  const error = coded(Error, 'ERR_TLS_CERT_ALTNAME_INVALID', `Hostname/IP does not match certificate's altnames: ${reason}`);
  return Object.assign(error, { reason, host: hostname, cert });
}

module.exports = { checkServerIdentity };
