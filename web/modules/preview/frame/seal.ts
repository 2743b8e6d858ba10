/** A browser that does not enforce the seal says nothing. */
const PATIENCE_MS = 1500;

/**
 * Whether the browser enforces the Connection-Allowlist that the service worker gave this page.
 * One that does fails even an empty WebRTC connection, which would send nothing in any other.
 */
export async function isSealed(): Promise<boolean> {
  const probe = new RTCPeerConnection();
  const { promise, resolve } = Promise.withResolvers<void>();
  probe.oniceconnectionstatechange = () => resolve();
  await probe.setLocalDescription();
  setTimeout(resolve, PATIENCE_MS);
  await promise;
  const failed = probe.iceConnectionState === "failed";
  probe.close();
  return failed;
}

/** The browser fails such a connection without a word. */
export function reportWebRTC(): void {
  window.RTCPeerConnection = new Proxy(RTCPeerConnection, {
    construct(target, values, newTarget): object {
      console.warn("WebRTC cannot connect: the preview has no network.");
      return Reflect.construct(target, values, newTarget);
    },
  });
}

/**
 * A frame in the page inherits the seal, but Chromium answers its WebRTC by ending the whole
 * preview's process. This only spares the user that: it is the seal that keeps data in.
 */
export function stillFrames(): void {
  const still = (frame: HTMLIFrameElement): void => {
    if (!frame.srcdoc || frame.getAttribute("sandbox") === "") return;
    console.warn("A frame inside the preview runs no scripts.");
    frame.setAttribute("sandbox", "");
    // The sandbox holds from the next load.
    frame.setAttribute("srcdoc", frame.srcdoc);
  };
  const observer = new MutationObserver((changes) => {
    for (const { type, target, addedNodes } of changes) {
      for (const node of type === "attributes" ? [target] : addedNodes) {
        if (node instanceof HTMLIFrameElement) still(node);
        else if (node instanceof Element) node.querySelectorAll("iframe").forEach(still);
      }
    }
  });
  const watch = <Root extends Node>(root: Root): Root => {
    observer.observe(root, { subtree: true, childList: true, attributeFilter: ["srcdoc", "sandbox"] });
    return root;
  };
  watch(document);
  Element.prototype.attachShadow = new Proxy(Element.prototype.attachShadow, {
    apply: (attach, element, values) => watch(Reflect.apply(attach, element, values) as ShadowRoot),
  });
}
