// What a script sample takes for granted, beyond the names in stage.js. Most need nothing, and are not here.

export interface Scene {
  /** Code that runs before and after the sample, in its module. */
  before?: string;
  after?: string;
  /** What `after` must put in `window.outcome`. */
  outcome?: unknown;
  /** The model's first replies. Later ones are "Done." */
  replies?: object[];
  /** The codes of the failures that the sample must meet. */
  fails?: string[];
  rewrite?(code: string): string;
}

const call = (name: string, args: object) => ({ calls: [{ name, args }] });
const tests = `import { expect, test } from "vitest";\n${[3, 3, 3, 1, 3, 3, 3, 3].map((n, i) => `test("${i}", () => expect(${n}).toBe(3));\n`).join("")}`;

export const scenes: Record<string, Scene> = {
  "README.md agent.changes.accept()": {
    replies: [call("replace", { query: "parseDate", replacement: "readDate" })],
    after: `outcome = await (await (await workspace.getFileHandle("date.js")).getFile()).text()`,
    outcome: "readDate();\n",
  },
  "docs/app-tools.md addTool": {
    after: `outcome = (await agent.call("find_order", { number: "1001" })).data`,
    outcome: { state: "sent" },
  },
  'docs/code.md "build"': {
    before: `await fill({ "src/main.tsx": 'import "./sum";', "src/sum.ts": "\\n\\nconst sum = +;" })`,
  },
  'docs/code.md "check"': {
    before: `await fill({ "src/main.tsx": 'import "./sum";', "src/sum.ts": "\\n\\nconst sum: string = 1;" })`,
  },
  'docs/code.md "preview"': { before: `await fill({ "index.html": "<button>Count</button>" })` },
  'docs/code.md "run_js"': { before: `await fill({ "src/main.tsx": "", "src/sum.ts": "" })` },
  'docs/code.md "test"': { before: `await fill({ "src/sum.test.ts": ${JSON.stringify(tests)} })` },
  "docs/embedding.md registerTool": {
    after: `outcome = (await (await Tabkeel.create()).call("find_order", { number: "1001" })).data; leaving.abort()`,
    outcome: { state: "sent" },
  },
  "docs/api.md files.save": {
    before: `await fill({ "main.ts": "a;\\n" })`,
    after: "outcome = saved.text",
    outcome: "a;\n// more\n",
  },
  "docs/code.md git_commit": {
    before: `await fill({ "src/sum.ts": "mended" }, await Tabkeel.create({ workspace }))`,
  },
  "docs/models.md POST(request)": {
    before: `const process = { env: { OPENAI_API_KEY: "key" } }, signedIn = () => true`,
    after: `outcome = await (await POST(new Request("/", { method: "POST", body: "{}" }))).text()`,
    rewrite: (code) => code.replace("https://api.openai.com/v1/responses", "/authorization"),
    outcome: "Bearer key",
  },
  "docs/app-tools.md agent.sources()": {
    after: `outcome = (await agent.sources()).filter((one) => one.kind === "mcp").map((one) => one.problems)`,
    outcome: [[], []],
  },
  "docs/code.md sales.csv": { before: `await fill({ "sales.csv": "price\\n3\\n4\\n" })` },
  "docs/web.md recipes.draft": {
    before: `const added = [];
      const inputSchema = { type: "object", properties: { who: { type: "string" } } };
      document.modelContext.registerTool({ name: "remind", description: "Reminds", inputSchema, execute: ({ who }) => added.push(who) });
      const agent = await Tabkeel.create({ model, approve });
      await agent.prompt("Remind Ada.")`,
    replies: [call("remind", { who: "Ada" })],
    after: "outcome = [stop, added]",
    outcome: ["done", ["Ada", "Bob"]],
  },
  "docs/embedding.md replay:": { after: "outcome = stop", outcome: "done" },
  "docs/review.md history.undo": {
    before: `const lines = "abcdefghijklmnopqrst".replace(/./g, "$&\\n");
      await fill({ "two-hunks.txt": lines });
      await agent.call("write", { path: "two-hunks.txt", content: "first\\n" + lines + "last\\n" })`,
    after: `outcome = (await agent.files.read("two-hunks.txt")).text === lines`,
    outcome: true,
  },
  "docs/agent.md subagent_control": {
    before: `await agent.prompt("Delegate.")`,
    replies: [call("subagent", { task: "Look around." }), { status: 400 }],
  },
  "docs/api.md requestPermission": {
    before: "await (await Tabkeel.create({ workspace })).close()",
    after: "await button.onclick()",
  },
};
