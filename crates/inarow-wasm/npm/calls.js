// Arguments and errors on their way to and from the WebAssembly.

/** Input that cannot be used. `reason` names the fault, as `inarow judge --json` does. */
export class InarowError extends Error {
  /** @override */
  name = "InarowError";

  /**
   * @param {string} message
   * @param {string} reason
   */
  constructor(message, reason) {
    super(message);
    this.reason = reason;
  }
}

/** A move that the rules refuse. */
export class IllegalMove extends InarowError {
  /** @override */
  name = "IllegalMove";
}

const ILLEGAL = ["occupied", "floating", "off-board", "after-end", "out-of-turn", "opening"];

/** @param {unknown} thrown Rust's own errors are strings of JSON. */
export function errorOf(thrown) {
  if (typeof thrown !== "string") return thrown;
  const { message, reason } = JSON.parse(thrown);
  return new (ILLEGAL.includes(reason) ? IllegalMove : InarowError)(message, reason);
}

/**
 * @template T
 * @param {() => T} call
 */
export function checked(call) {
  try {
    return call();
  } catch (thrown) {
    throw errorOf(thrown);
  }
}

/**
 * The WebAssembly would take anything else for a string of its length.
 * @param {unknown} value
 * @param {string} name
 */
export function text(value, name) {
  if (typeof value !== "string") throw new TypeError(`${name} must be a string`);
  return value;
}

/**
 * Destructuring would take a number or a string for an object with no options.
 * @template T
 * @param {T} options
 */
export function settings(options) {
  if (typeof options === "object" && options !== null && !Array.isArray(options)) return options;
  throw new TypeError("the options must be an object");
}

/** @param {unknown} value */
export const toJson = (value) => JSON.stringify(value ?? null);

/**
 * @param {unknown} content
 * @param {string} name
 */
export function bytes(content, name) {
  return content instanceof Uint8Array ? content : new TextEncoder().encode(text(content, name));
}

/**
 * @param {number} value
 * @param {string} name
 * @param {number} least
 * @param {number} most
 */
export function whole(value, name, least, most) {
  if (Number.isInteger(value) && value >= least && value <= most) return value;
  throw new RangeError(`${name} must be a whole number from ${least} to ${most}`);
}
