// Finds the optrace-gate binary. It tries the user's own, then the pinned release, then a build from source.

import { spawnSync } from "node:child_process";
import fs from "node:fs";
import path from "node:path";
import { input } from "./inputs.mjs";
import { fetchRelease } from "./release.mjs";

const exe = process.platform === "win32" ? ".exe" : "";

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
 * @param {string} name
 * @param {string[]} directories
 * @returns {string | undefined} the first file of that name, with or without .exe
 */
function search(name, directories) {
  return directories
    .flatMap((directory) => [path.resolve(directory, name + exe), path.resolve(directory, name)])
    .find((file) => fs.existsSync(file) && fs.statSync(file).isFile());
}

/** @returns {string[]} */
function pathDirectories() {
  return (process.env.PATH ?? "").split(path.delimiter).filter(Boolean);
}

/**
 * @param {string} name a path from the workspace, or a name on PATH
 * @returns {string}
 */
function findNamed(name) {
  const found = search(name, name === path.basename(name) ? [...pathDirectories(), "."] : ["."]);
  if (!found) throw new Error(`the binary input names ${name}, which is neither in the workspace nor on PATH`);
  return found;
}

/**
 * GitHub-hosted runners keep Go in the tool cache, and not all of them put it on PATH.
 * @returns {string[]} the bin directories of the cached versions, newest first
 */
function cachedGoDirectories() {
  const cache = path.join(process.env.RUNNER_TOOL_CACHE ?? "", "go");
  if (!process.env.RUNNER_TOOL_CACHE || !fs.existsSync(cache)) return [];
  const versions = fs.readdirSync(cache).sort((a, b) => b.localeCompare(a, "en", { numeric: true }));
  return versions.map((version) => path.join(cache, version, process.arch, "bin"));
}

/**
 * @param {string} root
 * @param {string} temp
 * @param {NodeJS.ProcessEnv} env
 * @returns {string}
 */
function build(root, temp, env) {
  const go = search("go", [...pathDirectories(), ...cachedGoDirectories()]);
  if (!go) throw new Error("no release could be used, and Go was not found to build from source; add actions/setup-go before this step, or set the binary input");
  const binary = path.join(temp, `optrace-gate${exe}`);
  process.stderr.write("Building optrace-gate from the Action's source.\n");
  const { status, error } = spawnSync(go, ["build", "-mod=readonly", "-trimpath", "-buildvcs=false", "-o", binary, "./cmd/optrace-gate"], {
    cwd: root,
    // The job may be set up to cross-compile code of its own.
    env: { ...env, CGO_ENABLED: "0", GOOS: "", GOARCH: "", GOWORK: "off" },
    stdio: ["ignore", 2, 2],
  });
  if (status !== 0) throw new Error("go build failed; install the version of Go that the Action's go.mod names, or set the binary input", { cause: error });
  return binary;
}
