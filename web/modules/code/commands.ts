// What `node_modules/.bin/NAME` stands for. There it is a link, which a browser hides, or a shell script.
import { join } from "node:path";
import type { Node } from "./runtime/node";

interface Manifest {
  name?: string;
  bin?: string | Record<string, string>;
  dependencies?: object;
  devDependencies?: object;
}

/** The script of a package's command, by the manifests. Any other path stands for itself. */
export async function scriptAt({ fs }: Node, path: string): Promise<string> {
  const [, project, command] = /^(.*\/)node_modules\/\.bin\/([^/]+)$/.exec(path) ?? [];
  if (!command) return path;
  const manifestIn = (folder: string): Promise<Manifest> =>
    fs.promises
      .readFile(join(folder, "package.json"), "utf8")
      .then((text) => Object(JSON.parse(String(text))))
      .catch(() => ({}));
  const { dependencies, devDependencies } = await manifestIn(project);
  const scripts = await Promise.all(
    [command, ...Object.keys({ ...dependencies, ...devDependencies })].map(async (dependency) => {
      const folder = join(project, "node_modules", dependency);
      const { name = dependency, bin } = await manifestIn(folder);
      const script = typeof bin === "string" ? name.split("/").at(-1) === command && bin : bin?.[command];
      return typeof script === "string" && join(folder, script);
    }),
  );
  const found = scripts.find(Boolean);
  if (!found) throw new Error(`Cannot find package for the command ${command}: none that is installed has it.`);
  return found;
}
