// The few parts of the Actions runner's protocol that the launcher needs.

import fs from "node:fs";

/**
 * @param {unknown} error
 * @returns {string} its message, with that of its cause
 */
export function messageOf(error) {
  if (!(error instanceof Error)) return String(error);
  return error.cause ? `${error.message}: ${messageOf(error.cause)}` : error.message;
}

/**
 * @param {"error" | "warning"} severity
 * @param {string} message
 */
export function annotate(severity, message) {
  const data = message.replaceAll("%", "%25").replaceAll("\r", "%0D").replaceAll("\n", "%0A");
  process.stderr.write(`::${severity} title=optrace-gate::${data}\n`);
}

/**
 * @param {string} name
 * @param {string} value one line
 */
export function setOutput(name, value) {
  const file = process.env.GITHUB_OUTPUT;
  if (file && !/[\r\n]/.test(value)) fs.appendFileSync(file, `${name}=${value}\n`);
}

/** Sets the verdict of a failed step to `error`, unless the binary has already set one. */
export function reportUnjudged() {
  const file = process.env.GITHUB_OUTPUT;
  const written = file && fs.existsSync(file) ? fs.readFileSync(file, "utf8") : "";
  if (!/^verdict=/m.test(written)) setOutput("verdict", "error");
}
