import { Lexer, type Tokens, walkTokens } from "marked";
import type { JSX } from "preact";
import { useEffect, useLayoutEffect, useRef, useState } from "preact/hooks";
import { MarkdownDrawing } from "../../ui/chat/markdown/markdown";
import { t } from "../../ui/i18n/language";
import { visible } from "../../ui/i18n/words";
import type { Workspace } from "../workspace";
import { previewOf } from "./names";

/** An SVG gets a data URL: opened in a tab of its own, a blob URL would give its scripts the IDE's origin. */
async function addressOf(path: string, image: Blob, done: AbortSignal): Promise<string> {
  if (previewOf(path) === "svg") return `data:image/svg+xml,${encodeURIComponent(await image.text())}`;
  done.throwIfAborted();
  const address = URL.createObjectURL(new Blob([image], { type: "application/octet-stream" }));
  done.addEventListener("abort", () => URL.revokeObjectURL(address));
  return address;
}

export function ImagePreview({ path, image }: { path: string; image: Blob | string }): JSX.Element {
  const [address, setAddress] = useState<string>();
  const [caption, setCaption] = useState("");
  useEffect(() => {
    const done = new AbortController();
    void addressOf(path, new Blob([image]), done.signal).then(setAddress);
    return () => done.abort();
  }, [path, image]);
  return (
    <figure class="ide-editor-image">
      {address && (
        <img
          src={address}
          alt={visible(path)}
          onLoad={({ currentTarget }) => setCaption(`${currentTarget.naturalWidth} × ${currentTarget.naturalHeight}`)}
          onError={() => setCaption(t("The browser cannot show this image."))}
        />
      )}
      <figcaption class="muted small">{caption}</figcaption>
    </figure>
  );
}

/** Puts the workspace's images in place of the inert links that the panel's Markdown draws for them. */
function showImages(workspace: Workspace, path: string, text: string, element: HTMLElement, done: AbortSignal): void {
  const links = [...element.querySelectorAll("a:not([href])")];
  const show = async ({ href, text: alt }: Tokens.Image): Promise<void> => {
    if (/^([a-z][\w+.-]*:|\/\/)/i.test(href)) return;
    const at = links.findIndex(({ textContent }) => textContent !== alt && textContent?.endsWith(alt || href));
    if (at < 0) return;
    const [link] = links.splice(at, 1);
    const { pathname } = new URL(href, `file:///${path.split("/").map(encodeURIComponent).join("/")}`);
    const target = decodeURIComponent(pathname.slice(1));
    const image = await (await workspace.agent()).files.blob(target, { side: "staged" });
    link?.replaceWith(Object.assign(new Image(), { alt, src: await addressOf(target, image, done) }));
  };
  walkTokens(Lexer.lex(text), (token) => {
    // An image that cannot be read stays as its description.
    if (token.type === "image") show(token as Tokens.Image).catch(() => {});
  });
}

export function MarkdownPreview({
  workspace,
  path,
  text,
}: {
  workspace: Workspace;
  path: string;
  text: string;
}): JSX.Element {
  const element = useRef<HTMLDivElement>(null);
  useLayoutEffect(() => {
    const page = element.current as HTMLElement;
    const done = new AbortController();
    page.replaceChildren();
    new MarkdownDrawing(page).draw(text, false);
    for (const heading of page.querySelectorAll("[role=none]")) heading.removeAttribute("role");
    if (page.querySelector("a:not([href])")) showImages(workspace, path, text, page, done.signal);
    return () => done.abort();
  }, [workspace, path, text]);
  return (
    // biome-ignore lint/a11y/noNoninteractiveTabindex: the keyboard must be able to scroll it
    <article class="scroller" tabIndex={0} aria-label={visible(path)}>
      <div class="markdown ide-editor-markdown" ref={element} />
    </article>
  );
}
