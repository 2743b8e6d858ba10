import { type Signal, signal } from "@preact/signals";
import { t } from "../../ui/i18n/language";
import { visible } from "../../ui/i18n/words";
import { onChange } from "../../ui/kit/on-change";
import { problemFrom } from "../../ui/kit/problem";
import { askToEdit, hasLapsed } from "../../ui/session/folder-access";
import type { Ide } from "../ide";
import { type Source, Workspace } from "../workspace";
import { confirm } from "./confirm";
import type { Known } from "./recent";
import { remembered } from "./remembered";

/** The workspaces that are open side by side. */
export class Workspaces {
  readonly open: Signal<Workspace[]> = signal([]);
  /** Without one, the start page shows. */
  readonly front: Signal<Workspace | undefined> = signal(undefined);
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
    // Only tabs have to wait for the runtime. The start page adds the recent workspaces when they come.
    const recent = this.#tabs.value.length > 0 ? await this.refresh() : [];
    for (const key of this.#tabs.value) {
      const known = recent.find((known) => known.key === key);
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

  /** Catches up with the runtime's list, which other pages of the site can change. A failure is shown. */
  async refresh(): Promise<Known[]> {
    try {
      const recent = await this.#ide.recent.read();
      for (const { id, key } of this.lapsed.value) if (!recent.some((known) => known.id === id)) this.dismiss(key);
      return recent;
    } catch (error) {
      this.#ide.jobs.problem.value = problemFrom(t("The agent could not start"), error);
      return [];
    }
  }

  /** Brings a workspace to the front, and opens it if need be. A failure is shown, and gives undefined. */
  add(source: Source): Promise<Workspace | undefined> {
    return this.#show(async () => this.#ide.recent.enter(await allowed(source)));
  }

  /** Like `add`, for a recent workspace, with the folder that it has now. */
  async reopen(id: string): Promise<void> {
    await this.#show(async () => {
      const wanted = (known: Known): boolean => known.id === id;
      const known = this.open.value.find(wanted) ?? (await this.refresh()).find(wanted);
      if (known) await allowed(known.source);
      return known;
    });
  }

  async close(workspace: Workspace): Promise<void> {
    if (!(await this.#mayClose(workspace))) return;
    const at = this.open.value.indexOf(workspace);
    this.open.value = this.open.value.filter((other) => other !== workspace);
    if (this.front.value === workspace) this.front.value = this.open.value[at] ?? this.open.value.at(-1);
    await this.#ide.jobs.run(t("Closing the workspace"), t("The workspace was not closed"), () => workspace.close());
  }

  /** Gives a workspace its folder's new place. The runtime does that only while neither is open. */
  async relocate({ id }: Workspace, folder: FileSystemDirectoryHandle): Promise<void> {
    const { recent } = this.#ide;
    const [other] = await recent.ask((workspaces) => workspaces.list(folder));
    for (const open of this.open.value.filter((open) => open.id === other?.id || open.id === id)) {
      await this.close(open);
      if (this.open.value.includes(open)) return;
    }
    await recent.ask((workspaces) => workspaces.attach(id, folder)).finally(() => this.reopen(id));
  }

  /** Stops offering a lapsed folder as a tab. It stays among the recent ones. */
  dismiss(key: string): void {
    this.lapsed.value = this.lapsed.value.filter((other) => other.key !== key);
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

  #show(find: () => Promise<Known | undefined>): Promise<Workspace | undefined> {
    const { jobs, recent } = this.#ide;
    const failed = t("The workspace was not opened");
    return jobs.run(t("Opening the workspace"), failed, async () => {
      try {
        const known = await find();
        if (!known) return undefined;
        await recent.putFirst(known);
        jobs.problem.value = undefined;
        this.front.value = this.#start(known);
        return this.front.value;
      } catch (error) {
        const actions = [{ label: t("Try again"), run: () => this.#show(find) }];
        jobs.problem.value = { ...problemFrom(failed, error), actions };
        return undefined;
      }
    });
  }

  #start(known: Known): Workspace {
    const workspace = this.open.value.find(({ id }) => id === known.id) ?? new Workspace(this.#ide, known);
    if (!this.open.value.includes(workspace)) this.open.value = [...this.open.value, workspace];
    this.dismiss(known.key);
    return workspace;
  }
}

async function allowed(source: Source): Promise<Source> {
  if (typeof source !== "string") await askToEdit(source);
  return source;
}
