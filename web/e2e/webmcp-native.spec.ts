import { expect, test, webMCP } from "./harness/index.ts";
import { everyDialect } from "./webmcp-cases.ts";

test.use({ flags: [webMCP] });

everyDialect({ native: true });

test("a page that forbids tools still gets its agent, and is told why it has none", async ({ page, open }) => {
  await open("", { "Permissions-Policy": "tools=()" });
  const sources = await page.evaluate(async () => (await Tabkeel.create()).sources());
  expect(sources).toMatchObject([
    { kind: "webmcp", tools: 0, problems: [expect.stringContaining("cannot be listed")] },
  ]);
});
