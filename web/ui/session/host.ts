import { signal } from "@preact/signals";
import type { CreateOptions } from "../../sdk/create-options";

/** The `<tabkeel-agent>` element, as far as the panel reads it. */
export type Host = HTMLElement & { options?: CreateOptions };

export type ModelOption = NonNullable<CreateOptions["model"]>;

function withoutGaps(fields: Record<string, unknown>): Record<string, unknown> {
  return Object.fromEntries(Object.entries(fields).filter(([, value]) => value !== undefined));
}

/** Text that is no whole number stays text, for the runtime to refuse by name. */
function numberOf(text: string | undefined): number | string | undefined {
  return text && /^\d+$/.test(text) ? Number(text) : text;
}

function namesIn(text: string | null): string[] | undefined {
  return text?.split(/[\s,]+/).filter(Boolean);
}

/** A bare attribute is on. Text that is neither "true" nor "false" stays text. */
function switchOf(text: string | null): boolean | string | undefined {
  const word = text?.trim().toLowerCase();
  if (word === "" || word === "true") return true;
  return word === "false" ? false : text?.trim();
}

/** The element's `options` laid over its attributes. The runtime checks the values. */
function hostOptions(host: Host): CreateOptions {
  const attribute = (name: string): string | undefined => host.getAttribute(name)?.trim() || undefined;
  const model = withoutGaps({
    api: attribute("api"),
    baseURL: attribute("base-url"),
    id: attribute("model"),
    provider: attribute("provider"),
    thinking: attribute("thinking"),
    contextWindow: numberOf(attribute("context-window")),
    ...host.options?.model,
  });
  const expose = switchOf(host.getAttribute("expose"));
  return withoutGaps({
    mode: attribute("mode"),
    workspace: attribute("workspace"),
    conversation: attribute("conversation"),
    instructions: attribute("instructions"),
    thread: attribute("thread"),
    toolsets: namesIn(host.getAttribute("toolsets")),
    webmcp: switchOf(host.getAttribute("webmcp")),
    expose: typeof expose === "string" ? namesIn(expose) : expose,
    // A URL may hold a comma.
    plugins: attribute("plugins")?.split(/\s+/),
    ...host.options,
    model: Object.keys(model).length > 0 ? model : undefined,
  }) as CreateOptions;
}

/** Compares plain data by value, and functions and handles by identity. */
function same(a: unknown, b: unknown): boolean {
  const plain = (value: unknown): value is Record<string, unknown> =>
    Array.isArray(value) || (value as object | undefined)?.constructor === Object;
  if (a === b) return true;
  return plain(a) && plain(b) && Object.keys({ ...a, ...b }).every((key) => same(a[key], b[key]));
}

/** What the page that holds the views has set. */
export class HostSettings {
  readonly workspace = signal<CreateOptions["workspace"]>(undefined);
  /** Whether the agent has the file tools. Without them, folders and changes are out of the way. */
  readonly usesFiles = signal(true);
  /** The options as they were last taken in. */
  taken: CreateOptions = {};
  readonly #element: Host;
  readonly #folderKey: string | undefined;

  constructor(element: Host, folderKey?: string) {
    this.#element = element;
    this.#folderKey = folderKey;
    this.take();
  }

  options(): CreateOptions {
    return hostOptions(this.#element);
  }

  get relay(): string {
    return this.#element.getAttribute("relay")?.trim() ?? "";
  }

  /** Takes in the options, and names those that changed. */
  take(): string[] {
    const [before, after] = [this.taken, this.options()];
    this.taken = after;
    this.workspace.value = after.workspace;
    this.usesFiles.value = after.toolsets?.includes("files") ?? true;
    const names = Object.keys({ ...before, ...after }) as (keyof CreateOptions)[];
    return names.filter((name) => !same(before[name], after[name]));
  }

  /** What a workspace is called in the preferences. */
  keyOf(workspace: CreateOptions["workspace"] = "default"): string {
    return typeof workspace === "string" ? `opfs:${workspace}` : `folder:${this.#folderKey ?? workspace.name}`;
  }
}
