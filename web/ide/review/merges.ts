import { type Signal, signal } from "@preact/signals";
import { t } from "../../ui/i18n/language";
import { onChange } from "../../ui/kit/on-change";
import { problemFrom } from "../../ui/kit/problem";
import type { Subject } from "../../ui/review/review";
import { Drafts, type MergeDraft } from "../editor/drafts";
import type { Workspace } from "../workspace";

/** A conflict that is being merged by hand. */
export interface Merge extends Omit<MergeDraft, "text"> {
  text: Signal<string>;
}

/** The merges under way. They outlast the view, and a draft outlasts the page. */
export class Merges {
  readonly open: Signal<Merge[]> = signal([]);
  readonly #workspace: Workspace;
  readonly #drafts: Drafts;
  /** Writes of drafts take turns, so that the last text is the one that stays. */
  #keeping: Promise<void> = Promise.resolve();

  constructor(workspace: Workspace) {
    this.#workspace = workspace;
    this.#drafts = new Drafts(workspace.key);
    this.#inTurn(() => this.#restore());
    const warn = (event: Event): void => {
      if (this.unsaved.length > 0) event.preventDefault();
    };
    addEventListener("beforeunload", warn, { signal: workspace.closed });
  }

  /** The paths of the merges that leaving would lose. One whose change was settled elsewhere is not among them. */
  get unsaved(): string[] {
    const staged = this.#workspace.store.review.changes.value;
    return this.open.value.map(({ path }) => path).filter((path) => staged.some((change) => change.path === path));
  }

  async begin(path: string, subject: Subject): Promise<void> {
    await this.#workspace.ide.jobs.run(t("Reading both sides"), t("This file cannot be merged by hand"), async () => {
      const { text, disk } = await (await this.#workspace.agent()).changes.withMarkers(path);
      this.#add({ subject, path, disk, text });
    });
  }

  save({ subject, path, disk, text }: Merge): Promise<void> {
    return this.#workspace.store.review.settleByHand(subject, async ({ changes, files }) => {
      // The button may not have heard of the last keys yet.
      const merged = text.value;
      if (await changes.hasMarkers(merged))
        throw new Error(t("Keep what you want between the markers, and remove the markers."));
      await files.save(path, merged, { version: disk.version, base: disk.text });
      this.discard(path);
    });
  }

  discard(path: string): void {
    this.open.value = this.open.value.filter((merge) => merge.path !== path);
    this.#inTurn(() => this.#drafts.discardMerge(path));
  }

  #add(draft: MergeDraft): void {
    const text = signal(draft.text);
    this.open.value = [...this.open.value, { ...draft, text }];
    onChange(text, () => {
      const typed = text.value;
      this.#inTurn(async () => {
        if (typed === text.value) await this.#drafts.keepMerge({ ...draft, text: typed });
      });
    });
  }

  /** A draft ends with the conflict that it was to settle. */
  async #restore(): Promise<void> {
    const drafts = await this.#drafts.merges();
    if (drafts.length === 0) return;
    const staged = await (await this.#workspace.agent()).changes.list();
    for (const draft of drafts) {
      if (staged.some(({ path, conflict }) => conflict && path === draft.path)) this.#add(draft);
      else await this.#drafts.discardMerge(draft.path);
    }
  }

  #inTurn(step: () => Promise<void>): void {
    this.#keeping = this.#keeping.then(step).catch((error: unknown) => {
      this.#workspace.ide.jobs.problem.value = problemFrom(t("An unsaved merge will not survive a reload"), error);
    });
  }
}
