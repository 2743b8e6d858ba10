// Works out the links in a project's node_modules, which a browser hides.
import type { Files } from "./files";
import { pnpmLinks } from "./pnpm-links";
import { type Links, manifestLinks, readMembers } from "./workspaces";

export async function linksOf(files: Files, project: string): Promise<Links> {
  try {
    return (
      (await pnpmLinks(files, project)) ?? (await manifestLinks(files, project, await readMembers(files, project)))
    );
  } catch (thrown) {
    // A broken lock file must not keep what is on disk from being read.
    if (["interrupted", "unavailable"].includes(Object(thrown).code)) throw thrown;
    return {};
  }
}
