// Installs the .vsix in a new code-server, which listens only on loopback.

import { spawn, spawnSync } from "node:child_process";
import { once } from "node:events";
import * as fs from "node:fs";
import * as path from "node:path";

export interface Server {
  address: string;
  stop: () => Promise<void>;
}

export function findProgram(names: string[], advice: string): string {
  const folders = (process.env.PATH ?? "").split(path.delimiter);
  const found = names.flatMap((name) => folders.map((it) => path.resolve(it, name))).find((it) => fs.existsSync(it));
  if (found === undefined) {
    throw new Error(`${names.join(" or ")} is not on PATH; ${advice}`);
  }
  return found;
}

/** All that the editor and crosscheck write for themselves goes under `home`. */
export async function startServer(home: string, settings: object): Promise<Server> {
  const { CROSSCHECK_VSIX: vsix, CODE_SERVER: chosen } = process.env;
  if (vsix === undefined || !fs.existsSync(vsix)) {
    throw new Error("set CROSSCHECK_VSIX to a file that `npm run package` has made");
  }
  const program = path.resolve(chosen ?? findProgram(["code-server"], "install it, or set CODE_SERVER"));
  const env = {
    ...process.env,
    // conda-forge's code-server needs the Node.js that lies beside it.
    PATH: [path.dirname(program), process.env.PATH].join(path.delimiter),
    EXTENSIONS_GALLERY: "{}",
    XDG_CONFIG_HOME: path.join(home, "config"),
    XDG_DATA_HOME: path.join(home, "data"),
    CROSSCHECK_CACHE: path.join(home, "cache"),
    CROSSCHECK_NO_BACKGROUND: "1",
  };
  const user = path.join(home, "user");
  fs.mkdirSync(path.join(user, "User"), { recursive: true });
  fs.writeFileSync(path.join(user, "User", "settings.json"), JSON.stringify(settings));
  const folders = ["--user-data-dir", user, "--extensions-dir", path.join(home, "extensions")];

  const install = [...folders, "--install-extension", path.resolve(vsix)];
  const installed = spawnSync(program, install, { env, encoding: "utf8" });
  if (installed.status !== 0) {
    throw new Error(`cannot install ${vsix}: ${installed.error?.message ?? installed.stdout + installed.stderr}`);
  }

  const flags = ["--bind-addr", "127.0.0.1:0", "--auth", "none", "--disable-telemetry", "--disable-update-check"];
  // It gets a process group of its own, so that all that it starts can be ended with it.
  const child = spawn(program, [...folders, ...flags], { env, detached: true, stdio: ["ignore", "pipe", "pipe"] });
  const kill = () => {
    if (child.pid !== undefined && child.exitCode === null && child.signalCode === null) {
      process.kill(-child.pid, "SIGKILL");
    }
  };
  process.once("exit", kill);
  for (const signal of ["SIGINT", "SIGTERM"]) {
    process.once(signal, () => process.exit(130));
  }
  const ended = once(child, "exit");
  const address = await new Promise<string>((resolve, reject) => {
    let said = "";
    for (const stream of [child.stdout, child.stderr]) {
      stream.setEncoding("utf8").on("data", (text: string) => {
        said += text;
        const found = /listening on (http:\/\/127\.0\.0\.1:\d+)\//.exec(said)?.[1];
        if (found !== undefined) {
          resolve(found);
        }
      });
    }
    ended.then(() => reject(new Error(`code-server has ended:\n${said}`)), reject);
  });
  const stop = async () => {
    kill();
    await ended;
  };
  return { address, stop };
}
