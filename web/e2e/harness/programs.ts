import { execFile, spawn } from "node:child_process";
import { once } from "node:events";
import { tmpdir } from "node:os";
import { promisify } from "node:util";

// Under npx and make, these would tell the programs below that they are in the checkout.
export const env = Object.fromEntries(
  Object.entries(process.env).filter(([name]) => !/^(npm_config_local_prefix|MAKEFLAGS|PREFIX)$/.test(name)),
);

export const run = (cwd: string, [program, ...args]: string[], more: NodeJS.ProcessEnv = {}) =>
  promisify(execFile)(program, args, { cwd, env: { ...env, ...more } });

/** Runs a command's `serve` while use runs. */
export async function serving(command: string, use: (url: string) => Promise<void>): Promise<void> {
  const server = spawn(command, ["serve", "--port", "0"], { cwd: tmpdir(), env: { PATH: env.PATH } });
  try {
    await use(String(await once(server.stdout, "data")).match(/http:\S+/)[0]);
  } finally {
    server.kill();
  }
}
