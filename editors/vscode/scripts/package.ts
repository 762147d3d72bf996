// Makes a .vsix that holds the compiled extension and the crosscheck program for one platform.

import * as fs from "node:fs";
import * as os from "node:os";
import * as path from "node:path";
import { parseArgs } from "node:util";
import { createVSIX } from "@vscode/vsce";

const TARGETS = ["linux-x64", "linux-arm64", "win32-x64", "darwin-x64", "darwin-arm64"];
const USAGE = `usage: npm run package -- --binary PATH --target ${TARGETS.join("|")} --out FILE.vsix`;
const HOME = path.resolve(__dirname, "..", "..");

/** Each of the package's files and folders, after the place that it is copied from. */
const CONTENTS = [
  ["README.md", "README.md"],
  ["../../LICENSE", "LICENSE.txt"],
  ["out/src", "out/src"],
  ["out/webview", "out/webview"],
  ["webview/style.css", "out/webview/style.css"],
] as const;

function stage(folder: string, binary: string, target: string): void {
  for (const [from, to] of CONTENTS) {
    fs.cpSync(path.join(HOME, from), path.join(folder, to), { recursive: true });
  }
  const program = path.join(folder, "bin", target.startsWith("win32") ? "crosscheck.exe" : "crosscheck");
  fs.mkdirSync(path.dirname(program));
  fs.copyFileSync(binary, program);
  fs.chmodSync(program, 0o755);
  const manifest = JSON.parse(fs.readFileSync(path.join(HOME, "package.json"), "utf8")) as object;
  const shipped = { ...manifest, scripts: undefined, devDependencies: undefined, files: fs.readdirSync(folder) };
  fs.writeFileSync(path.join(folder, "package.json"), JSON.stringify(shipped, null, 2));
}

async function main(): Promise<void> {
  const text = { type: "string" } as const;
  const { binary, target, out } = parseArgs({ options: { binary: text, target: text, out: text } }).values;
  if (binary === undefined || out === undefined || target === undefined || !TARGETS.includes(target)) {
    throw new Error(USAGE);
  }
  if (!fs.statSync(binary, { throwIfNoEntry: false })?.isFile()) {
    throw new Error(`${path.resolve(binary)} is not a file; build crosscheck for ${target} first`);
  }
  const packagePath = path.resolve(out);
  fs.mkdirSync(path.dirname(packagePath), { recursive: true });
  const folder = fs.mkdtempSync(path.join(os.tmpdir(), "crosscheck-vsix-"));
  try {
    stage(folder, binary, target);
    await createVSIX({ cwd: folder, packagePath, target, dependencies: false, allowMissingRepository: true });
  } finally {
    fs.rmSync(folder, { recursive: true, force: true });
  }
}

main().catch((error: unknown) => {
  console.error(error instanceof Error ? error.message : error);
  process.exitCode = 1;
});
