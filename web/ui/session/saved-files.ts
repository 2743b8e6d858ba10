import type { Content } from "../../platform/zip";
import type { Agent } from "../../sdk/agent";

/** All that is on disk, without staged changes. */
export async function savedFiles({ files }: Agent, progress: (share: number) => void): Promise<Content> {
  const paths = await files.saved();
  const content: Content = [];
  for (const path of paths) {
    content.push([path, path.endsWith("/") ? "" : await files.blob(path)]);
    progress(content.length / paths.length);
  }
  return content;
}
