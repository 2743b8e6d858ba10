// A page is not told where a redirect leads. But a document's CSP is asked at each hop, before the
// request is sent, so an empty frame with a policy of its own follows redirects only where it may.

/**
 * A `fetch` that reaches only these origins, until `signal` ends. There is none where the policy
 * would not hold: a service worker follows redirects on its own, and a sandboxed page cannot enter its frames.
 */
export function fencedFetch(origins: string[], signal: AbortSignal): typeof fetch | undefined {
  signal.throwIfAborted();
  const frame = Object.assign(document.createElement("iframe"), { hidden: true });
  document.documentElement.append(frame);
  signal.addEventListener("abort", () => frame.remove());
  const { contentDocument: inner, contentWindow: view } = frame;
  if (!inner || !view || view.navigator.serviceWorker?.controller) return undefined;
  const content = `connect-src ${origins.join(" ")}`;
  inner.head.append(Object.assign(inner.createElement("meta"), { httpEquiv: "Content-Security-Policy", content }));
  return view.fetch.bind(view);
}
