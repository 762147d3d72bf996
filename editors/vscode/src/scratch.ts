// Hands texts to crosscheck as files, since a command line is too short for them.

import * as fs from "node:fs/promises";
import * as os from "node:os";
import * as path from "node:path";

/** Writes the text to a file, and gives the flag that names that file. */
export type FileFlag = (flag: string, text: string) => Promise<string>;

/** The files last until `work` ends. */
export async function withScratchFiles<T>(work: (fileFlag: FileFlag) => Promise<T>): Promise<T> {
  const folder = await fs.mkdtemp(path.join(os.tmpdir(), "crosscheck-"));
  let count = 0;
  try {
    return await work(async (flag, text) => {
      const file = path.join(folder, `${flag}-${++count}.txt`);
      await fs.writeFile(file, text);
      return `--${flag}=${file}`;
    });
  } finally {
    await fs.rm(folder, { recursive: true, force: true, maxRetries: 3 });
  }
}
