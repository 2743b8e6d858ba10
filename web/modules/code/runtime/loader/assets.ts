// What a bundler makes of an import that is not code.
import type { Disk } from "./disk";
import { extensionOf, split } from "./paths";
import type { Rules } from "./rules";

const media: RegExp =
  /\.(a?png|jpe?g|jfif|pjp(eg)?|gif|svg|ico|cur|webp|avif|bmp|jxl|mp[34]|webm|ogg|wav|flac|aac|opus|mov|m4a|vtt|woff2?|eot|[to]tf|webmanifest|pdf|txt|wasm)$/i;
const styles: RegExp = /\.(css|less|s[ac]ss|styl(us)?|p(ost)?css|sss)$/;

const bundles = ({ preset }: Rules): boolean => preset === "vite" || preset === "script";

/** The exports of a file that no plugin's transform sees. */
export function assetOf(id: string, disk: Disk, rules: Rules): object | undefined {
  if (!bundles(rules)) return undefined;
  const [path, query] = split(id);
  const asks = new URLSearchParams(query);
  if (asks.has("raw") || (rules.preset === "script" && path.endsWith(".txt"))) return { default: disk.text(path) };
  if (!asks.has("url") && !media.test(path)) return undefined;
  if (rules.preset === "script" || asks.has("inline"))
    return { default: `data:${typeOf(path)};base64,${disk.base64(path)}` };
  const root = (rules.root ?? "/").replace(/\/?$/, "/");
  return { default: path.startsWith(root) ? path.slice(root.length - 1) : `/@fs${path}` };
}

/** Styles are not processed. A CSS module has every class that is asked of it. */
export function stylesOf(id: string, text: string, rules: Rules): object | undefined {
  const [path, query] = split(id);
  const asks = new URLSearchParams(query);
  // Vue and Svelte put the language of a component's styles last in the query.
  if (!bundles(rules) || !(styles.test(path) || styles.test(query))) return undefined;
  if (asks.has("inline")) return { default: text };
  if (!/\.module\.\w+$/.test(query || path)) return { default: "" };
  const hash = [...path].reduce((sum, letter) => (sum * 31 + letter.charCodeAt(0)) % 0xf00000, 0) + 0x100000;
  const named = (name: string): string => `_${name}_${hash.toString(16)}`;
  const classes = [...text.matchAll(/\.([a-z_][\w-]*)/gi)].map(([, name]) => [name, named(name)]);
  const any = new Proxy({}, { get: (_, name) => (typeof name === "string" ? named(name) : undefined) });
  return { ...Object.fromEntries(classes), default: any };
}

function typeOf(path: string): string {
  const extension = extensionOf(path).slice(1).toLowerCase();
  const image = { jpg: "jpeg", svg: "svg+xml", ico: "x-icon" }[extension] ?? extension;
  return /^(png|jpeg|gif|webp|avif|bmp|svg\+xml|x-icon)$/.test(image) ? `image/${image}` : "application/octet-stream";
}
