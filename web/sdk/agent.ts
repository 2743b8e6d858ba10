// The public API's types. Those of plain data are generated from the Go types.

import type { Files } from "./files";
import type { LocalModels } from "./local";
import type { Events, HostMethods, Methods, Options } from "./types.gen";
import type { WebOptions } from "./web";
import type { CarriedChange } from "./workspaces";

type ResultOf<Name extends keyof Methods> = Methods[Name]["result"];

export type Mode = ResultOf<"state">["mode"];
export type EventType = keyof Events;
export type AgentEvent<Type extends EventType = EventType> = { [T in Type]: { type: T } & Events[T] }[Type];

/** A key, or a function that is asked for it before each request. */
export type ApiKey = string | (() => string | Promise<string>);

export type Model = Omit<Methods["setModel"]["params"], "apiKey" | "file"> & {
  /** With api "local": a GGUF file, which is read where it lies. */
  file?: Blob;
  /** Leave it out behind your own backend. */
  apiKey?: ApiKey;
};

/** The signal ends when the runtime no longer waits for the answer. */
export interface Withdrawable {
  signal: AbortSignal;
}

/** A tool of the host's, in WebMCP's shape. */
export interface ToolDefinition {
  name: string;
  description?: string;
  inputSchema?: object;
  /** The tool asks before it runs, and is hidden in Plan mode, unless readOnlyHint is true. */
  annotations?: { readOnlyHint?: boolean; [hint: string]: unknown };
  /** In milliseconds. The default is two minutes. */
  timeout?: number;
  // biome-ignore lint/suspicious/noExplicitAny: the arguments have the type that inputSchema gives them
  execute(args: any, call: Withdrawable & { callId: string; idempotencyKey: string }): unknown;
}

/** "always" is remembered if the request is `trustable`. */
export type Verdict = boolean | "always";

export interface CreateOptions extends Omit<Options, "model" | "tools" | "approve" | "answer" | "expose" | "web"> {
  model?: Model;
  /** A folder on disk, or the name of a workspace in the browser's own storage. */
  workspace?: FileSystemDirectoryHandle | string;
  tools?: ToolDefinition[];
  /** Only `true` and `"always"` approve. Without this function, a call that must ask fails as needs_approval. */
  approve?: (request: HostMethods["approve"]["params"], call: Withdrawable) => Verdict | Promise<Verdict>;
  /** Answers `ask_user` and MCP servers. Without this function, the tool fails and a server's question is declined. */
  answer?: (question: HostMethods["answer"]["params"], call: Withdrawable) => string | Promise<string>;
  /** Registers built-in tools with `modelContext`: `true`, or names of tools and toolsets. */
  expose?: boolean | string[];
  /** Configures the web toolset. */
  web?: WebOptions;
  /** "page" is for pages that forbid workers. */
  thread?: "worker" | "page";
}

export interface PromptOptions {
  /** Files are stored as assets. Strings are paths. */
  attachments?: (Blob | string)[];
  signal?: AbortSignal;
}

/** Staged changes by path. Leave it out for all of them. */
export type ChangeSelection = (string | NonNullable<Methods["changes.accept"]["params"]["selection"]>[number])[];

