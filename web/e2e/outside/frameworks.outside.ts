// Builds and shows create-vite's own templates, with the real compilers.

import { existsSync } from "node:fs";
import { cp, readFile } from "node:fs/promises";
import { join } from "node:path";
import { expect, folderHandle, test, writeTree } from "../harness/index.ts";

const installed = join(import.meta.dirname, "node_modules");

/** Copies a package, as `name`, with all that it depends on. */
async function install(folder, source, name = source, done = new Set()) {
  if (done.has(name) || !existsSync(join(installed, source))) return;
  done.add(name);
  await cp(join(installed, source), join(folder, "node_modules", name), { recursive: true });
  const { dependencies = {} } = JSON.parse(await readFile(join(installed, source, "package.json"), "utf8"));
  for (const needed of Object.keys(dependencies)) await install(folder, needed, needed, done);
}

/** `packages` may have pairs of a package's name here and in the project. */
async function start({ page, open, tempFolder }, template, packages, files = {}) {
  test.slow();
  const folder = await tempFolder();
  await cp(join(installed, "create-vite", `template-${template}`), folder, { recursive: true });
  await writeTree(folder, files);
  for (const names of packages) await install(folder, ...[names].flat());
  await open();
  await page.evaluate(
    async (workspace) => {
      window.agent = await Tabkeel.create({ workspace, toolsets: ["files", "code"], approve: () => true });
    },
    await folderHandle(page, folder),
  );
  const call = async (name, args = {}) => {
    const { data, error } = await page.evaluate(([name, args]) => agent.call(name, args), [name, args]);
    expect(error).toBeUndefined();
    return data;
  };
  const shown = page.frameLocator("iframe[src$='preview.html']").frameLocator("iframe");
  return {
    call,
    shown,
    async counts() {
      expect(await call("build", { entry: "index.html" })).toMatchObject({ built: true, errors: [] });
      const { text, errors } = await call("preview");
      expect(errors).toEqual([]);
      expect(text).not.toContain("Console:");
      await call("page_click", { ref: /count is 0" ref=([\w-]+)/i.exec(text)[1] });
      expect((await call("page_read", { outline: true })).text).toMatch(/count is 1/i);
    },
    /** The first error of a build with this file in it. */
    async fault(path, content) {
      await call("write", { path, content });
      return (await call("build", { entry: path })).errors[0];
    },
  };
}

test("React", async ({ page, open, tempFolder }) => {
  const { counts, fault } = await start({ page, open, tempFolder }, "react-ts", ["react", "react-dom"]);
  await counts();
  expect((await fault("src/A.vue", "<template>a</template>")).message).toMatch(/"vue".*install/);
});

test("Vue, with scoped Sass", async ({ page, open, tempFolder }) => {
  const { counts, fault, shown, call } = await start(
    { page, open, tempFolder },
    "vue-ts",
    ["vue", "@vue/tsconfig", "sass", ["../../../../node_modules/typescript6", "typescript"]],
    {
      "tsconfig.json": JSON.stringify({ compilerOptions: { paths: { "@/*": ["./src/*"] } }, include: ["src"] }),
      "src/_colors.scss": "$loud: rgb(1, 2, 3);",
      "src/props.ts": "export interface Props { label: string }",
      "src/Tag.vue": `<script setup lang="ts">import type { Props } from "@/props"; defineProps<Props>()</script>
<template><b :class="$style.wide">{{ label }}</b><img id="logo" src="./assets/vue.svg"></template>
<style scoped lang="scss">@use "colors"; b { color: colors.$loud }</style><style module>.wide { width: 7px }</style>`,
      "src/App.vue": `<script setup lang="ts">import Hello from "./components/HelloWorld.vue"; import Tag from "./Tag.vue"</script>
<template><Hello /><Tag label="inside" /><b>outside</b></template>`,
    },
  );
  await counts();
  await expect(shown.getByText("inside")).toHaveCSS("color", "rgb(1, 2, 3)");
  await expect(shown.getByText("inside")).toHaveCSS("width", "7px");
  await expect(shown.getByText("outside")).not.toHaveCSS("color", "rgb(1, 2, 3)");
  await expect(shown.locator("#logo")).toHaveAttribute("src", /^data:image\/svg/);
  await call("edit", { path: "src/_colors.scss", old_text: "1, 2, 3", new_text: "4, 5, 6" });
  await call("edit", { path: "src/props.ts", old_text: "label: string", new_text: "label: string; other: number" });
  expect((await call("preview")).text).toContain('Missing required prop: \\"other\\"');
  await expect(shown.getByText("inside")).toHaveCSS("color", "rgb(4, 5, 6)");
  for (const [index, [source, line, column]] of [
    ["<template>\n  <div>\n</template>", 2, 3],
    ["\n<script setup>\nconst a = ;\n</script>", 3, 11],
    ["\n<script setup>\ndefineProps([]);\n  defineProps([]);\n</script>", 4, 3],
    ['\n\n<script setup>\nimport a from "./gone";\n</script><template>{{ a }}</template>', 4, 15],
    ['<template>a</template>\n<style lang="scss">\na { b: $c }</style>', 3, 8],
  ].entries()) {
    const file = `src/Bad${index}.vue`;
    expect.soft(await fault(file, source), source).toMatchObject({ file, line, column });
  }
});

test("Svelte, with runes in TypeScript", async ({ page, open, tempFolder }) => {
  const { counts, fault, shown } = await start(
    { page, open, tempFolder },
    "svelte-ts",
    ["svelte", "@tsconfig/svelte"],
    {
      "src/lib/state.svelte.ts": "export const state: { count: number } = $state({ count: 0 });",
      "src/lib/Counter.svelte": `<script lang="ts">import { state as shared } from "./state.svelte"; const step: number = 1;</script>
<button onclick={() => (shared.count += step)}>Count is {shared.count}</button><style>button { color: rgb(1, 2, 3) }</style>`,
    },
  );
  await counts();
  await expect(shown.getByRole("button")).toHaveCSS("color", "rgb(1, 2, 3)");
  expect(await fault("src/Bad.svelte", "<p>\n  {#if}</p>")).toMatchObject({
    file: "src/Bad.svelte",
    line: 2,
    column: 7,
  });
});

for (const [template, packages, plugin, mounting] of [
  [
    "vue",
    ["vue"],
    'import plugin from "@vitejs/plugin-vue"',
    'import { createApp, nextTick as tick } from "vue"; import App from "./App.vue"; createApp(App).mount(document.body)',
  ],
  [
    "svelte",
    ["svelte"],
    'import { svelte as plugin } from "@sveltejs/vite-plugin-svelte"',
    'import { mount, tick } from "svelte"; import App from "./App.svelte"; mount(App, { target: document.body })',
  ],
]) {
  test(`Vitest compiles the components of ${template}`, async ({ page, open, tempFolder }) => {
    const { call } = await start({ page, open, tempFolder }, template, packages, {
      "package.json": JSON.stringify({
        type: "module",
        scripts: { test: "vitest" },
        devDependencies: { vitest: "*", jsdom: "*" },
      }),
      "vite.config.js": `${plugin};
        export default { plugins: [plugin()], resolve: { conditions: ["browser"] }, test: { environment: "jsdom" } };`,
      "src/app.test.js": `import { expect, test } from "vitest"; ${mounting};
        test("counts", async () => {
          document.querySelector("button").click();
          await tick();
          expect(document.body.textContent).toMatch(/count is 1/i);
        });`,
    });
    const result = await call("test");
    expect(result, result.text).toMatchObject({ passed: 1, failed: 0 });
    expect(result.notRun ?? []).toEqual([]);
  });
}

const styled = {
  "vite.config.ts": `import path from "path"; import tailwindcss from "@tailwindcss/vite"; import react from "@vitejs/plugin-react";
    import { defineConfig } from "vite";
    export default defineConfig({ plugins: [react(), tailwindcss()], resolve: { alias: { "@": path.resolve(__dirname, "./src") } } });`,
  "src/App.tsx": 'export { default } from "@/Counter";',
  "src/Counter.tsx": `import { useState } from "react";
    export default function Counter() {
      const [count, set] = useState(0);
      return <button className="text-brand w-[123px] md:p-4 card" onClick={() => set(count + 1)}>Count is {count}</button>;
    }`,
};
const card = ".card { @apply font-bold }";

for (const [version, source, files] of [
  [4, "tailwindcss", { "src/index.css": `@import "tailwindcss";\n@theme { --color-brand: rgb(1, 2, 3) }\n${card}` }],
  [
    3,
    "tailwindcss3",
    {
      "src/index.css": `@tailwind base;\n@tailwind utilities;\n${card}`,
      "tailwind.config.js": `export default { content: ["./src/**/*.{ts,tsx}"], theme: { extend: { colors: { brand: "rgb(1, 2, 3)" } } } }`,
    },
  ],
]) {
  test(`Tailwind ${version}, with an alias`, async ({ page, open, tempFolder }) => {
    const packages = ["react", "react-dom", [source, "tailwindcss"]];
    const { counts, call, shown, fault } = await start({ page, open, tempFolder }, "react-ts", packages, {
      ...styled,
      ...files,
    });
    await counts();
    const button = shown.getByRole("button");
    const wanted = { color: "rgb(1, 2, 3)", width: "123px", padding: "16px", "font-weight": "700" };
    for (const [property, value] of Object.entries(wanted)) await expect(button).toHaveCSS(property, value);
    await call("edit", { path: "src/Counter.tsx", old_text: "w-[123px]", new_text: "w-[99px]" });
    await call("preview");
    await expect(button).toHaveCSS("width", "99px");
    expect(await fault("src/bad.css", "\na { @apply no-such }")).toMatchObject({ file: "src/bad.css", line: 2 });
  });
}
