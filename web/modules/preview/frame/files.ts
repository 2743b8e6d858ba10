import type { Host } from "../protocol";

function isLocal(address: string): boolean {
  return address !== "" && !/^\s*([a-z][a-z\d+.-]*:|\/\/)/i.test(address);
}

/** `<use>` takes no data URL, so the file that it names is put into the page. */
function supplySprites(host: Host): void {
  const sheets = new Set<string>();
  const add = async (address: string): Promise<void> => {
    const url = await host.file(address);
    if (!url) return;
    const sheet = new DOMParser().parseFromString(await (await fetch(url)).text(), "image/svg+xml").documentElement;
    sheet.setAttribute("style", "position: absolute; width: 0; height: 0");
    sheet.setAttribute("aria-hidden", "true");
    document.documentElement.append(sheet);
  };
  new MutationObserver(() => {
    for (const { href } of document.querySelectorAll("use")) {
      const [address, symbol] = href.baseVal.split("#");
      if (!symbol || !isLocal(address)) continue;
      href.baseVal = `#${symbol}`;
      if (!sheets.has(address)) void add(address);
      sheets.add(address);
    }
  }).observe(document, { subtree: true, childList: true, attributeFilter: ["href"] });
}

/** Takes the place of a server for what a page asks for while it runs. */
export function serveFiles(host: Host): void {
  const original = fetch;
  window.fetch = async (input: RequestInfo | URL, init?: RequestInit): Promise<Response> => {
    const reads = (init?.method ?? "GET").toUpperCase() === "GET";
    if (typeof input !== "string" || !isLocal(input) || !reads) return original(input, init);
    const url = await host.file(input);
    return url ? original(url) : new Response("Not found", { status: 404 });
  };

  const supplyPicture = async (event: Event): Promise<void> => {
    const picture = event.target;
    if (!(picture instanceof HTMLImageElement)) return;
    const address = picture.getAttribute("src") ?? "";
    if (!isLocal(address)) return;
    event.stopImmediatePropagation();
    const url = await host.file(address);
    if (picture.getAttribute("src") === address) picture.src = url ?? "data:,";
  };
  addEventListener("error", supplyPicture, true);
  supplySprites(host);

  addEventListener("click", (event) => {
    const link = event.composedPath().find((target) => target instanceof HTMLAnchorElement);
    const address = link?.getAttribute("href");
    if (event.defaultPrevented || address == null || /^\s*javascript:/i.test(address)) return;
    event.preventDefault();
    if (address.startsWith("#")) location.hash = address;
    else if (isLocal(address)) void host.link(address);
    else if (address) console.warn(`Did not open ${address}: a preview opens only the project's pages.`);
  });
}
