import { plural } from "../../panel/language";
import type { Problem } from "../../panel/state/problem";
import type { Store } from "../../panel/state/store";
import { visible } from "../../panel/words";
import type { Agent } from "../../sdk/agent";
import type { Ide } from "../ide";

export type Progress = (share: number) => void;
export type Content = [path: string, data: Blob | string][];

/** Opens a workspace in the browser's storage that holds nothing yet, under the name or a numbered one. */
async function claim(ide: Ide, wanted: string): Promise<[string, Agent]> {
  const stem = [...wanted.replace(/[\p{C}/\\:*?"<>|~]/gu, " ")].slice(0, 50).join("");
  const base = stem.replace(/^[\s.]+|[\s.]+$/g, "") || "workspace";
  for (let number = 1; ; number++) {
    const name = number === 1 ? base : `${base} ${number}`;
    if (ide.workspaces.known.value.some(({ source }) => source === name)) continue;
    const agent = await ide.create({ workspace: name, webmcp: false });
    if ((await agent.files.list()).length === 0) return [name, agent];
    await agent.close();
  }
}

/** Writes that overlap share their waits for the browser. Each holds its bytes in memory, so a large file goes alone. */
function* batches(content: Content): Iterable<Content> {
  const batch: Content = [];
  for (const file of content) {
    const large = new Blob([file[1]]).size > 1 << 20;
    if (batch.length === 32 || large) yield batch.splice(0);
    batch.push(file);
    if (large) yield batch.splice(0);
  }
  if (batch.length > 0) yield batch;
}

/** Makes a workspace in the browser's storage. A file that it refuses does not stop the others. */
export async function fill(
  ide: Ide,
  wanted: string,
  content: Content,
  progress: Progress,
): Promise<{ name: string; leftOut?: Problem }> {
  const [name, agent] = await claim(ide, wanted);
  const refused: [path: string, cause: string][] = [];
  let done = 0;
  for (const batch of batches(content)) {
    const outcomes = await Promise.allSettled(batch.map(([path, data]) => agent.files.write(path, data)));
    for (const [i, outcome] of outcomes.entries()) {
      if (outcome.status === "fulfilled") continue;
      const { message, hint = "" }: Error & { hint?: string } = outcome.reason;
      // The hint is for someone who chose the name.
      refused.push([batch[i][0], message.replace(hint, "").trim()]);
    }
    done += batch.length;
    progress(done / content.length);
  }
  await agent.close();
  if (refused.length === 0) return { name };
  const title = plural(refused.length, "{n} file was left out", "{n} files were left out");
  const some = refused.slice(0, 5).map(([path]) => visible(path));
  return {
    name,
    leftOut: { title, message: some.join(", ") + (refused.length > 5 ? "..." : ""), hint: refused[0][1] },
  };
}

async function pathsUnder(agent: Agent, folder: string): Promise<string[]> {
  const entries = await agent.files.list(folder || undefined);
  const nested = entries.map(({ name, folder: deeper }) => {
    const path = folder ? `${folder}/${name}` : name;
    return deeper ? pathsUnder(agent, path) : [path];
  });
  return (await Promise.all(nested)).flat();
}

/** The files as they are on disk, ignored ones too, without staged changes. */
export async function* savedFiles(store: Store, progress: Progress): AsyncIterable<[string, Blob]> {
  const agent = await store.session.agent();
  // A listing has staged changes laid over it: it lacks what they delete or move, and shows what they add.
  const staged = store.review.changes.value.flatMap(({ path, from }) => (from ? [from] : [path]));
  const paths = [...new Set([...(await pathsUnder(agent, "")), ...staged])];
  for (const [at, path] of paths.entries()) {
    const blob = await (await store.session.agent()).files.blob(path).catch((error: { code?: string }) => {
      if (error.code !== "not_found") throw error;
    });
    if (blob) yield [path, blob];
    progress(at / paths.length);
  }
}
