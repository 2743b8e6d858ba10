// Stack traces as a model should read them.
import { runtimeName } from "./protocol";

const ownFrames: RegExp = new RegExp(
  String.raw`\n[ \t]+at [^\n]{0,300}?(?:${runtimeName}:\d+:\d+\)?|\(<anonymous>\)|\(index \d+\))`,
  "g",
);

const pathStarts: RegExp = /(\n[ \t]+at (?:async |[^\n(]{0,300}\()?)\/(?:(assets|agent):\/)?/g;

/** Leaves out the frames of the runtime and the engine, and gives paths as the tools take them. */
export function withPlainFrames(text: string): string {
  return text.replace(ownFrames, "").replace(pathStarts, (_, lead, store) => lead + (store ? `${store}://` : ""));
}
