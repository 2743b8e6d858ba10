// Runs the Go tests of wasm/browser in a Worker of real Chromium.
import { execFileSync } from "node:child_process";
import { chmod, readdir, readFile, readlink, stat, symlink, truncate } from "node:fs/promises";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { expect, folderHandle, readTree, test } from "./harness/index.ts";

const root = fileURLToPath(new URL("../..", import.meta.url));
const env = { ...process.env, GOOS: "js", GOARCH: "wasm" };
const go = (...args) => execFileSync("go", args, { cwd: root, env, encoding: "utf8" }).trim();

const runner = `
  importScripts("/wasm_exec.js");
  onmessage = async ({ data }) => {
    self.disk = data;
    let output = "";
    const decoder = new TextDecoder();
    fs.writeSync = (_, bytes) => {
      output += decoder.decode(bytes, { stream: true });
      return bytes.length;
    };
    const go = new Go();
    go.argv = ["test", "-test.v", "-test.timeout=180s", "-test.parallel=8"];
    go.exit = (code) => postMessage({ code, output });
    try {
      await go.run((await WebAssembly.instantiateStreaming(fetch("/test.wasm"), go.importObject)).instance);
    } catch (error) {
      postMessage({ code: -1, output: output + error });
    }
  };`;

// Browsers have no permission bits and set no times, so these parts of fstest cannot apply.
const skipsOfEachSuite = [
  "base_fs.Chmod",
  "base_fs.Chtimes",
  "fs.Chmod/change_permission_bits",
  "fs.Chmod/change_symlink_target_permission_bits",
  "fs.Chtimes/change_access_and_modify_times",
];
const suites = ["opfs", "disk", "staged_opfs", "staged_disk"];

test("the Go tests of the browser's storage pass on OPFS and on a real folder", async ({ page, site, tempFolder }) => {
  test.setTimeout(300_000); // Compiling takes most of it when Go's cache is cold.
  const binary = join(await tempFolder(), "test.wasm");
  go("test", "-c", "-trimpath", "-vet=off", "-o", binary, "./wasm/browser");
  site.add("/test.wasm", await readFile(binary));
  site.add("/wasm_exec.js", await readFile(join(go("env", "GOROOT"), "lib/wasm/wasm_exec.js")));
  site.add("/runner.js", runner);

  const outside = await tempFolder({ secret: "kept" });
  const disk = await tempFolder({ "prepared/huge": "", "prepared/script": "old", "prepared/links/plain": "kept" });
  const prepared = (name) => join(disk, "prepared", name);
  const links = { file: join(outside, "secret"), folder: outside, dangling: join(outside, "absent") };
  for (const [name, target] of Object.entries(links)) await symlink(target, prepared(`links/${name}`));
  await truncate(prepared("huge"), 5 * 2 ** 30); // Sparse: it takes no room.
  await chmod(prepared("script"), 0o755);

  await page.goto(site.add("/", "<!doctype html><title>Go tests</title>"));
  const { code, output } = await page.evaluate(
    (handle) =>
      new Promise<{ code: number; output: string }>((resolve, reject) => {
        const worker = new Worker("/runner.js");
        worker.onmessage = ({ data }) => resolve(data);
        worker.onerror = ({ message }) => reject(new Error(message));
        worker.postMessage(handle);
      }),
    await folderHandle(page, disk),
  );

  const named = (verdict) => [...output.matchAll(new RegExp(`--- ${verdict}: (\\S+)`, "g"))].map((match) => match[1]);
  expect(code, output.replace(/^\s*(=== (RUN|PAUSE|CONT)|--- (PASS|SKIP)).*\n/gm, "")).toBe(0);
  const groups = suites.flatMap((suite) => [`TestConformance/${suite}_FS`, `TestConformance/${suite}_File`]);
  expect(named("PASS")).toEqual(expect.arrayContaining([...groups, "TestRecords", "TestLocks"]));
  expect(named("SKIP").sort()).toEqual(
    suites.flatMap((suite) => skipsOfEachSuite.map((name) => `TestConformance/${suite}_FS/${name}`)).sort(),
  );

  expect(await readTree(outside)).toEqual({ secret: "kept" });
  for (const [name, target] of Object.entries(links)) expect(await readlink(prepared(`links/${name}`))).toBe(target);
  expect((await readdir(prepared("."))).sort()).toEqual(["huge", "links", "renamed"]);
  expect(await readFile(prepared("links/plain"), "utf8")).toBe("kept");
  expect(await readFile(prepared("renamed"), "utf8")).toBe("new");
  expect((await stat(prepared("renamed"))).mode & 0o777).toBe(0o755);
});
