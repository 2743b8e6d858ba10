import { type Signal, signal } from "@preact/signals";
import type { Agent } from "../../sdk/agent";
import type { Envelope, Grant, Pair, Status, ToolInfo } from "../../sdk/types.gen";
import { t } from "../i18n/language";
import { coalesce } from "../kit/coalesce";
import type { Problems } from "../kit/problem";
import { failure } from "../kit/problem";
import type { Session } from "../session/session";

export interface Inventory {
  /** By name, with outside tools before the built-in ones. */
  tools: ToolInfo[];
  sources: Status[];
}

/** A tool's arguments as typed, and its last call by hand. */
export interface Trial {
  text: string;
  /** Set while the call runs. */
  running?: AbortController;
  result?: Envelope;
}

const BLANKS: Record<string, unknown> = { string: "", number: 0, integer: 0, boolean: false, array: [], object: {} };

/** The required arguments, each with a value of its type, to be filled in. */
function outline(schema: unknown): string {
  const { required, properties } = Object(schema);
  const fields = (Array.isArray(required) ? required : []).map((name) => {
    const field = Object(properties?.[name]);
    return [name, field.default ?? field.const ?? field.enum?.[0] ?? BLANKS[[field.type].flat()[0]] ?? null];
  });
  return JSON.stringify(Object.fromEntries(fields), null, 2);
}

function parseArguments(text: string): object {
  const hint = t("Write one JSON object, such as {example}.", { example: '{"name": "value"}' });
  let args: unknown;
  try {
    args = JSON.parse(text.trim() || "{}");
  } catch (error) {
    throw failure(t("The arguments are not JSON: {cause}", { cause: (error as Error).message }), hint);
  }
  if (!args || typeof args !== "object" || Array.isArray(args)) throw failure(t("The arguments are no object."), hint);
  return args;
}

interface Needs {
  problems: Problems;
  session: Session;
}

/** The agent's tools and grants, and the calls that the user makes by hand. */
export class Inspector {
  readonly inventory = signal<Inventory | undefined>(undefined);
  readonly grants = signal<Grant[]>([]);
  readonly pairs = signal<Pair[]>([]);
  /** The tool whose page is open. It stays when the tool goes, so that a call's result does too. */
  readonly chosen = signal<ToolInfo | undefined>(undefined);
  readonly #needs: Needs;
  readonly #trials = new Map<string, Signal<Trial>>();

  constructor(needs: Needs) {
    this.#needs = needs;
  }

  /** Keeps the lists current until the returned function is called. Thousands of tools cost nothing otherwise. */
  watch(agent: Agent): () => void {
    const watching = new AbortController();
    const { signal } = watching;
    const readTools = this.#reader(signal, async () => {
      const [tools, sources] = await Promise.all([agent.tools(), agent.sources()]);
      const { compare } = new Intl.Collator("en", { numeric: true });
      tools.sort((a, b) => Number(a.source === "builtin") - Number(b.source === "builtin") || compare(a.name, b.name));
      if (!signal.aborted) this.inventory.value = { tools, sources };
    });
    const readGrants = this.#reader(signal, async () => {
      [this.grants.value, this.pairs.value] = await Promise.all([agent.trust.list(), agent.pairs.list()]);
    });
    const offs = [
      agent.on("tools", readTools),
      agent.on("mode", readTools),
      agent.on("tool_execution_end", readGrants),
    ];
    // Another tab may have granted or revoked.
    window.addEventListener("focus", readGrants, { signal });
    void readTools();
    void readGrants();
    return () => {
      watching.abort();
      for (const off of offs) off();
    };
  }

  trial({ name, inputSchema }: ToolInfo): Signal<Trial> {
    const trial = this.#trials.get(name) ?? signal<Trial>({ text: outline(inputSchema) });
    this.#trials.set(name, trial);
    return trial;
  }

  async call(tool: ToolInfo): Promise<void> {
    const trial = this.trial(tool);
    if (trial.value.running) return;
    const running = new AbortController();
    const { signal } = running;
    let result: Envelope | undefined;
    trial.value = { text: trial.value.text, running };
    await this.#needs.problems.attempt(t("The tool was not called"), async () => {
      const args = parseArguments(trial.value.text);
      const agent = await this.#needs.session.agent();
      result = await agent.call(tool.name, args, { signal });
    });
    trial.value = { text: trial.value.text, result };
  }

  async revoke({ origin, tool }: Grant): Promise<void> {
    await this.#needs.problems.attempt(t("The tool is still allowed"), async () => {
      const { trust } = await this.#needs.session.agent();
      await trust.revoke({ origin, tool });
      this.grants.value = await trust.list();
    });
  }

  async unpair({ from, to }: Pair): Promise<void> {
    await this.#needs.problems.attempt(t("Sending is still allowed"), async () => {
      const { pairs } = await this.#needs.session.agent();
      await pairs.revoke({ from, to });
      this.pairs.value = await pairs.list();
    });
  }

  #reader(signal: AbortSignal, read: () => Promise<void>): () => Promise<void> {
    return coalesce(0, async () => {
      try {
        if (!signal.aborted) await read();
      } catch (error) {
        if (!signal.aborted) this.#needs.problems.report(t("The tools could not be listed"), error);
      }
    });
  }
}
