// Finds the optrace-gate binary. It tries the user's own, then the pinned release, then a build from source.

import { spawnSync } from "node:child_process";
import path from "node:path";
import { input } from "./inputs.mjs";
import { fetchRelease } from "./release.mjs";
import { exe, pathDirectories, search } from "./search.mjs";
import { chooseToolchain } from "./toolchain.mjs";

/**
 * @param {string} root the Action's directory
 * @param {string} temp this step's temporary directory
 * @param {NodeJS.ProcessEnv} env the environment for a build
 * @returns {Promise<string>} the binary's absolute path
 */
export async function findBinary(root, temp, env) {
  if (input("binary")) return findNamed(input("binary"));
  return (await fetchRelease(root, temp)) ?? build(root, temp, env);
}

/**
 * @param {string} name a path from the workspace, or a name on PATH
 * @returns {string}
 */
function findNamed(name) {
  const [found] = search(name, name === path.basename(name) ? [...pathDirectories(), "."] : ["."]);
  if (!found) throw new Error(`the binary input names ${name}, which is neither in the workspace nor on PATH`);
  return found;
}

/**
 * @param {string} root
 * @param {string} temp
 * @param {NodeJS.ProcessEnv} jobEnv
 * @returns {string}
 */
function build(root, temp, jobEnv) {
  const { go, version, env } = chooseToolchain(root, jobEnv);
  const binary = path.join(temp, `optrace-gate${exe}`);
  process.stderr.write(`Building optrace-gate from the Action's source, with Go ${version} (${go}).\n`);
  const args = ["build", "-trimpath", "-buildvcs=false", "-o", binary, "./cmd/optrace-gate"];
  const { status, error } = spawnSync(go, args, { cwd: root, env, stdio: ["ignore", 2, 2] });
  if (status !== 0) throw new Error(`go build failed with Go ${version}; fix the error that it printed above, or set the binary input`, { cause: error });
  return binary;
}
