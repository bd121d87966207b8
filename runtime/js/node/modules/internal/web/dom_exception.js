'use strict';

/** The names that have a legacy code, which is the position here. */
const legacy = [
  '', 'IndexSizeError', '', 'HierarchyRequestError', 'WrongDocumentError', 'InvalidCharacterError', '',
  'NoModificationAllowedError', 'NotFoundError', 'NotSupportedError', 'InUseAttributeError', 'InvalidStateError',
  'SyntaxError', 'InvalidModificationError', 'NamespaceError', 'InvalidAccessError', '', 'TypeMismatchError',
  'SecurityError', 'NetworkError', 'AbortError', 'URLMismatchError', 'QuotaExceededError', 'TimeoutError',
  'InvalidNodeTypeError', 'DataCloneError',
];

class DOMException extends Error {
  static ABORT_ERR = 20;
  static TIMEOUT_ERR = 23;
  static DATA_CLONE_ERR = 25;

  /**
   * @param {string} [message]
   * @param {string | {name?: string, cause?: unknown}} [options]
   */
  constructor(message = '', options = 'Error') {
    const detailed = typeof options === 'object' && options !== null;
    super(message, detailed ? options : undefined);
    Object.defineProperty(this, 'name', { value: String(detailed ? (options.name ?? 'Error') : options), configurable: true });
  }

  get code() {
    return Math.max(legacy.indexOf(this.name), 0);
  }

  get [Symbol.toStringTag]() {
    return 'DOMException';
  }
}

module.exports = DOMException;
