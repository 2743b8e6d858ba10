// What kind of thing a response holds, and its text.
import sniff from "html-encoding-sniffer";
import { failure } from "../../platform/failure";

type Headers = Record<string, string>;

export function mediaType(headers: Headers): string {
  return (headers["content-type"] ?? "").split(";")[0].trim().toLowerCase();
}

export function isHtml(type: string, start: string): boolean {
  return type ? /^(text\/html|application\/xhtml\+xml)$/.test(type) : /^\s*<(!doctype html|html)/i.test(start);
}

/** The kinds that documents.js reads. A PDF is often served as a plain download. */
export function documentKind(type: string, bytes: Uint8Array): string | undefined {
  if (type === "application/pdf" || opening(bytes).startsWith("%PDF-")) return "pdf";
  if (type.endsWith(".wordprocessingml.document")) return "docx";
  return type.endsWith(".spreadsheetml.sheet") ? "xlsx" : undefined;
}

export function decode(url: string, bytes: Uint8Array, headers: Headers): string {
  const type = mediaType(headers);
  const start = opening(bytes);
  const encoding = sniff(bytes, {
    xml: !isHtml(type, start),
    transportLayerEncodingLabel:
      /;\s*charset=["']?([\w.:-]+)/i.exec(headers["content-type"] ?? "")?.[1] ??
      /^<\?xml[^>]+encoding=["']([\w.:-]+)/.exec(start)?.[1],
    defaultEncoding: "UTF-8",
  });
  const text = new TextDecoder(encoding).decode(bytes);
  if (/^(image\/(?!svg)|audio\/|video\/|font\/)/.test(type) || text.slice(0, 8000).includes("\0")) {
    throw failure(
      "failed",
      `${url} is not text (${type || "no type"}, ${bytes.length} bytes).`,
      "Only pages, text, JSON, XML, PDF, Word and Excel can be fetched.",
    );
  }
  return text;
}

function opening(bytes: Uint8Array): string {
  return String.fromCharCode(...bytes.subarray(0, 200));
}
