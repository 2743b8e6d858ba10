import { execFileSync } from "node:child_process";
import { devNull } from "node:os";

/** Runs the real git in folder, without the settings of this machine's user. */
export function realGit(folder: string): (...args: string[]) => string {
  const env = { PATH: process.env.PATH, GIT_CONFIG_GLOBAL: devNull, GIT_CONFIG_NOSYSTEM: "1" };
  return (...args) => execFileSync("git", args, { cwd: folder, env, encoding: "utf8" });
}

/** Makes folder a repository whose one commit holds its files. */
export function commitAll(folder: string): (...args: string[]) => string {
  const git = realGit(folder);
  git("init", "-q", "-b", "main");
  git("add", "-A");
  git("-c", "user.name=Earlier", "-c", "user.email=earlier@example.com", "commit", "-q", "-m", "Start");
  return git;
}
