import { expect, test } from "./harness/index.ts";

test("the panel says when the audit log cannot be written", async ({ page, open, model }) => {
  await open(`<tabkeel-agent thread="page" base-url="${model.config.baseURL}" model="scripted"></tabkeel-agent>`);
  await page.evaluate(() => {
    IDBObjectStore.prototype.put = new Proxy(IDBObjectStore.prototype.put, {
      apply(put, store, values) {
        const key = values[1] instanceof Uint8Array ? new TextDecoder().decode(values[1]) : "";
        if (key.startsWith("audit/")) throw new DOMException("No room.", "QuotaExceededError");
        return Reflect.apply(put, store, values);
      },
    });
  });
  model.reply({ calls: [{ name: "ls" }] }, "Listed.");
  const box = page.getByRole("textbox", { name: "Message" });
  await box.fill("List");
  await box.press("Enter");
  await expect(page.getByRole("log")).toContainText("Listed.");
  await page.getByText("Some calls are missing from the audit log").click();
  await expect(page.getByText("lacks 1 of this agent's calls")).toBeVisible();
});
