import { type Signal, signal } from "@preact/signals";
import { createStore, del, set, setMany, type UseStore, values } from "idb-keyval";
import { t } from "../../ui/i18n/language";
import { visible } from "../../ui/i18n/words";
import { onChange } from "../../ui/kit/on-change";
import { problemFrom } from "../../ui/kit/problem";
import { askToEdit, hasLapsed } from "../../ui/session/folder-access";
import { Drafts } from "../editor/drafts";
import type { Ide } from "../ide";
import { type Source, Workspace } from "../workspace";
import { confirm } from "./confirm";
import { remembered } from "./remembered";

const DATABASE = "tabkeel-ide-workspaces";
const KNOWN: UseStore = createStore(DATABASE, "workspaces");

/**
 * A workspace that was opened on some visit. These are noted apart from the runtime's list so that the start
 * page and the tabs show before any runtime has loaded. Unsaved text is stored under `key`.
 */
export interface Known {
  key: string;
  name: string;
  source: Source;
  /** When it was last opened. */
  time: number;
}

/** The key of a workspace in the browser's storage. */
export function namedKey(name: string): string {
  return `opfs-${name}`;
}

async function same(a: Source, b: Source): Promise<boolean> {
  return typeof a === "string" || typeof b === "string" ? a === b : a.isSameEntry(b).catch(() => false);
}

/** The workspaces that are open side by side, and those of earlier visits. */
export class Workspaces {
  readonly open: Signal<Workspace[]> = signal([]);
  /** Without one, the start page shows. */
  readonly front: Signal<Workspace | undefined> = signal(undefined);
  /** The latest first. */
  readonly known: Signal<Known[]> = signal([]);
  /** Folders that were open on the last visit, and need a click to open again. */
  readonly lapsed: Signal<Known[]> = signal([]);
  readonly restored: Signal<boolean> = signal(false);
  readonly #tabs: Signal<string[]> = remembered<string[]>("open", []);
  readonly #lastFront: Signal<string> = remembered("front", "");
  readonly #ide: Ide;

  constructor(ide: Ide) {
    this.#ide = ide;
  }

