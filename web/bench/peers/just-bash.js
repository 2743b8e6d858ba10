import { Bash } from "just-bash/browser";

let bash;

/** Reads every file under a folder's handle into just-bash's own file system, which is in memory. */
export async function load(root) {
  const files = {};
  const read = async (folder, path) => {
    const handles = await Array.fromAsync(folder.values());
    await Promise.all(
      handles.map(async (handle) => {
        const name = `${path}/${handle.name}`;
        if (handle.kind === "directory") await read(handle, name);
        else files[name] = new Uint8Array(await (await handle.getFile()).arrayBuffer());
      }),
    );
  };
  await read(root, "/project");
  const executionLimits = { maxWorkUnits: 1e12, maxLoopIterations: 1e9 };
  bash = new Bash({ files, cwd: "/project", executionLimits });
}

/** The output of `grep -rn` for the arguments of Tabkeel's `search`. */
export async function grep({ query, regex, ignore_case }) {
  const { stdout, stderr } = await bash.exec(`grep -rn ${regex ? "-E" : "-F"} ${ignore_case ? "-i" : ""} '${query}' .`);
  if (stderr) throw new Error(stderr);
  return stdout;
}
