// The Action's entry point. It finds the optrace-gate binary, turns the inputs into flags, and
// exits with the binary's status. The binary does everything else.

import { spawn } from "node:child_process";
import fs from "node:fs";
import os from "node:os";
import path from "node:path";
import { fileURLToPath } from "node:url";
import { findBinary } from "./binary.mjs";
import { commandLine, input } from "./inputs.mjs";
import { annotate, messageOf, reportUnjudged, setOutput } from "./runner.mjs";

const root = path.dirname(path.dirname(fileURLToPath(import.meta.url)));

/**
 * The environment for child processes. The inputs are left out, since one of them is the token.
 * @returns {NodeJS.ProcessEnv}
 */
function withoutInputs() {
  return Object.fromEntries(Object.entries(process.env).filter(([name]) => !name.startsWith("INPUT_")));
}

/**
 * Runs a program until it exits. Cancellation signals are forwarded, so that it can clean up.
 * @param {string} program
 * @param {string[]} args
 * @param {import("node:child_process").SpawnOptions} options
 * @returns {Promise<number>} its exit status
 */
function run(program, args, options) {
  return new Promise((resolve, reject) => {
    const child = spawn(program, args, { ...options, stdio: ["ignore", "inherit", "inherit"] });
    for (const signal of /** @type {const} */ (["SIGINT", "SIGTERM"])) {
      process.on(signal, () => child.kill(signal));
    }
    child.on("error", (error) => reject(new Error(`cannot start ${program}: ${error.message}`)));
    child.on("exit", (status, signal) => {
      if (status === null) reject(new Error(`optrace-gate was killed by ${signal}`));
      else resolve(status);
    });
  });
}

/**
 * Makes `optrace-gate record` in a profiling command mean this binary, whatever else the runner has installed.
 * The binary's own directory cannot go first, since it may hold other programs, such as another Python.
 * @param {string} binary
 * @param {string} temp
 * @param {NodeJS.ProcessEnv} env
 */
function putFirstOnPath(binary, temp, env) {
  const directory = path.join(temp, "bin");
  fs.mkdirSync(directory);
  // On Windows, a symbolic link needs privileges.
  if (process.platform === "win32") fs.copyFileSync(binary, path.join(directory, "optrace-gate.exe"));
  else fs.symlinkSync(binary, path.join(directory, "optrace-gate"));
  const name = Object.keys(env).find((key) => key.toUpperCase() === "PATH") ?? "PATH";
  env[name] = [directory, env[name]].filter(Boolean).join(path.delimiter);
}

/** @returns {Promise<number>} the step's exit status */
async function main() {
  const cwd = path.resolve(input("working-directory"));
  if (!fs.existsSync(cwd)) throw new Error(`the working-directory ${cwd} does not exist`);
  const args = commandLine(fs.readFileSync(path.join(root, "action.yml"), "utf8"));
  const temp = fs.mkdtempSync(path.join(process.env.RUNNER_TEMP || os.tmpdir(), "optrace-gate-"));

  const binary = await findBinary(root, temp, withoutInputs());
  setOutput("binary", binary);
  // OPTRACE_GATE_ACTION turns on the Action's defaults. Passed as flags, they would override the config.
  const env = { ...withoutInputs(), GITHUB_TOKEN: input("token") || process.env.GITHUB_TOKEN, OPTRACE_GATE_ACTION: temp };
  if (args[0] === "run") putFirstOnPath(binary, temp, env);
  const status = await run(binary, args, { cwd, env });
  if (status !== 0) reportUnjudged();
  return status;
}

try {
  process.exitCode = await main();
} catch (error) {
  annotate("error", messageOf(error));
  reportUnjudged();
  process.exitCode = 2;
}
