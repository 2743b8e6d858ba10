import { useEffect, useState } from "preact/hooks";
import type { Change } from "../../sdk/types.gen";
import type { Sides } from "../../ui/review/views/diff-lines";
import type { Workspace } from "../workspace";

/**
 * Returns the colours, and the staged lines of this very revision. The colours of the one before stay until
 * the new ones come. A side that is absent or cannot be read is left out: the hunks are enough to decide by.
 */
export function useSides(workspace: Workspace, { path, from, revision }: Change): [Sides, string[] | undefined] {
  const [sides, setSides] = useState<Sides>({});
  const [staged, setStaged] = useState<{ revision: string; lines: string[] }>();
  useEffect(() => {
    const left = new AbortController();
    const load = async (side: keyof Sides, name: string): Promise<void> => {
      const { text } = await (await workspace.agent()).files.read(name, { side });
      if (left.signal.aborted) return;
      const lines = text ? text.replace(/\n$/, "").split("\n") : [];
      if (side === "staged") setStaged({ revision, lines });
      const tokens = await (await import("./code")).colour(name, text, left.signal);
      if (!left.signal.aborted) setSides((sides) => ({ ...sides, [side]: { lines, tokens } }));
    };
    void Promise.allSettled([load("base", from || path), load("staged", path)]);
    return () => left.abort();
  }, [path, revision]);
  return [sides, staged?.revision === revision ? staged.lines : undefined];
}
