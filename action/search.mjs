// Looks for programs in directories.

import fs from "node:fs";
import path from "node:path";

export const exe = process.platform === "win32" ? ".exe" : "";

/** @returns {string[]} */
export function pathDirectories() {
  return (process.env.PATH ?? "").split(path.delimiter).filter(Boolean);
}

/**
 * @param {string} name
 * @param {string[]} directories
 * @returns {string[]} the files of that name, with or without .exe, in the order of the directories
 */
export function search(name, directories) {
  const files = directories.flatMap((directory) => [path.resolve(directory, name + exe), path.resolve(directory, name)]);
  return [...new Set(files)].filter((file) => fs.existsSync(file) && fs.statSync(file).isFile());
}
