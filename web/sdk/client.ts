// Tabkeel.create: starts a runtime and gives the page its Agent.
import { adaptForm } from "../page/forms/adapt";
import { serveStandIn } from "../page/webmcp/remote";
import { createStandIn } from "../page/webmcp/standin";
import type { Agent, AgentEvent, ChangeSelection, CreateOptions, PromptOptions } from "./agent";
import { Callbacks, expect, isObject } from "./callbacks";
import type { Compiled } from "./compile";
import { conversationsOn } from "./conversations";
import { failure } from "./failure";
import { filesOn, maxFileSize } from "./files";
import { localOn } from "./local";
import { Journey } from "./navigation";
import { Port } from "./port";
import { spawnWorker, startOnPage } from "./spawn";
import { Tasks } from "./tasks";
import type { Methods } from "./types.gen";
import { watch } from "./watch";
import { webData } from "./web";
import { workspacesOn } from "./workspaces";

type Listener = (event: AgentEvent) => void;
type Listeners = Set<{ type: string; listener: Listener }>;

export async function create(base: string, options: CreateOptions = {}, compiled?: Promise<Compiled>): Promise<Agent> {
  expect(isObject(options), "The options", "an object");
  const { workspace = "default", thread = "worker", model, tools = [], approve, answer, web, ...data } = options;
  expect(thread === "worker" || thread === "page", "thread", '"worker" or "page"');
  expect(approve === undefined || typeof approve === "function", "approve", "a function");
  expect(answer === undefined || typeof answer === "function", "answer", "a function");
  expect(Array.isArray(tools), "tools", "an array");
  expect(
    typeof workspace === "string" || workspace instanceof (globalThis.FileSystemHandle ?? Map),
    "workspace",
    "a FileSystemDirectoryHandle or a name",
  );
  refuseFunctions(data);
  refuseBlankFields(data.policy);
  checkWeb(web);
  const callbacks = new Callbacks();
  const journey = new Journey(workspace, data.conversation);
  const params = {
    ...data,
    conversation: journey.conversation,
    model: model ? callbacks.model(model) : undefined,
    tools: tools.map((tool) => callbacks.addTool(tool)),
    mcp: Array.isArray(data.mcp) ? data.mcp.map(resolveServer) : data.mcp,
    web: webData(web),
    approve: approve !== undefined,
    answer: answer !== undefined,
  };

  const listeners: Listeners = new Set();
  const closed = new AbortController();
  const channel = new MessageChannel();
  const tasks = new Tasks(base, options, () => port);
  closed.signal.addEventListener("abort", () => tasks.close());
  const handlers = { ...callbacks.handlers(options, base, closed.signal, () => port), task: tasks.run.bind(tasks) };
  const port: Port = new Port(channel.port1, journey.handlers(handlers), (event) =>
    dispatch(listeners, event as AgentEvent),
  );
  const standIn = createStandIn({
    adapt(listed) {
      const tool = adaptForm(listed, (id, update) =>
        dispatch(listeners, { type: "tool_execution_update", id, tool: listed.name, update }),
      );
      return tool && { ...tool, execute: (args, call) => journey.watch(call.callId, () => tool.execute(args, call)) };
    },
    callExposed: (name, args, signal) => port.call("exposed.call", { name, args }, { signal }),
    closed: closed.signal,
  });
  const modelContext = thread === "page" ? standIn : serveStandIn(standIn, closed.signal);
  const boot = { base, port: channel.port2, workspace, modelContext };
  const endThread =
    thread === "page" ? await startOnPage(boot, compiled) : spawnWorker(boot, (error) => port.end(error), compiled);
  // A runtime that has died would otherwise keep its thread, its tools and the page's listeners.
  port.onEnd = (): void => {
    closed.abort();
    endThread?.();
  };
  const end = async (): Promise<void> => {
    // The runtime lets go of its locks and connections. A dead one has none.
    await port.call("end").catch(() => {});
    port.end(failure("unavailable", "The agent is closed.", "Create a new one."));
  };
  try {
    await port.call("create", params);
  } catch (thrown) {
    await end();
    throw thrown;
  }
  const agent = agentOn(base, port, callbacks, listeners, end, () => watch(port, workspace, closed.signal));
  await journey.follow(agent, port, end, closed.signal);
  return agent;
}

/** A Worker would resolve a relative URL against its own script. The runtime refuses what is left unresolved. */
function resolveServer<Server extends { url: string }>(server: Server): Server {
  // "example.com/mcp" is a forgotten scheme more often than a path, and its headers must not go to this site.
  const usable = typeof server?.url === "string" && !/^([\w-]+(\.[\w-]+)+(\/|$)|$)/.test(server.url);
  const url = usable && URL.parse(server.url, document.baseURI);
  return url ? { ...server, url: url.href } : server;
}

function checkWeb(web: CreateOptions["web"]): void {
  expect(web === undefined || isObject(web), "web", "an object");
  const { search, browser, ...data } = web ?? {};
  expect(search === undefined || typeof search === "function", "web.search", "a function");
  expect(browser === undefined || typeof browser?.fetch === "function", "web.browser", "an object with a fetch method");
  refuseFunctions(data);
}

/** JSON drops a function unseen, which would hide a misspelt `approve` and widen a rule to every tool. */
function refuseFunctions(data: object): void {
  JSON.stringify(data, (key: string, value: unknown): unknown => {
    if (typeof value !== "function") return value;
    throw failure(
      "invalid_arguments",
      `Tabkeel.create: ${key} is not an option that takes a function.`,
      "Check its spelling, or give plain data.",
    );
  });
}

/** A field that is blank by mistake would count as absent, and so allow everything. */
function refuseBlankFields(policy: CreateOptions["policy"]): void {
  if (!Array.isArray(policy)) return;
  policy.forEach((rule, index) => {
    for (const [field, value] of Object.entries(rule ?? {})) {
      expect(rule.action !== "allow" || Boolean(value), `policy[${index}].${field}`, "given a value, or left out");
    }
  });
}

function checked(signal: AbortSignal | undefined): AbortSignal | undefined {
  expect(!signal || typeof signal.addEventListener === "function", "signal", "an AbortSignal");
  return signal;
}

function dispatch(listeners: Listeners, event: AgentEvent): void {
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

function agentOn(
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
