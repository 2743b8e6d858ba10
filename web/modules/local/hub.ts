// Requests to the hub that has a model's file.
import { failure } from "../../platform/failure";
import type { Methods } from "../../sdk/types.gen";

export type Source = Methods["local.locate"]["result"];

const SIZE_PATIENCE_MS = 30_000;

export async function askHub({ id, url }: Source, method: "HEAD" | "GET", signal?: AbortSignal): Promise<Response> {
  if (!url) {
    throw failure(
      "unknown_model",
      `${id} names no repository.`,
      "Name it as owner/repository/file.gguf, or choose the file.",
    );
  }
  const { host } = new URL(url);
  // The HTTP cache would hold a second copy.
  const request: RequestInit = {
    method,
    signal,
    cache: "no-store",
    credentials: "omit",
    referrerPolicy: "no-referrer",
  };
  const response = await fetch(url, request).catch(() => {
    throw failure(
      "unreachable",
      `Could not reach ${host}.`,
      "Check the network and the page's connect-src, use a mirror, or choose a GGUF file.",
    );
  });
  if (response.ok) return response;
  if ([401, 403, 404].includes(response.status)) {
    throw failure(
      "unknown_model",
      `${host} has no public file ${id} (HTTP ${response.status}).`,
      "Check the name. If the model needs a login, download it yourself and choose the file.",
    );
  }
  throw failure("download_failed", `${host} answered with HTTP ${response.status}.`, "Try again later.");
}

export async function statedSize(source: Source): Promise<number> {
  const { headers } = await askHub(source, "HEAD", AbortSignal.timeout(SIZE_PATIENCE_MS));
  const size = Number(headers.get("content-length"));
  if (size > 0) return size;
  throw failure(
    "download_failed",
    `The hub states no size for ${source.id}.`,
    "Download it yourself and choose the file.",
  );
}
