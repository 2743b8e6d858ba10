// The Agent that a page holds: each method is a call through the port.
import type { Agent, AgentEvent, ChangeSelection, PromptOptions } from "./agent";
import type { Callbacks } from "./callbacks";
import { conversationsOn } from "./conversations";
import { expect, isObject } from "./expect";
import { filesOn, maxFileSize } from "./files";
import { localOn } from "./local";
import { checkWeb, refuseBlankFields, refuseFunctions, resolveServer } from "./options";
import type { Port } from "./port";
import type { Methods } from "./types.gen";
import { webData } from "./web";
import { importChanges, workspacesOn } from "./workspaces";

type Listener = (event: AgentEvent) => void;
export type Listeners = Set<{ type: string; listener: Listener }>;

function checked(signal: AbortSignal | undefined): AbortSignal | undefined {
  expect(!signal || typeof signal.addEventListener === "function", "signal", "an AbortSignal");
  return signal;
}

export function dispatch(listeners: Listeners, event: AgentEvent): void {
  for (const { type, listener } of [...listeners]) {
    try {
      if (type === "*" || type === event.type) listener(event);
    } catch (thrown) {
      reportError(thrown);
    }
  }
}

function review(selection: ChangeSelection | undefined): Methods["changes.accept"]["params"] {
  expect(
    selection === undefined || Array.isArray(selection),
    "The selection",
    "an array of paths, or left out for all",
  );
  return { selection: selection?.map((entry) => (typeof entry === "string" ? { path: entry } : entry)) };
}

