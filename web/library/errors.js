/** @import { ErrorCode } from "../pixeltalk.js" */

/** The messages of Chromium, Firefox and WebKit for a failed `fetch`, body read or `import()`. */
const FETCH_ERROR_PATTERN =
  /failed to fetch|network ?(error|connection)|load failed|input stream|imported module|module script/i;
const OFFLINE_MESSAGE = "the device is offline, or the host is unreachable or refuses the request";

export class PixeltalkError extends Error {
  name = "PixeltalkError";

  /**
   * @param {ErrorCode} code @param {string} message
   * @param {ErrorOptions & { reason?: string }} [options]
   */
  constructor(code, message, options) {
    super(message, options);
    this.code = code;
    this.reason = options?.reason;
  }
}

/** The worker terminated. Its tasks can be retried in a new one. */
export class WorkerCrashError extends PixeltalkError {
  /** @param {string} message */
  constructor(message) {
    super("runtime", message);
  }
}

/**
 * Converts any thrown value to a PixeltalkError whose one-line message starts with `context`.
 * @param {unknown} error @param {ErrorCode} code @param {string} context
 */
export function wrapError(error, code, context) {
  if (error instanceof PixeltalkError) return error;
  if (error instanceof TypeError && FETCH_ERROR_PATTERN.test(error.message)) {
    return new PixeltalkError(code, `${context}: ${OFFLINE_MESSAGE}`, { cause: error });
  }
  // A Python traceback ends with its cause.
  const cause = String(error).trim().split("\n").at(-1)?.replace(/^Error: /, "");
  return new PixeltalkError(code, `${context}: ${cause}`, { cause: error });
}

/** Reports an exception of `callback` without propagating it. @param {() => void} callback */
export function callSafely(callback) {
  try {
    callback();
  } catch (error) {
    reportError(error);
  }
}
