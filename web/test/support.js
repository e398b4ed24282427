// Runs the binary and headless Chromium. DFMAP and CHROMIUM say where they are.

import { execFileSync } from "node:child_process";
import { existsSync, mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { delimiter, join } from "node:path";
import { after } from "node:test";
import { fileURLToPath } from "node:url";
import { chromium } from "playwright-core";

export const binary = process.env.DFMAP ?? fileURLToPath(new URL("../../target/debug/dfmap", import.meta.url));
export const testData = fileURLToPath(new URL("../../tests/data/", import.meta.url));
export const folder = mkdtempSync(join(tmpdir(), "dfmap-"));

/** @type {(...args: string[]) => string} */
export const dfmap = (...args) =>
  execFileSync(binary, args, { cwd: folder, encoding: "utf8", maxBuffer: 1 << 28, stdio: "pipe" });

const onPath = process.env.PATH.split(delimiter).map((directory) => join(directory, "chromium"));
export const browser = await chromium.launch({ executablePath: process.env.CHROMIUM ?? onPath.find(existsSync) });

after(async () => {
  await browser.close();
  rmSync(folder, { recursive: true });
});
