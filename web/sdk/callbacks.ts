// Keeps the host's functions and keys in the page, and gives the runtime numbers for them.

import { load } from "../platform/load";
import type { ApiKey, CreateOptions, Model, ToolDefinition } from "./create-options";
import { expect, isObject } from "./expect";
import { loadLocal, nameOf } from "./local";
import { pluginHandler } from "./plugins";
import type { Handlers, Port } from "./port";
import { asking, betweenQuestions } from "./questions";
import type { Methods } from "./types.gen";
import { askBrowser } from "./web";

export class Callbacks {
  #lastId: number = 0;
  #keys: Map<number, ApiKey> = new Map();
  #files: Map<number | undefined, Blob> = new Map();
  #tools: Map<number, ToolDefinition> = new Map();

  handlers(
    { approve, answer, web }: CreateOptions,
    base: string,
    closed: AbortSignal,
    runtime: () => Port,
  ): Omit<Handlers, "readiness" | "step" | "task"> {
    return {
      approve: (request, signal) => asking(signal, () => approve?.(request, { signal })),
      answer: async (question, signal) => {
        const said = await asking(signal, () => answer?.(question, { signal }));
        expect(typeof said === "string", "What answer returns", "a string");
        return said as string;
      },
      execute: ({ id, args, ...call }, signal) => {
        const tool = this.#tools.get(id);
        if (!tool) throw new Error("The tool has been removed.");
        return tool.execute(args, { signal, ...call });
      },
      page: async (request, signal) => {
        const { serve } = await load<typeof import("../page/dom/dom")>(base, "dom.js");
        // Hovering and scrolling cannot answer a question.
        const operates = ["click", "fill", "press", "drag"].includes(request.action);
        return operates ? betweenQuestions(() => serve(request, signal)) : serve(request, signal);
      },
      browser: (request, signal) => askBrowser(web?.browser, request, signal),
      generate: async (request, signal) =>
        (await loadLocal(base)).generate(request, {
          base,
          file: this.#files.get(request.file),
          signal,
          closed,
          write: (text) => runtime().call("local.write", { reply: request.reply, text }),
        }),
      plugin: pluginHandler(base, closed),
      // A Worker cannot ask this.
      persist: () => navigator.storage.persist(),
      key: async ({ id }) => {
        const source = this.#keys.get(id);
        const key = typeof source === "function" ? await source() : source;
        expect(typeof key === "string", "What model.apiKey returns", "a string");
        return key as string;
      },
    };
  }

  model(model: Model): Methods["setModel"]["params"] {
    expect(isObject(model), "model", "an object, such as { api, baseURL, id }");
    const { apiKey, file, ...data } = model;
    const options: Methods["setModel"]["params"] = data;
    if (file !== undefined) {
      expect(file instanceof Blob, "model.file", "a File or a Blob");
      this.#files.set(++this.#lastId, file);
      [options.file, options.id] = [this.#lastId, nameOf(file)];
    }
    // A Worker would resolve a relative URL against its own script.
    if (typeof options.baseURL === "string" && /^\.{0,2}\//.test(options.baseURL)) {
      options.baseURL = new URL(options.baseURL, document.baseURI).href;
    }
    if (!apiKey) return options;
    expect(typeof apiKey === "string" || typeof apiKey === "function", "model.apiKey", "a string or a function");
    this.#keys.set(++this.#lastId, apiKey);
    return { ...options, apiKey: this.#lastId };
  }

  /** Keeps a model's key only while `use` runs. */
  async lend<Result>(
    model: Model | undefined,
    use: (lent?: Methods["setModel"]["params"]) => Promise<Result>,
  ): Promise<Result> {
    const lent = model === undefined ? undefined : this.model(model);
    try {
      return await use(lent);
    } finally {
      this.#keys.delete(lent?.apiKey ?? 0);
      this.#files.delete(lent?.file);
    }
  }

  addTool(tool: ToolDefinition): Methods["tools.add"]["params"] {
    expect(typeof tool?.execute === "function", `execute of the tool "${tool?.name}"`, "a function");
    this.#tools.set(++this.#lastId, tool);
    const { name, description, inputSchema, annotations, timeout } = tool;
    return { id: this.#lastId, name, description, inputSchema, annotations, timeout };
  }

  removeTool(id: number): void {
    this.#tools.delete(id);
  }
}