export function agentOn(
  base: string,
  port: Port,
  callbacks: Callbacks,
  listeners: Listeners,
  end: () => Promise<void>,
  watchFiles: () => Promise<void>,
): Agent {
  // Reaches a prompt that is still uploading its attachments.
  let aborted = new AbortController();
  // Ending the thread in the middle of an accept would leave the folder half written.
  const reviews: Set<Promise<unknown>> = new Set();
  const outlastClose = <Result>(call: Promise<Result>): Promise<Result> => {
    reviews.add(call);
    return call.finally(() => reviews.delete(call));
  };
  const agent: Agent = {
    async prompt(text: string, options?: PromptOptions) {
      const { attachments = [], signal } = options ?? {};
      expect(Array.isArray(attachments), "attachments", "an array of files or paths");
      const stop = AbortSignal.any([checked(signal) ?? aborted.signal, aborted.signal]);
      const paths: string[] = [];
      for (const file of attachments) paths.push(typeof file === "string" ? file : (await agent.assets.add(file)).path);
      if (stop.aborted)
        return { text: "", stop: "aborted", usage: { input: 0, output: 0, cacheRead: 0, cacheWrite: 0 } };
      return port.call("prompt", { text, attachments: paths }, { signal: stop });
    },
    resume: () => port.call("resume"),
    compact: (focus) => port.call("compact", { focus }),
    steer: (text) => port.call("steer", { text }),
    followUp: (text) => port.call("followUp", { text }),
    async abort() {
      aborted.abort();
      aborted = new AbortController();
      await port.call("abort");
    },
    on(type: string, listener: (event: never) => void) {
      expect(typeof listener === "function", "The listener", "a function");
      const entry = { type, listener: listener as Listener };
      listeners.add(entry);
      return (): void => void listeners.delete(entry);
    },
    call: async (name, args, { signal } = {}) => port.call("call", { name, args }, { signal: checked(signal) }),
    tools: () => port.call("tools"),
    async addTool(tool) {
      const definition = callbacks.addTool(tool);
      await port.call("tools.add", definition);
      return async (): Promise<void> => {
        await port.call("tools.remove", { id: definition.id });
        callbacks.removeTool(definition.id);
      };
    },
    sources: () => port.call("sources"),
    pairs: {
      list: () => port.call("pairs.list"),
      revoke: async (which) => void (await port.call("pairs.revoke", which)),
    },
    trust: {
      list: () => port.call("trust.list"),
      revoke: async (which) => void (await port.call("trust.revoke", which)),
    },
    isPrivate: (origin) => port.call("isPrivate", { origin }),
    state: () => port.call("state"),
    setMode: async (mode) => void (await port.call("setMode", { mode })),
    setModel: async (model) => void (await port.call("setModel", callbacks.model(model))),
    messages: () => port.call("messages"),
    recording: () => port.call("recording"),
    models: {
      providers: () => port.call("models.providers"),
      list: async (model) => callbacks.lend(model, (lent) => port.call("models.list", { model: lent })),
      check: async (model) => callbacks.lend(model, (lent) => port.call("models.check", { model: lent })),
      local: localOn(port, base),
    },
    changes: {
      list: () => port.call("changes.list"),
      withMarkers: (path) => port.call("changes.withMarkers", { path }),
      hasMarkers: (text) => port.call("changes.hasMarkers", { text }),
      import: (changes) => outlastClose(importChanges(port, changes)),
      accept: async (selection) => outlastClose(port.call("changes.accept", review(selection))),
      async reject(selection, options) {
        expect(options === undefined || isObject(options), "The second argument", "an object such as { comment }");
        await outlastClose(port.call("changes.reject", { ...options, ...review(selection) }));
      },
    },
    files: filesOn(port, outlastClose, watchFiles),
    history: {
      list: () => port.call("history.list"),
      undo: (id) => outlastClose(port.call("history.undo", { id })),
    },
    conversations: conversationsOn(port),
    workspaces: workspacesOn(port),
    storage: {
      use: () => port.call("storage.use"),
      clear: async (kind) => void (await port.call("storage.clear", { kind })),
    },
    ownSkills: {
      get: (name) => port.call("ownSkills.get", { name }),
      set: async (name, text, options) => void (await port.call("ownSkills.set", { ...options, name, text })),
      delete: async (name) => void (await port.call("ownSkills.delete", { name })),
    },
    policy: {
      async set(rules) {
        refuseFunctions({ rules });
        refuseBlankFields(rules);
        await port.call("policy.set", { rules });
      },
      explain: (rules) => port.call("policy.explain", { rules }),
    },
    async checkOptions({ web, ...options }) {
      checkWeb(web);
      refuseFunctions(options);
      refuseBlankFields(options.policy);
      await port.call("checkOptions", {
        ...options,
        web: webData(web),
        mcp: Array.isArray(options.mcp) ? options.mcp.map(resolveServer) : options.mcp,
      });
    },
    subagents: { list: () => port.call("subagents.list") },
    web: { fetched: () => port.call("web.fetched") },
    audit: (options) => port.call("audit", options),
    async exportAudit() {
      const lines = (await port.call("audit")).map((entry) => `${JSON.stringify(entry)}\n`);
      return new Blob(lines, { type: "application/jsonl" });
    },
    recipes: {
      draft: (options) => port.call("recipes.draft", options),
      save: (draft) => port.call("recipes.save", draft),
      list: () => port.call("recipes.list"),
      delete: async (id) => void (await port.call("recipes.delete", { id })),
      run: async (id, values, { signal } = {}) => port.call("recipes.run", { id, values }, { signal: checked(signal) }),
    },
    todos: () => port.call("todos"),
    skills: () => port.call("skills"),
    instructions: {
      get: (name) => port.call("instructions.get", { name }),
      set: async (name, text) => void (await port.call("instructions.set", { name, text })),
    },
    preview: {
      page: (page) => port.call("preview.page", { page }),
      file: (page, address) => port.call("preview.file", { page, address }),
    },
    assets: {
      async add(file, name) {
        expect(file instanceof Blob, "An upload", "a File or a Blob");
        expect(file.size <= maxFileSize, "An upload", `at most ${maxFileSize >> 20} MiB`);
        name ??= file instanceof File ? file.name : "attachment";
        return port.call("assets.add", { name }, { bytes: await file.arrayBuffer() });
      },
    },
    async close() {
      // A runtime that is dead or closed already has nothing left to stop.
      await port.call("close").catch(() => {});
      while (reviews.size > 0) await Promise.allSettled(reviews);
      await end();
    },
  };
  return agent;
}
