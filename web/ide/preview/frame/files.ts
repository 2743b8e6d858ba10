import type { Host } from "../protocol";

function isLocal(address: string): boolean {
  return address !== "" && !/^\s*([a-z][a-z\d+.-]*:|\/\/)/i.test(address);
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
