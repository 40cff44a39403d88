// Chooses a Go that can build the Action's source, and the environment to run it in.

import { spawnSync } from "node:child_process";
import fs from "node:fs";
import path from "node:path";
import { isAtLeast } from "./goversion.mjs";
import { pathDirectories, search } from "./search.mjs";

/**
 * @typedef {object} Toolchain
 * @property {string} go the program's path
 * @property {string} version such as 1.26.3
 * @property {NodeJS.ProcessEnv} env the environment in which the program is that version, and builds for this machine
 */

const firstThatSwitches = "1.21"; // older versions ignore GOTOOLCHAIN
const answerTimeout = 60_000; // milliseconds
const downloadTimeout = 600_000;

// The job sets these for its own code, which may need another Go or run on another machine.
const jobSettings = /^GO(ROOT|FLAGS|EXPERIMENT|FIPS140|OS|ARCH|AMD64|ARM64|ARM|386|WORK|111MODULE)$/i;

/**
 * Returns the first installed Go that is new enough. Failing that, it lets an older one download a
 * newer one, if the job's GOTOOLCHAIN allows it. Otherwise it throws an error that says what to install.
 * @param {string} root the Action's directory
 * @param {NodeJS.ProcessEnv} jobEnv
 * @returns {Toolchain}
 */
export function chooseToolchain(root, jobEnv) {
  const needed = /^go\s+(\S+)/m.exec(fs.readFileSync(path.join(root, "go.mod"), "utf8"))?.[1] ?? "1.0";
  const env = buildEnvironment(jobEnv);
  const tooOld = [];
  const problems = [];
  for (const go of search("go", [...pathDirectories(), ...cachedDirectories()])) {
    const found = identify(go, root, { ...env, GOTOOLCHAIN: "local" }, answerTimeout);
    if (typeof found === "string") problems.push(`${go} does not work: ${found}`);
    else if (isAtLeast(found.version, needed)) return found;
    else tooOld.push(found);
  }
  for (const old of tooOld) {
    const found = switchToNewer(old, needed, root, env);
    if (typeof found !== "string") return found;
    problems.push(`${old.go} is Go ${old.version}, and ${found}`);
  }
  const minor = needed.replace(/^(\d+\.\d+).*/, "$1");
  const summary = `no release could be used, and a build from source needs Go ${needed} or later, which is neither on PATH nor in the runner's tool cache`;
  const cure = `install it, or add actions/setup-go with go-version: "${minor}" before this step, or set the binary input`;
  throw new Error([`${summary}; ${cure}`, ...problems].join("\n"));
}

/**
 * Keeps the job's proxies and caches. An empty variable would not override `go env -w`, so these have values.
 * @param {NodeJS.ProcessEnv} jobEnv
 * @returns {NodeJS.ProcessEnv}
 */
function buildEnvironment(jobEnv) {
  const kept = Object.entries(jobEnv).filter(([name]) => !jobSettings.test(name));
  // A runner that deletes its module cache between jobs relies on -modcacherw.
  const flags = ["-mod=readonly", ...(jobEnv.GOFLAGS ?? "").split(/\s+/).filter((flag) => flag === "-modcacherw")];
  return { ...Object.fromEntries(kept), CGO_ENABLED: "0", GO111MODULE: "on", GOWORK: "off", GOFLAGS: flags.join(" ") };
}

/**
 * Runners keep Go in the tool cache, and not all of them put it on PATH. Windows on Arm and macOS
 * can also run a Go for x64, so those come last.
 * @returns {string[]} the bin directories of the cached versions, newest first
 */
function cachedDirectories() {
  if (!process.env.RUNNER_TOOL_CACHE) return [];
  const cache = path.join(process.env.RUNNER_TOOL_CACHE, "go");
  try {
    const versions = fs.readdirSync(cache).sort((a, b) => b.localeCompare(a, "en", { numeric: true }));
    return [process.arch, "x64"].flatMap((arch) => versions.map((version) => path.join(cache, version, arch, "bin")));
  } catch {
    return [];
  }
}

/**
 * Asks a Go for its version. It runs in the Action's directory, as the build will, because
 * go.mod and version managers make the answer depend on the directory.
 * @param {string} go
 * @param {string} root
 * @param {NodeJS.ProcessEnv} env
 * @param {number} timeout
 * @returns {Toolchain | string} the toolchain, or what went wrong
 */
function identify(go, root, env, timeout) {
  const { status, error, stdout, stderr } = spawnSync(go, ["version"], { cwd: root, env, timeout, encoding: "utf8" });
  if (error) return error.message;
  if (status !== 0) return stderr.trim().split(/\r?\n/).at(-1) || "`go version` failed";
  const match = /^go version (?:devel )?go(\d+\.\d+[\w.]*).* (\w+)\/(\w+)\s*$/m.exec(stdout);
  if (!match) return "`go version` printed no version";
  const [, version, GOOS, GOARCH] = match;
  return { go, version, env: { ...env, GOOS, GOARCH } };
}

/**
 * Has an old Go switch to the needed version, which it may have to download.
 * @param {Toolchain} old
 * @param {string} needed
 * @param {string} root
 * @param {NodeJS.ProcessEnv} env with the job's own GOTOOLCHAIN
 * @returns {Toolchain | string} the toolchain, or why there is none
 */
function switchToNewer(old, needed, root, env) {
  if (!isAtLeast(old.version, firstThatSwitches)) return "cannot switch to a newer one";
  // The value can also come from `go env -w`, or from the defaults of a distribution's Go.
  const { stdout } = spawnSync(old.go, ["env", "GOTOOLCHAIN"], { cwd: root, env, timeout: answerTimeout, encoding: "utf8" });
  const setting = stdout?.trim() || "local";
  if (!/(^|\+)(auto|path)$/.test(setting) && !isAtLeast(setting, needed)) return `GOTOOLCHAIN=${setting} keeps it from switching to Go ${needed}`;

  process.stderr.write(`Go ${old.version} is too old, so it is switching to a newer one, as GOTOOLCHAIN=${setting} allows.\n`);
  const found = identify(old.go, root, env, downloadTimeout);
  if (typeof found === "string") return `could not switch to a newer one: ${found}`;
  return isAtLeast(found.version, needed) ? found : "did not switch to a newer one";
}
