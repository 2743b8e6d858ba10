// An npm registry on loopback. Its packages are packed as a test runs.
import { createHash } from "node:crypto";
import { readdir, readFile } from "node:fs/promises";
import type { IncomingHttpHeaders, RequestListener } from "node:http";
import { join, relative, sep } from "node:path";
import { fileURLToPath } from "node:url";
import { gzipSync } from "node:zlib";
import { packTar, type TarEntry } from "modern-tar";
import type { Files } from "./folders.ts";
import { listen, type Server } from "./servers.ts";

const ownModules = fileURLToPath(new URL("../../../node_modules", import.meta.url));

export interface Manifest {
  name: string;
  version: string;
  [field: string]: unknown;
}

export interface Dist {
  tarball: string;
  integrity: string;
}

export interface Registry extends Server {
  /** What was asked for, in order. */
  requests: { path: string; headers: IncomingHttpHeaders }[];
  /** Whether pages may read the answers. */
  cors: boolean;
  /** Publishes files with their package.json, or a ready tarball. The version gets the tag. */
  publish(manifest: Manifest, content?: Files | Uint8Array, tag?: string): Promise<Dist>;
  /** Publishes packages of this repository's node_modules, with all that they depend on. */
  publishOwn(...names: string[]): Promise<void>;
  /** Answers a path with handler, whatever is published. */
  route(path: string, handler: RequestListener): void;
}

export async function tarball(entries: TarEntry[]): Promise<Uint8Array> {
  return gzipSync(await packTar(entries), { level: 1 });
}

export function tarFile(name: string, content: string | Uint8Array): TarEntry {
  const body = Buffer.from(content);
  return { header: { name, size: body.length }, body };
}

async function filesIn(folder: string): Promise<Files> {
  const files: Files = {};
  for (const entry of await readdir(folder, { recursive: true, withFileTypes: true })) {
    const path = join(entry.parentPath, entry.name);
    if (entry.isFile()) files[relative(folder, path).replaceAll(sep, "/")] = await readFile(path);
  }
  return files;
}

/** Pass its `url` as the `registry` option, and close it afterwards. */
export async function startRegistry(): Promise<Registry> {
  const routes = new Map<string, RequestListener>();
  const packuments = new Map<
    string,
    { name: string; "dist-tags": Record<string, string>; versions: Record<string, object> }
  >();
  const server = await listen((request, response) => {
    const path = decodeURIComponent(request.url ?? "/");
    registry.requests.push({ path, headers: request.headers });
    if (registry.cors) response.setHeader("Access-Control-Allow-Origin", "*");
    const handler = routes.get(path);
    if (handler) return handler(request, response);
    const packument = packuments.get(path.slice(1));
    response
      .writeHead(packument ? 200 : 404, { "Content-Type": "application/json" })
      .end(JSON.stringify(packument ?? {}));
  });
  const registry: Registry = {
    ...server,
    requests: [],
    cors: true,
    route: (path, handler) => void routes.set(path, handler),
    async publish(manifest, content = {}, tag = "latest") {
      const { name, version } = manifest;
      const files = { "package.json": JSON.stringify(manifest), ...(content instanceof Uint8Array ? {} : content) };
      const entries = Object.entries(files).map(([file, body]) => tarFile(`package/${file}`, body));
      const bytes = content instanceof Uint8Array ? content : await tarball(entries);
      const path = `/${name}/-/${name.split("/").at(-1)}-${version}.tgz`;
      routes.set(path, (_, response) => response.end(bytes));
      const integrity = `sha512-${createHash("sha512").update(bytes).digest("base64")}`;
      const dist = { tarball: server.url + path, integrity, ...Object(manifest.dist) };
      const packument = packuments.get(name) ?? { name, "dist-tags": {}, versions: {} };
      packument["dist-tags"][tag] = version;
      packument.versions[version] = { ...manifest, dist };
      packuments.set(name, packument);
      return dist;
    },
    async publishOwn(...names) {
      for (const name of names) {
        if (packuments.has(name)) continue;
        const files = await filesIn(join(ownModules, name));
        const manifest = JSON.parse(String(files["package.json"]));
        // A dependency that is nested there goes into the tarball with the rest, and its needs become the package's.
        const nested = Object.keys(files).filter((path) =>
          /^node_modules\/(@[^/]+\/)?[^/]+\/package\.json$/.test(path),
        );
        const dependencies = Object.assign(
          {},
          ...nested.map((path) => JSON.parse(String(files[path])).dependencies),
          manifest.dependencies,
        );
        const needed = Object.keys(dependencies);
        const bundleDependencies = needed.filter((other) => `node_modules/${other}/package.json` in files);
        await registry.publish({ ...manifest, dependencies, bundleDependencies }, files);
        await registry.publishOwn(...needed.filter((other) => !bundleDependencies.includes(other)));
      }
    },
  };
  return registry;
}
