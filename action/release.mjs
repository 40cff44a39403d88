// Downloads, checks and caches the release that release.json names.

import { createHash, randomUUID } from "node:crypto";
import fs from "node:fs";
import path from "node:path";
import { input } from "./inputs.mjs";
import { annotate, messageOf } from "./runner.mjs";

/**
 * @typedef {object} Release
 * @property {string} version empty between releases
 * @property {string} url the directory that holds its binaries
 * @property {Record<string, string>} sha256 by file name
 */

const downloadTimeout = 120_000; // milliseconds

/** @returns {string} the name that .goreleaser.yaml gives this platform's binary */
function assetName() {
  const arch = process.arch === "x64" ? "amd64" : process.arch;
  return process.platform === "win32" ? `optrace-gate_windows_${arch}.exe` : `optrace-gate_${process.platform}_${arch}`;
}

/**
 * @param {Uint8Array} data
 * @returns {string}
 */
function sha256(data) {
  return createHash("sha256").update(data).digest("hex");
}

/**
 * Sends no token, because releases are public and the URL may be anyone's mirror.
 * @param {string} url
 * @returns {Promise<Uint8Array | undefined>} the content, or undefined after a warning if the download fails
 */
async function download(url) {
  try {
    const response = await fetch(url, { signal: AbortSignal.timeout(downloadTimeout) });
    const data = new Uint8Array(await response.arrayBuffer());
    if (!response.ok) throw new Error(`status ${response.status}`);
    return data;
  } catch (error) {
    annotate("warning", `cannot download ${url} (${messageOf(error)}); building from source instead`);
    return undefined;
  }
}

/**
 * Writes a temporary file and renames it, since the jobs on one machine share the cache.
 * @param {string} file
 * @param {Uint8Array} data
 * @returns {string} file
 */
function install(file, data) {
  const partial = `${file}.${randomUUID()}`;
  fs.mkdirSync(path.dirname(file), { recursive: true });
  fs.writeFileSync(partial, data, { mode: 0o755 });
  fs.renameSync(partial, file);
  return file;
}

/**
 * Returns the pinned release's binary, from the cache or a download. Throws if a download has the wrong checksum.
 * @param {string} root the Action's directory
 * @param {string} temp where to put the binary if the runner's tool cache is not writable
 * @returns {Promise<string | undefined>} its path, or undefined if no release is available
 */
export async function fetchRelease(root, temp) {
  /** @type {Release} */
  const release = JSON.parse(fs.readFileSync(path.join(root, "action", "release.json"), "utf8"));
  const name = assetName();
  const expected = release.sha256[name];
  if (!release.version || !expected) return undefined;

  // Earlier jobs could write to the cache, so its file is verified like a download.
  const cached = path.join(process.env.RUNNER_TOOL_CACHE || temp, "optrace-gate", release.version, name);
  if (fs.existsSync(cached) && sha256(fs.readFileSync(cached)) === expected) return cached;

  const url = `${(input("download-url") || release.url).replace(/\/$/, "")}/${name}`;
  const data = await download(url);
  if (!data) return undefined;
  if (sha256(data) !== expected) {
    throw new Error(`${url} has the SHA-256 ${sha256(data)}, but release ${release.version} has ${expected}; it was not run`);
  }
  try {
    return install(cached, data);
  } catch {
    return install(path.join(temp, name), data);
  }
}
