import { useEffect, useState } from "preact/hooks";
import type { Change } from "../../sdk/types.gen";
import type { Workspace } from "../workspace";
import type { Token } from "./code";
import { linesOf } from "./markers";

/** The whole text of one side, for the lines and the colours that hunks do not carry. */
export interface Text {
  lines: string[];
  tokens?: Token[][];
}

export interface Sides {
  base?: Text;
  staged?: Text;
}

const UNREAD: Sides = {};

/** A side that is absent or cannot be read is left out: the hunks are enough to decide by. */
export function useSides(workspace: Workspace, { path, from, revision }: Change): Sides {
  const [read, setRead] = useState({ revision, sides: UNREAD });
  useEffect(() => {
    const left = new AbortController();
    let sides = UNREAD;
    const load = async (side: keyof Sides, name: string): Promise<void> => {
      const show = (text: Text): void => {
        sides = { ...sides, [side]: text };
        if (!left.signal.aborted) setRead({ revision, sides });
      };
      const { text } = await (await workspace.agent()).files.read(name, { side });
      const lines = linesOf(text);
      show({ lines });
      show({ lines, tokens: await (await import("./code")).colour(name, text, left.signal) });
    };
    void Promise.allSettled([load("base", from || path), load("staged", path)]);
    return () => left.abort();
  }, [path, revision]);
  return read.revision === revision ? read.sides : UNREAD;
}
