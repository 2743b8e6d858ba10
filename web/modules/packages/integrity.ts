// The hashes by which a tarball is known.
import { fromBase64, toBase64 } from "@exodus/bytes/base64.js";
import { fromHex, toHex } from "@exodus/bytes/hex.js";
import { failure } from "../../platform/failure";
import type { Release } from "./release";

/** Old packages have only a SHA-1, in hex. */
export function sha1Integrity(hex: unknown): string | undefined {
  return typeof hex === "string" && /^[\da-f]{40}$/.test(hex) ? `sha1-${toBase64(fromHex(hex))}` : undefined;
}

function strongest({ name, version, integrity }: Release): [bits: string, hex: string] {
  for (const [bits, length] of [
    ["512", 86],
    ["384", 64],
    ["256", 43],
    ["1", 27],
  ] as const) {
    const hash = new RegExp(`(?:^|\\s)sha${bits}-([A-Za-z\\d+/]{${length}})(?![A-Za-z\\d+/])`).exec(
      `${integrity}`,
    )?.[1];
    if (hash) return [bits, toHex(fromBase64(hash, { padding: false }))];
  }
  throw failure("failed", `${name}@${version} comes with no hash to check it by.`, "Use another version or package.");
}

/** The name under which a release's files are stored. */
export function packName(release: Release): string {
  return `sha${strongest(release).join("-")}`;
}

export async function checkIntegrity(release: Release, tarball: Blob): Promise<void> {
  const [bits, hex] = strongest(release);
  if (toHex(new Uint8Array(await crypto.subtle.digest(`SHA-${bits}`, await tarball.arrayBuffer()))) === hex) return;
  throw failure(
    "failed",
    `${release.name}@${release.version} failed its integrity check: the tarball is not the one that the ${release.pinned ? "lock file" : "registry"} describes.`,
    "Nothing was installed. Tell the user.",
  );
}
