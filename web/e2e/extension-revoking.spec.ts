import { test } from "./harness/extension.ts";
import { expect } from "./harness/index.ts";

test("a revoked tool asks again, and so does one whose site was revoked and allowed again", async ({
  extension,
  model,
  site,
}) => {
  const url = site.add(
    "/shop",
    `<!doctype html><title>Shop</title><script>document.modelContext.registerTool({ name: "stock",
      description: "Counts", annotations: { readOnlyHint: true }, execute: () => 7 });</script>`,
    { "Content-Type": "text/html" },
  );
  await extension.permit(url);
  const panel = await extension.panel();
  const card = panel.getByRole("region", { name: "Approval" });
  const press = (name: string) => panel.getByRole("button", { name, exact: true }).click();
  const stock = { calls: [{ name: "stock" }] };
  const send = async (...replies: object[]): Promise<void> => {
    model.reply(...replies, `Done after ${model.requests.length}`);
    await panel.getByRole("tab", { name: "Chat" }).click();
    await panel.getByRole("textbox", { name: "Message" }).fill("Count");
    await panel.keyboard.press("Enter");
  };
  const trustIt = async (requests: number): Promise<void> => {
    await expect(card).toContainText("only reads");
    await press("Always allow");
    await expect.poll(() => model.requests.length).toBe(requests);
    await panel.getByRole("tab", { name: "Sites" }).click();
    await expect(panel.getByRole("button", { name: "Revoke stock" })).toBeVisible();
  };
  await send({ calls: [{ name: "tab_open", args: { url } }] }, stock, stock);
  await press("Allow this site");
  await trustIt(4);

  await press("Revoke stock");
  await expect(panel.getByRole("button", { name: "Revoke stock" })).toBeHidden();
  await send(stock);
  await trustIt(6);

  await press(`Revoke ${site.url}`);
  await expect(panel.getByRole("button", { name: "Revoke stock" })).toBeHidden();
  await extension.permit(url);
  await panel.getByLabel("Add a site").fill(site.url);
  await press("Add");
  await expect(panel.getByRole("button", { name: `Revoke ${site.url}` })).toBeVisible();
  await send(stock);
  await trustIt(8);
});
