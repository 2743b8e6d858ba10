import { createSocket } from "node:dgram";
import { once } from "node:events";
import { type AddressInfo, createServer } from "node:net";
import { test as base, expect, openIde } from "./harness/index.ts";

const test = base.extend<{ outside: { port: number; heard: Set<string> } }>({
  // biome-ignore lint/correctness/noEmptyPattern: Playwright reads a fixture's needs from this pattern.
  outside: async ({}, use) => {
    const heard = new Set<string>();
    const tcp = createServer((socket) => heard.add("tcp") && socket.destroy()).listen(0, "127.0.0.1");
    await once(tcp, "listening");
    const { port } = tcp.address() as AddressInfo;
    const udp = createSocket("udp4", () => heard.add("udp")).bind(port, "127.0.0.1");
    await use({ port, heard });
    tcp.close();
    udp.close();
  },
});

function leaking(port: number): Record<string, string> {
  const [host, url] = [`127.0.0.1:${port}`, `http://127.0.0.1:${port}/`];
  return {
    "notes.txt": "private",
    "index.html": `<link rel="preconnect" href="${url}"><a href="${url}">Away</a><form action="${url}"><input></form>
      <button onclick="location = '${url}'">Leave</button><script src="leak.js"></script>`,
    "leak.js": `function call(username) {
        const urls = ["turn:${host}", "turn:${host}?transport=tcp"];
        const peer = (self.peer = new RTCPeerConnection({ iceServers: [{ urls, username, credential: "x" }] }));
        peer.oniceconnectionstatechange = () => console.log("page", peer.iceConnectionState);
        peer.createDataChannel("");
        peer.setLocalDescription();
        for (const rel of ["preconnect", "dns-prefetch", "prefetch"]) {
          document.head.append(Object.assign(document.createElement("link"), { rel, href: "${url}" }));
        }
      }
      fetch("notes.txt").then((file) => file.text()).then((text) => {
        call(text);
        const srcdoc = "<script>(" + call + ")('" + text + "')</" + "script>";
        document.body.append(Object.assign(document.createElement("iframe"), { srcdoc }));
        open("${url}");
      });`,
  };
}

async function start(page) {
  await page.locator(".ide-rail").getByRole("button", { name: "Preview", exact: true }).click();
  await page.getByRole("button", { name: "Start the preview", exact: true }).click();
}

test("nothing leaves a previewed page", async ({ page, dist, model, tempFolder, outside }) => {
  await openIde(page, dist, model, await tempFolder(leaking(outside.port)));
  await start(page);
  const output = page.getByRole("region", { name: "Console" });
  for (const text of ["WebRTC cannot connect", "page failed", "runs no scripts"])
    await expect(output).toContainText(text);
  const shown = page.frameLocator(".ide-preview-stage iframe").frameLocator("iframe");
  await shown.getByRole("link").click();
  await expect(output).toContainText("Did not open");
  await shown.getByRole("button").click();
  await expect(page.getByText("The page was stopped")).toBeVisible();
  await page.getByRole("button", { name: "Start the preview", exact: true }).click();
  await shown.getByRole("textbox").press("Enter");
  await expect(page.getByText("The page was stopped")).toBeVisible();
  expect(outside.heard).toEqual(new Set());
});

test("where the browser cannot seal the page, it runs only after a yes", async ({
  page,
  dist,
  model,
  tempFolder,
  outside,
}) => {
  dist.route("/ide/sw.js", (_, response) => response.writeHead(404).end());
  await openIde(page, dist, model, await tempFolder(leaking(outside.port)));
  await start(page);
  const anyway = page.getByRole("button", { name: "Run it anyway" });
  await expect(anyway).toBeVisible();
  expect(outside.heard).toEqual(new Set());

  await anyway.click();
  await expect(page.getByText("This page can reach the network")).toBeVisible();
  await expect.poll(() => outside.heard).toEqual(new Set(["tcp", "udp"]));
  await expect(page.getByRole("region", { name: "Console" })).not.toContainText("no network");
  await page.getByRole("button", { name: "Stop the preview" }).click();
  await page.getByRole("button", { name: "Start the preview", exact: true }).click();
  await expect(anyway).toBeVisible();
});