export interface Agent {
  /** Runs until the model is done. Rejects only if the run cannot start. */
  prompt(text: string, options?: PromptOptions): Promise<ResultOf<"prompt">>;
  /** Goes on after an abort, a limit or an error. */
  resume(): Promise<ResultOf<"resume">>;
  /** A run that only summarises the old part of the conversation. `focus` says what to keep. */
  compact(focus?: string): Promise<ResultOf<"compact">>;
  /** Queues a message for the next turn. False means that it waits for the next run. */
  steer(text: string): Promise<boolean>;
  /** Queues a message for when the model is done. False means that it waits for the next run. */
  followUp(text: string): Promise<boolean>;
  /** Resolves when the run has stopped. */
  abort(): Promise<void>;
  /** Returns a function that stops listening. */
  on<Type extends EventType>(type: Type, listener: (event: AgentEvent<Type>) => void): () => void;
  on(type: "*", listener: (event: AgentEvent) => void): () => void;
  /** Calls a tool through the same gate as the model's calls. */
  call(name: string, args?: object, options?: Partial<Withdrawable>): Promise<ResultOf<"call">>;
  /** The tools that exist in the current mode. */
  tools(): Promise<ResultOf<"tools">>;
  /** Resolves to a function that removes the tool. */
  addTool(tool: ToolDefinition): Promise<() => Promise<void>>;
  /** The page, the MCP servers and the plugins, with what is wrong with each. */
  sources(): Promise<ResultOf<"sources">>;
  /** The tools that the user has allowed always, on this site. */
  trust: {
    list(): Promise<ResultOf<"trust.list">>;
    /** A field that is left out stands for any. */
    revoke(which?: Methods["trust.revoke"]["params"]): Promise<void>;
  };
  /** The origins between which the user has allowed sending always, on this site. */
  pairs: {
    list(): Promise<ResultOf<"pairs.list">>;
    /** A field that is left out stands for any. */
    revoke(which?: Methods["pairs.revoke"]["params"]): Promise<void>;
  };
  /** Whether the gate takes an origin for a loopback or private one. */
  isPrivate(origin: string): Promise<boolean>;
  state(): Promise<ResultOf<"state">>;
  setMode(mode: Mode): Promise<void>;
  setModel(model: Model): Promise<void>;
  messages(): Promise<ResultOf<"messages">>;
  /** With `record`, the model's replies so far, as JSON for the option `replay`. */
  recording(): Promise<ResultOf<"recording">>;
  models: {
    /** The presets that `model.provider` can name. */
    providers(): Promise<ResultOf<"models.providers">>;
    /** The models at a server. `model` needs no id, and defaults to the one in use. */
    list(model?: Model): Promise<ResultOf<"models.list">>;
    /** Tries a model with one small request. A failure resolves, with its cause and remedy. */
    check(model?: Model): Promise<ResultOf<"models.check">>;
    /** The files of on-device models. */
    local: LocalModels;
  };
  changes: {
    list(): Promise<ResultOf<"changes.list">>;
    /** Writes staged changes to disk. */
    accept(selection?: ChangeSelection): Promise<ResultOf<"changes.accept">>;
    /** Drops staged changes. The model is told which, with the comment. */
    reject(selection?: ChangeSelection, options?: { comment?: string }): Promise<void>;
    /** The text of a conflict to merge by hand, and the file on disk that it is to be saved over. */
    withMarkers(path: string): Promise<ResultOf<"changes.withMarkers">>;
    /** Whether such a text still has a conflict's markers. */
    hasMarkers(text: string): Promise<boolean>;
    /** Stages what `workspaces.exportChanges` gave, up to a path that has a change already. */
    import(changes: CarriedChange[]): Promise<void>;
  };
  /** The person's own reads and writes, which pass no gate. */
  files: Files;
  history: {
    /** One snapshot for each accept, undo, rename and delete, newest first. */
    list(): Promise<ResultOf<"history.list">>;
    /** Takes a snapshot back on disk, and keeps later edits. */
    undo(id: string): Promise<ResultOf<"history.undo">>;
  };
  /** Those of this workspace. To open one, create an agent with its id. */
  conversations: {
    /** The most recently used first. */
    list(): Promise<ResultOf<"conversations.list">>;
    rename(id: string, title: string): Promise<void>;
    /** `at` is the id of the last message to copy. */
    fork(id: string, options?: { at?: string }): Promise<ResultOf<"conversations.fork">>;
    delete(id: string): Promise<void>;
    /** One JSON file. */
    export(id: string): Promise<Blob>;
    /** Stores an export under a new id. */
    import(file: Blob): Promise<ResultOf<"conversations.import">>;
  };
  /** Those of this origin. To open one, create an agent with its handle, or else its name. */
  workspaces: {
    /** All, or the one that `folder` has. A handle whose permission has lapsed needs `requestPermission` on a click. */
    list(
      folder?: FileSystemDirectoryHandle,
    ): Promise<(ResultOf<"workspaces.list">[number] & { handle?: FileSystemDirectoryHandle })[]>;
    /** Gives a closed workspace to its folder's new place. If that has a workspace already, the two change places. */
    attach(id: string, folder: FileSystemDirectoryHandle): Promise<void>;
    /** The staged changes of any workspace, with their bytes. */
    exportChanges(id: string): Promise<CarriedChange[]>;
    /** Drops a folder's handle, conversations, history, memory and audit log. Its files are not touched. */
    forget(id: string, options?: { discard?: boolean }): Promise<void>;
    /** Deletes a named workspace, with the only copy of its files. */
    erase(id: string, options?: { discard?: boolean }): Promise<void>;
  };
  /** What the browser keeps for this workspace. */
  storage: {
    /** Bytes, by kind. */
    use(): Promise<ResultOf<"storage.use">>;
    /** Staged changes, the persona, the memory and skills stay. */
    clear(kind: Methods["storage.clear"]["params"]["kind"]): Promise<void>;
  };
  /** The skills under agent://skills, by the name of their folder. */
  ownSkills: {
    /** The text of its SKILL.md. */
    get(name: string): Promise<string>;
    /** With `create`, a name that is taken is a conflict. */
    set(name: string, text: string, options?: { create?: boolean }): Promise<void>;
    delete(name: string): Promise<void>;
  };
  policy: {
    /** Replaces the rules at once, for a run under way and its sub-agents too. It refuses what `create` would. */
    set(rules: Methods["policy.set"]["params"]["rules"]): Promise<void>;
    /** How each rule is understood, and what it matches now. It applies none of them. */
    explain(rules: Methods["policy.explain"]["params"]["rules"]): Promise<Methods["policy.explain"]["result"]>;
  };
  /** Rejects if `create` would refuse these options. It applies none of them. */
  checkOptions(
    options: Pick<CreateOptions, "policy" | "limits" | "mcp" | "plugins" | "toolsets" | "git" | "web">,
  ): Promise<void>;
  /** To stop or resume one, `call` the tool `subagent_control`. */
  subagents: {
    /** Those of this conversation, oldest first. */
    list(): Promise<ResultOf<"subagents.list">>;
  };
  /** Every call in this workspace, oldest first. `limit` keeps the newest. */
  audit(options?: { limit?: number }): Promise<ResultOf<"audit">>;
  /** The same as JSON Lines. */
  exportAudit(): Promise<Blob>;
  web: {
    /** The pages that this conversation and its sub-agents have fetched or read in a tab, oldest first. */
    fetched(): Promise<ResultOf<"web.fetched">>;
  };
  /** A run's page, tab and WebMCP calls, kept to be made again without a model. */
  recipes: {
    /** The last run's successful calls, with suggested parameters. `from` is the id of an earlier message to start at. */
    draft(options?: { from?: string }): Promise<ResultOf<"recipes.draft">>;
    save(draft: Methods["recipes.save"]["params"]): Promise<ResultOf<"recipes.save">>;
    /** Those of this site, oldest first. */
    list(): Promise<ResultOf<"recipes.list">>;
    delete(id: string): Promise<void>;
    /** `values` go by parameter name. Rejects only if it cannot start. */
    run(id: string, values?: Record<string, string>, options?: Partial<Withdrawable>): Promise<ResultOf<"recipes.run">>;
  };
  /** The agent's to-do list in this conversation. */
  todos(): Promise<ResultOf<"todos">>;
  /** Every skill that was found. A broken one has a `problem`. */
  skills(): Promise<ResultOf<"skills">>;
  instructions: {
    get(name: "persona" | "memory"): Promise<string>;
    /** Replaces the whole text. */
    set(name: "persona" | "memory", text: string): Promise<void>;
  };
  /** Web pages, from the staged files that are not protected. Nothing is run. */
  preview: {
    /** An HTML file with its scripts, styles and pictures inside it, or the errors that prevent that. */
    page(path: string): Promise<ResultOf<"preview.page">>;
    /** The file that a server would send when that page asks for `address`. */
    file(path: string, address: string): Promise<ResultOf<"preview.file">>;
  };
  assets: {
    add(file: Blob, name?: string): Promise<ResultOf<"assets.add">>;
  };
  /** Stops the run and frees the runtime. Staged changes stay. */
  close(): Promise<void>;
}