  /** Opens what was open on the last visit. */
  async restore(): Promise<void> {
    await this.#read();
    for (const key of this.#tabs.value) {
      const known = this.known.value.find((known) => known.key === key);
      if (!known) continue;
      const lapsed = typeof known.source !== "string" && (await hasLapsed(known.source));
      if (lapsed) this.lapsed.value = [...this.lapsed.value, known];
      else this.#start(known);
    }
    this.front.value = this.open.value.find(({ key }) => key === this.#lastFront.value) ?? this.open.value[0];
    const keep = (): void => {
      this.#tabs.value = [...this.open.value, ...this.lapsed.value].map(({ key }) => key);
      this.#lastFront.value = this.front.value?.key ?? this.#lastFront.value;
    };
    for (const part of [this.open, this.lapsed, this.front]) onChange<unknown>(part, keep);
    addEventListener("beforeunload", (event) => {
      const busy = this.#ide.jobs.running.value.length > 0;
      if (busy || this.open.value.some(({ working }) => working)) event.preventDefault();
    });
    this.restored.value = true;
  }

  /** Brings a workspace to the front, and opens it if need be. A failure is shown, and gives undefined. */
  async add(source: Source): Promise<Workspace | undefined> {
    const { problem } = this.#ide.jobs;
    try {
      if (typeof source !== "string") await askToEdit(source);
      // Two drops of one folder, in one tab or two, must not give it two keys.
      const workspace = await navigator.locks.request(DATABASE, async () => this.#start(await this.#note(source)));
      problem.value = undefined;
      this.front.value = workspace;
      return workspace;
    } catch (error) {
      const actions = [{ label: t("Try again"), run: () => this.add(source) }];
      problem.value = { ...problemFrom(t("The workspace was not opened"), error), actions };
      return undefined;
    }
  }

  async close(workspace: Workspace): Promise<void> {
    if (!(await this.#mayClose(workspace))) return;
    const at = this.open.value.indexOf(workspace);
    this.open.value = this.open.value.filter((other) => other !== workspace);
    if (this.front.value === workspace) this.front.value = this.open.value[at] ?? this.open.value.at(-1);
    await this.#ide.jobs.run(t("Closing the workspace"), t("The workspace was not closed"), () => workspace.close());
  }

  /** Gives a workspace the folder that `attach` gives it in the runtime. One that had that folder takes its old one. */
  async relocate(
    workspace: Workspace,
    folder: FileSystemDirectoryHandle,
    attach: () => Promise<unknown>,
  ): Promise<void> {
    const other = await this.#knownAs(folder);
    for (const open of this.open.value.filter(({ key }) => key === other?.key || key === workspace.key)) {
      await this.close(open);
      if (this.open.value.includes(open)) return;
    }
    try {
      await attach();
    } catch (error) {
      await this.add(workspace.source);
      throw error;
    }
    const { key, name, source } = workspace;
    const moved: Known[] = [{ key, name: folder.name, source: folder, time: Date.now() }];
    if (other) moved.unshift({ ...other, name, source });
    await setMany(
      moved.map((known) => [known.key, known]),
      KNOWN,
    );
    await this.add(folder);
  }

  /** Stops offering a lapsed folder as a tab. It stays among the recent ones. */
  dismiss(key: string): void {
    this.lapsed.value = this.lapsed.value.filter((other) => other.key !== key);
  }

  /** Takes a workspace whose storage was removed off the recent ones. */
  async forget(source: Source): Promise<void> {
    for (const known of this.known.value) {
      if (!(await same(known.source, source))) continue;
      await del(known.key, KNOWN);
      await new Drafts(known.key).erase();
      this.dismiss(known.key);
    }
    await this.#read();
  }

  /** The name, and a number where an earlier tab has the same. */
  title({ key, name }: Pick<Known, "key" | "name">): string {
    const namesakes = [...this.open.value, ...this.lapsed.value].filter((other) => other.name === name);
    const at = namesakes.findIndex((other) => other.key === key);
    return at > 0 ? `${visible(name)} (${at + 1})` : visible(name);
  }

  /** Asks first if closing would stop a run or lose a merge. */
  async #mayClose({ name, working, reviewing }: Workspace): Promise<boolean> {
    const paths = reviewing.merges.unsaved.map(visible).join(", ");
    if (!working && !paths) return true;
    const warnings = [
      working && t("The agent is still working here, and will stop. Its staged changes are kept."),
      paths && t("Your merge of {paths} is not saved, and will be lost.", { paths }),
    ];
    const title = t("Close {name}?", { name: visible(name) });
    const action = paths ? t("Discard and close") : t("Stop and close");
    return confirm(this.#ide, title, warnings.filter(Boolean).join(" "), action);
  }

  async #read(): Promise<void> {
    try {
      this.known.value = (await values<Known>(KNOWN)).sort((a, b) => b.time - a.time);
    } catch {
      // Where the browser refuses storage, the list stays as it is.
    }
  }

  async #knownAs(source: Source): Promise<Known | undefined> {
    await this.#read();
    const known = this.known.value;
    return known[(await Promise.all(known.map((one) => same(one.source, source)))).indexOf(true)];
  }

  async #note(source: Source): Promise<Known> {
    const named = typeof source === "string";
    const key = (await this.#knownAs(source))?.key ?? (named ? namedKey(source) : crypto.randomUUID());
    const known: Known = { key, name: named ? source : source.name, source, time: Date.now() };
    await set(key, known, KNOWN);
    await this.#read();
    return known;
  }

  #start({ key, source }: Known): Workspace {
    const workspace = this.open.value.find((open) => open.key === key) ?? new Workspace(this.#ide, key, source);
    if (!this.open.value.includes(workspace)) this.open.value = [...this.open.value, workspace];
    this.dismiss(key);
    return workspace;
  }
}
