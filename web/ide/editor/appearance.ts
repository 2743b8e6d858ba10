import type { Extension } from "@codemirror/state";

/** The theme and highlighting of every editor, in light and dark. */
export const appearance: Extension = [];

/** Loads the language that a file's name calls for. */
export async function languageFor(_path: string): Promise<Extension> {
  return [];
}
