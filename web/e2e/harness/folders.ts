import { mkdir, readdir, readFile, writeFile } from "node:fs/promises";
import { dirname, join, relative, sep } from "node:path";
import type { JSHandle, Locator, Page } from "@playwright/test";

export type Files = Record<string, string | Uint8Array>;

/** Writes files, named by their paths under folder. */
export async function writeTree(folder: string, files: Files): Promise<void> {
  for (const [name, content] of Object.entries(files)) {
    await mkdir(dirname(join(folder, name)), { recursive: true });
    await writeFile(join(folder, name), content);
  }
}

/** Reads every file under folder. With "latin1", equal strings mean equal bytes. */
export async function readTree(folder: string, encoding: BufferEncoding = "utf8"): Promise<Record<string, string>> {
  const files: Record<string, string> = {};
  for (const entry of await readdir(folder, { recursive: true, withFileTypes: true })) {
    if (!entry.isFile()) continue;
    const path = join(entry.parentPath, entry.name);
    try {
      files[relative(folder, path).replaceAll(sep, "/")] = await readFile(path, encoding);
    } catch (error) {
      // The page may remove a file after it was listed.
      if (error.code !== "ENOENT") throw error;
    }
  }
  return files;
}

/** Drags a folder or file from disk onto the middle of target, or onto the page's corner. */
export async function dropFolder(page: Page, path: string, target?: Locator): Promise<void> {
  let point = { x: 1, y: 1 };
  if (target) {
    await target.scrollIntoViewIfNeeded();
    const box = await target.boundingBox();
    if (!box) throw new Error(`Cannot drop on ${target}: it is not visible.`);
    point = { x: box.x + box.width / 2, y: box.y + box.height / 2 };
  }
  const session = await page.context().newCDPSession(page);
  const data = { items: [], files: [path], dragOperationsMask: 1 };
  for (const type of ["dragEnter", "dragOver", "drop"] as const) {
    await session.send("Input.dispatchDragEvent", { type, ...point, data });
  }
  await session.detach();
}

/** Gives a real, writable handle of a folder on disk, to pass to `page.evaluate`. The page sees no drop. */
export async function folderHandle(page: Page, path: string): Promise<JSHandle<FileSystemDirectoryHandle>> {
  const catcher = await page.evaluateHandle(() => {
    const { promise, resolve } = Promise.withResolvers();
    const done = new AbortController();
    const onDrag = (event) => {
      event.preventDefault();
      event.stopImmediatePropagation();
      if (event.type !== "drop") return;
      done.abort();
      resolve(event.dataTransfer.items[0].getAsFileSystemHandle());
    };
    for (const type of ["dragenter", "dragover", "drop"]) {
      addEventListener(type, onDrag, { capture: true, signal: done.signal });
    }
    return { promise };
  });
  await dropFolder(page, path);
  return catcher.evaluateHandle(({ promise }) => promise);
}
