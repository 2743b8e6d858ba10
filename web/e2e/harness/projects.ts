// Small projects, and the verdicts that the test tool must give on them.
import { cp, readFile } from "node:fs/promises";
import { expect, type Page } from "@playwright/test";
import { folderHandle } from "./folders.ts";

type Texts = Record<string, string>;

export interface Project {
  files: Texts;
  /** The call's arguments. `path` counts from the project's folder. */
  path?: string;
  name?: string;
  counts: [passed: number, failed: number, skipped: number];
  /** Parts of the text. */
  says?: string[];
  /** How each row of `notRun` starts, in order. */
  notRun?: string[];
}

export function manifest(test: string, more: object = {}): Texts {
  return { "package.json": JSON.stringify({ scripts: { test }, ...more }) };
}

/** Returns `call(name, args)` of an agent that works on folder. */
export async function agentOn(page: Page, folder: string, options: object = {}) {
  await page.evaluate(
    async ([workspace, options]) => {
      window.agent = await Tabkeel.create({ workspace, toolsets: ["files", "code"], ...options });
    },
    [await folderHandle(page, folder), options],
  );
  return (name: string, args: object) => page.evaluate(([name, args]) => agent.call(name, args), [name, args]);
}

/** Puts each project in a folder of its name, beside the `shared` files, and tests them with one agent. */
export async function expectVerdicts(
  page: Page,
  tempFolder: (files: Texts) => Promise<string>,
  projects: Record<string, Project>,
  shared: Texts = {},
): Promise<void> {
  const files = Object.entries(projects).flatMap(([folder, { files }]) =>
    Object.entries(files).map(([path, text]) => [`${folder}/${path}`, text]),
  );
  const call = await agentOn(page, await tempFolder({ ...shared, ...Object.fromEntries(files) }));
  for (const [folder, { path = "", name, counts, says = [], notRun = [] }] of Object.entries(projects)) {
    const { data, error } = await call("test", { path: `${folder}/${path}`, name });
    const about = `${folder}: ${JSON.stringify(error ?? data.notRun)}\n${data?.text}`;
    expect.soft([data?.passed, data?.failed, data?.skipped], about).toEqual(counts);
    const rows = data?.notRun.map((row, at) => (row.file ?? row.setting).slice(0, notRun[at]?.length));
    expect.soft(rows, about).toEqual(notRun);
    for (const part of says) expect.soft(data?.text, about).toContain(part);
  }
}

/** Installs packages of this repository in a project, with those that they depend on. */
export async function copyPackages(folder: string, names: string[]): Promise<void> {
  const repository = new URL("../../../", import.meta.url);
  const { packages } = JSON.parse(await readFile(new URL("package-lock.json", repository), "utf8"));
  const nearest = (from: string, name: string): string =>
    !from || packages[`${from}/node_modules/${name}`]
      ? `${from && `${from}/`}node_modules/${name}`
      : nearest(from.replace(/\/?node_modules\/(@[^/]+\/)?[^/]+$/, ""), name);
  const paths = new Set(names.map((name) => nearest("", name)));
  for (const path of paths) {
    for (const name of Object.keys(packages[path].dependencies ?? {})) paths.add(nearest(path, name));
    const filter = (file: string): boolean => !/\.(map|ts)$/.test(file);
    await cp(new URL(path, repository), `${folder}/${path}`, { recursive: true, filter });
  }
}
