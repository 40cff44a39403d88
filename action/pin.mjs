// The release step that makes the Action use a release. It prints the new release.json:
//
//   node action/pin.mjs VERSION URL dist/checksums.txt > action/release.json

import fs from "node:fs";

const platforms = 6;

const [version, url, checksums] = process.argv.slice(2);
if (!version || !url || !checksums) throw new Error("usage: node action/pin.mjs VERSION URL CHECKSUMS");

const sums = [...fs.readFileSync(checksums, "utf8").matchAll(/^([0-9a-f]{64}) +(optrace-gate_\S+)$/gm)];
if (sums.length !== platforms) throw new Error(`${checksums} lists ${sums.length} binaries, not ${platforms}`);

/** @type {import("./release.mjs").Release} */
const release = { version, url, sha256: Object.fromEntries(sums.map(([, sum, name]) => [name, sum])) };
process.stdout.write(`${JSON.stringify(release, null, 2)}\n`);
