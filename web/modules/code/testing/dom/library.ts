// Chooses between the project's copy of a DOM and the shipped one. Their major versions give different verdicts.
import { version as happyDomVersion } from "../../../../../node_modules/happy-dom/package.json";
import { version as jsdomVersion } from "../../../../../node_modules/jsdom/package.json";
import type { Node } from "../../runtime/node";
import { absolute } from "../globs";
import type { NotRun } from "../runner";
import type { DomRequest } from "./index";
import * as outerGlobals from "./outer-globals";

export type DomName = "jsdom" | "happy-dom";

export interface Library {
  exports: unknown;
  standIn?: NotRun;
}

const shippedVersions: Record<DomName, string> = { jsdom: jsdomVersion, "happy-dom": happyDomVersion };

export async function loadLibrary(node: Node, { name, root, through, runner }: DomRequest): Promise<Library> {
  const loader = node.loader({ preset: "node", root, scope: () => ({ ...outerGlobals }) });
  const shipped = (): Promise<unknown> => node.shipped(`dom-${name}.js`);
  const parent = through && (await loader.locate(through));
  const manifest = await loader.locate(`${name}/package.json`, parent);
  if (!manifest) {
    const [listed, setting] = [await listedFor(node, root), through ?? name];
    const reason = `The project neither has nor lists it, so ${runner} itself would not find it. Add it with install.`;
    const isMissing = runner && listed.includes(runner) && !listed.includes(setting);
    return { exports: await shipped(), standIn: isMissing ? { setting, reason } : undefined };
  }

  const { version } = JSON.parse(await node.fs.promises.readFile(manifest, "utf8")) as { version: string };
  // One bundle loads several times faster than a thousand files.
  if (Number.parseInt(version, 10) === Number.parseInt(shippedVersions[name], 10)) return { exports: await shipped() };
  try {
    const namespace = await loader.import(name, parent);
    return { exports: namespace.default ?? namespace };
  } catch (error) {
    if (node.isMiss(error)) throw error;
    const cause = String(error).split("\n")[0];
    const reason = `It does not load in the sandbox (${cause}), so ${name} ${shippedVersions[name]} stood in for it.`;
    return { exports: await shipped(), standIn: { setting: `${name} ${version}`, reason } };
  }
}

/** The dependencies of the packages that hold `root`. */
async function listedFor({ fs }: Node, root: string): Promise<string[]> {
  const paths = root.split("/").map((_, up) => absolute(root, `${"../".repeat(up)}package.json`));
  const texts = await Promise.all(paths.map((path) => fs.promises.readFile(path, "utf8").catch(() => "")));
  return texts.flatMap((text) => {
    const { dependencies, devDependencies } = JSON.parse(text.trim() || "{}");
    return Object.keys({ ...dependencies, ...devDependencies });
  });
}
