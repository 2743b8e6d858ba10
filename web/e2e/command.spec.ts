// What `make build` and `make install` give. The installs by npm are in outside/.
import { readFile, rm } from "node:fs/promises";
import { delimiter, join } from "node:path";
import { checkout } from "./docs/samples.ts";
import { expect, test } from "./harness/index.ts";
import { env, run, serving } from "./harness/programs.ts";
import { distFolder } from "./harness/servers.ts";

test("each form of the product carries the licences of its parts", async () => {
  const licences = await readFile(join(distFolder, "LICENCES.txt"), "utf8");
  for (const part of [
    /^preact .+npm/m,
    /^@codemirror\/view /m,
    /go-git\/v5 .+Go/,
    /Python Software Foundation/,
    /ggml/,
  ]) {
    expect(licences).toMatch(part);
  }
  for (const form of ["ide", "extension"]) {
    expect(await readFile(join(distFolder, form, "LICENCES.txt"), "utf8")).toBe(licences);
  }
});

test("a build without Go says so, and the repository's own install builds nothing", async ({ tempFolder }) => {
  const empty = await tempFolder();
  const prepare = (project) =>
    run(empty, [process.execPath, join(checkout, "cmd/npm/prepare.js")], {
      PATH: empty,
      npm_lifecycle_event: "prepare",
      npm_config_local_prefix: project,
    });
  await expect(prepare(checkout)).rejects.toThrow(/needs Go/);
  expect(await prepare(empty)).toEqual({ stdout: "", stderr: "" });
});

test("make install puts the command, with the site inside, on the PATH", async ({ page, tempFolder }) => {
  const prefix = await tempFolder({}, "my tools");
  const bin = join(prefix, "bin");
  // -o takes the build as done.
  const make = ["make", "-o", "build", "install"];
  expect((await run(checkout, [...make, `PREFIX=${prefix}`])).stdout).toContain(`${bin} is not on your PATH`);
  await rm(bin, { recursive: true });
  const onPath = { GOBIN: bin, PATH: bin + delimiter + env.PATH };
  expect((await run(checkout, make, onPath)).stdout).not.toContain("not on your PATH");
  expect((await run(prefix, ["tabkeel", "help"], onPath)).stdout).toContain("tabkeel export");
  await serving(join(bin, "tabkeel"), async (url) => {
    expect(await (await fetch(new URL("LICENCES.txt", url))).text()).toContain("The Go Authors");
    await page.goto(url);
    await expect(page.getByRole("button", { name: /sample/i })).toBeVisible();
  });
});
