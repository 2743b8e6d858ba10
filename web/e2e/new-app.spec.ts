import { expect, folderHandle, readTree, test } from "./harness/index.ts";
import { startRegistry } from "./harness/registry.ts";

const dependencies = ["react", "react-dom"];
const testing = ["react", "dom", "jest-dom", "user-event"].map((name) => `@testing-library/${name}`);
const devDependencies = ["@types/react", "@types/react-dom", ...testing];

const app = {
  "index.html": '<!doctype html><div id="root"></div><script type="module" src="/src/main.tsx"></script>',
  "src/main.tsx": `import { createRoot } from "react-dom/client";
import { App } from "./App";
import "./app.css";

createRoot(document.getElementById("root")!).render(<App />);
`,
  "src/app.css": "button { color: teal }\n",
  "src/App.tsx": `import { useState } from "react";

export function App() {
  const [count, setCount] = useState(0);
  return <button onClick={() => setCount(count + "1")}>Count is {count}</button>;
}
`,
  "src/App.test.tsx": `import "@testing-library/jest-dom/vitest";
import { render, screen } from "@testing-library/react";
import userEvent from "@testing-library/user-event";
import { expect, test } from "vitest";
import { App } from "./App";

test("counts", async () => {
  render(<App />);
  await userEvent.click(screen.getByRole("button"));
  expect(screen.getByRole("button")).toHaveTextContent("Count is 1");
});
`,
};

const config = `import { defineConfig } from "vitest/config";

export default defineConfig({ test: { environment: "jsdom" } });
`;

test("from an empty folder, a model makes a React app, mends it and clicks its button", async ({
  page,
  open,
  model,
  tempFolder,
}) => {
  test.slow();
  const registry = await startRegistry();
  await registry.publishOwn(...dependencies, ...devDependencies, "vitest", "vite");
  const folder = await tempFolder();
  await open();
  await page.evaluate(
    async ([workspace, options]) => {
      window.asked = [];
      const approve = ({ tool }) => asked.push(tool) > 0;
      window.agent = await Tabkeel.create({ workspace, toolsets: ["files", "code"], mode: "act", approve, ...options });
    },
    [await folderHandle(page, folder), { model: model.config, registry: registry.url }],
  );
  /** Gives what the model was told of its call. */
  const turn = async (name: string, args: object = {}): Promise<string> => {
    model.reply({ calls: [{ name, args }] }, "Done.");
    await page.evaluate(() => agent.prompt("Go on"));
    return String(model.requests.at(-1).body.messages.at(-1).content);
  };

  expect(await turn("install", { packages: dependencies })).toContain("react-dom@");
  expect(await turn("install", { packages: devDependencies, dev: true })).toContain("@types/react@");
  for (const [path, content] of Object.entries(app)) await turn("write", { path, content });

  await test.step("with no config at all, the tools find the fault", async () => {
    expect(await turn("test")).toMatch(/0 passed, 1 failed.*App\.test\.tsx:10.*Count is 01/s);
    const checked = await turn("check");
    expect(checked).toContain('"file":"src/App.tsx","line":5');
    expect(checked).toMatch(/Cannot find module 'vitest'.*"total":2.*call install/s);
  });

  await turn("edit", { path: "src/App.tsx", old_text: '"1"', new_text: "1" });
  expect(await turn("install", { packages: ["vitest"], dev: true })).toContain("vitest@");
  expect(await turn("test"), "a declared runner keeps its own defaults").toMatch(/1 failed.*has no DOM/s);
  await turn("write", { path: "vitest.config.ts", content: config });
  expect(await turn("check")).toContain('"total":0');
  expect(await turn("test")).toContain("1 passed, 0 failed");

  const [, ref] = /Count is 0\W+ref=([\w-]+)/.exec(await turn("preview"));
  await turn("page_click", { ref });
  expect(await turn("page_read")).toContain("Count is 1");

  expect(await page.evaluate(() => asked.slice(0, 4))).toEqual(["install", "install", "install", "preview"]);
  expect(await readTree(folder)).toEqual({});
  await page.evaluate(() => agent.changes.accept());
  const written = [...Object.keys(app), "package.json", "vitest.config.ts"];
  expect(Object.keys(await readTree(folder)).sort()).toEqual(written.sort());
  await registry.close();
});
