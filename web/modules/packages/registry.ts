// Asks one npm registry for versions and tarballs. No other host is contacted, whatever a lock file or an answer names.
import rcompare from "semver/functions/rcompare.js";
import satisfies from "semver/functions/satisfies.js";
import valid from "semver/functions/valid.js";
import { failure, problemOf } from "../../platform/failure";
import { type Following, fetchFromPage } from "../fetch/download";
import { sha1Integrity } from "./integrity";
import type { Manifest } from "./manifest";
import { isNative, needsOf, type Release, type Wanted } from "./release";

const maxBytes: number = 128 << 20;
const seconds: number = 300;
/** The short form of a package's list of versions. It needs no preflight. */
const accept: string = "application/vnd.npm.install-v1+json; q=1.0, application/json; q=0.8, */*";

interface Published extends Manifest {
  dist?: { tarball?: string; integrity?: string; shasum?: string };
  deprecated?: string;
  hasInstallScript?: boolean;
}

interface Packument {
  "dist-tags"?: Record<string, string>;
  versions?: Record<string, Published>;
}

/** Where requests may go. */
export interface Access extends Following {
  registry: string;
  /** The origins that redirects have led to, and that the gate has let through. */
  reached?: string[];
}

/** Ends an install that has met a redirect which the gate must judge. */
export class Detour extends Error {
  asks: { hidden: string } | { redirect: string };

  constructor(asks: Detour["asks"]) {
    super("The registry redirects.");
    this.asks = asks;
  }
}

export class Registry {
  #base: URL;
  #access: Access;
  #signal: AbortSignal;
  #packuments: Map<string, Promise<Packument>> = new Map();

  constructor(access: Access, signal: AbortSignal) {
    this.#base = new URL(access.registry.replace(/\/?$/, "/"));
    this.#access = access;
    this.#signal = signal;
  }

  /** Chooses as npm does: the latest if it fits, or else the highest, and a deprecated one last. */
  async release({ name, range, tag }: Wanted): Promise<Release> {
    const { "dist-tags": tags = {}, versions = {} } = await this.#packument(name);
    const known = Object.keys(versions).filter((version) => valid(version, true));
    const fitting = known.filter((version) => (tag ? version === tags[range] : satisfies(version, range, true)));
    const ranked = fitting.sort((a, b) => rcompare(a, b, true));
    if (fitting.includes(tags.latest) || (range === "*" && known.includes(tags.latest))) ranked.unshift(tags.latest);
    const version = ranked.find((other) => !versions[other]?.deprecated) ?? ranked[0];
    if (version === undefined) {
      const latest = known.includes(tags.latest) ? ` The latest is ${tags.latest}.` : "";
      throw failure(
        "not_found",
        `The registry has no version of ${name} for "${range}".${latest}`,
        "Give another range.",
      );
    }
    const published: Published = Object(versions[version]);
    return {
      name,
      version,
      needs: needsOf(published),
      integrity: published.dist?.integrity ?? sha1Integrity(published.dist?.shasum),
      tarball: published.dist?.tarball,
      native: isNative(published),
      scripted: published.hasInstallScript,
    };
  }

  tarball({ name, version, tarball = "" }: Release): Promise<Blob> {
    const named = URL.parse(tarball);
    const own = named?.href.startsWith(this.#base.href) ? named : undefined;
    const usual = new URL(`${name}/-/${name.split("/").at(-1)}-${encodeURIComponent(version)}.tgz`, this.#base);
    return this.#get((own ?? usual).href, `tarball of ${name}@${version}`);
  }

  #packument(name: string): Promise<Packument> {
    const get = async (): Promise<Packument> => {
      const body = await this.#get(new URL(name.replace("/", "%2f"), this.#base).href, `package named ${name}`);
      try {
        return Object(JSON.parse(await body.text()));
      } catch {
        const cause = `${this.#base} does not answer for ${name} as an npm registry does.`;
        throw failure("failed", cause, "Tell the user to check the registry option.");
      }
    };
    const packument = this.#packuments.get(name) ?? get();
    this.#packuments.set(name, packument);
    return packument;
  }

  async #get(address: string, what: string, hops: number = 0): Promise<Blob> {
    const got = await fetchFromPage(address, this.#access, this.#signal, { maxBytes, seconds, accept }).catch(rehint);
    if ("hidden" in got) throw new Detour({ hidden: address });
    if ("redirect" in got) {
      const passed = [this.#base.origin, ...(this.#access.reached ?? [])].includes(new URL(got.redirect).origin);
      if (!passed || hops > 5) throw new Detour({ redirect: got.redirect });
      return this.#get(got.redirect, what, hops + 1);
    }
    if (got.body) return got.body;
    if (got.status === 404) throw failure("not_found", `The registry has no ${what}.`, "Check the name.");
    const cause = `The registry answered with HTTP status ${got.status} for the ${what}.`;
    if (got.status === 429 || got.status >= 500) throw failure("unavailable", cause, "Try again later.");
    throw failure("failed", cause, "No login is sent to a registry. Ask the user to install it.");
  }
}

/** The advice for a web page does not fit a registry. */
function rehint(thrown: unknown): never {
  if (Object(thrown).name !== "TabkeelError") throw thrown;
  const { code, message } = problemOf(thrown);
  const hints: Record<string, string> = {
    too_large: "Use a smaller package, or ask the user to install it.",
    failed:
      "Tell the user: the registry option must name a registry, or a proxy for one, that sends Access-Control-Allow-Origin.",
  };
  throw failure(
    code,
    message,
    hints[code] ??
      "Try again. If it fails again, tell the user to check the network, the registry option and the page's CSP.",
  );
}
