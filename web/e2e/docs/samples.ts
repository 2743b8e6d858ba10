// Reads the fenced blocks of the repository's manual.
import { readdirSync, readFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { distFolder } from "../harness/servers.ts";

export const checkout = dirname(distFolder);

export interface Sample {
  /** As in docs/api.md. */
  file: string;
  line: number;
  language: string;
  code: string;
}

const fence = /^( *)(`{3,}|~{3,})(\S*).*\n([\s\S]*?)^\1\2 *$/gm;

function samplesIn(file: string): Sample[] {
  const text = readFileSync(join(checkout, file), "utf8").replaceAll("\r\n", "\n");
  return [...text.matchAll(fence)].map(({ 3: language, 4: code, index }) => {
    return { file, line: text.slice(0, index).split("\n").length, language, code };
  });
}

export const samples: Sample[] = [
  ...readdirSync(checkout),
  ...readdirSync(join(checkout, "docs"), { recursive: true }).map((name) => `docs/${name}`),
]
  .filter((name) => name.endsWith(".md"))
  .flatMap(samplesIn);

/** Finds the one sample that a key names: its file, a space, and a piece of its code. */
export function sample(key: string): Sample {
  const [file, ...piece] = key.split(" ");
  const found = samples.filter((one) => one.file === file && one.code.includes(piece.join(" ")));
  if (found.length !== 1) throw new Error(`"${key}" names ${found.length} samples, not one.`);
  return found[0];
}
