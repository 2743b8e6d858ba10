import { type Signal, signal } from "@preact/signals";
import { createStore, del, set, type UseStore, values } from "idb-keyval";
import { load } from "../../platform/load";
import type { Agent } from "../../sdk/agent";
import type { Create } from "../../ui/session/session";
import { Drafts } from "../editor/drafts";
import type { Source } from "../workspace";

const NOTES: UseStore = createStore("tabkeel-ide-workspaces", "workspaces");

type List = Agent["workspaces"];

/** What the IDE adds to a workspace of the runtime's list. */
interface Note {
  id: string;
  /** Its unsaved text and layout are stored under this. It is the id, except for a folder that had an `OldNote`. */
  key: string;
  /** When it was last opened. */
  time: number;
}

/** Earlier releases stored the folder or the name in place of the id. */
type OldNote = Omit<Note, "id"> & { source: Source };

export interface Known extends Omit<Note, "time"> {
  name: string;
  source: Source;
}

/** The workspaces of the runtime's list that the IDE has opened. */
export class Recent {
  /** As last read, the latest first. */
  readonly known: Signal<(Known & Note)[]> = signal([]);
  readonly #base: string;
  readonly #create: Create;

  constructor(base: string, create: Create) {
    this.#base = base;
    this.#create = create;
  }

  /** Lends the runtime's list. */
  async ask<T>(use: (workspaces: List) => Promise<T>): Promise<T> {
    return (await load<typeof import("../../sdk/client")>(this.#base, "client.js")).withWorkspaces(this.#base, use);
  }

  /** A first visit has no notes, and so loads no runtime. */
  async read(): Promise<Known[]> {
    // Where the browser refuses storage, opening a workspace says so.
    const notes = await values(NOTES).catch(() => []);
    return notes.length > 0 ? this.ask((workspaces) => this.#join(workspaces)) : [];
  }

  /** The runtime tells which workspace a folder or name has, and makes one if it has none. */
  async enter(source: Source): Promise<Known> {
    const agent = await this.#create({ workspace: source, webmcp: false });
    try {
      const { id, name } = (await agent.state()).workspace;
      const key = (await this.#join(agent.workspaces)).find((known) => known.id === id)?.key ?? id;
      return { id, key, name, source };
    } finally {
      await agent.close();
    }
  }

  async putFirst({ id, key, name, source }: Known): Promise<void> {
    const time = Date.now();
    await set(key, { id, key, time } satisfies Note, NOTES);
    this.known.value = [{ id, key, name, source, time }, ...this.known.value.filter((other) => other.id !== id)];
  }

  async #join(workspaces: List): Promise<Known[]> {
    // A note is written after its workspace exists. Read in this order, one without a workspace was removed.
    const notes = await values<Note | OldNote>(NOTES);
    const listed = await workspaces.list();
    const known: (Known & Note)[] = [];
    for (const stored of notes) {
      const note = "id" in stored ? stored : await upgrade(stored, workspaces);
      if (!note) continue;
      const found = listed.find(({ id }) => id === note.id);
      if (found) known.push({ ...note, name: found.name, source: found.handle ?? found.name });
      else await new Drafts(note.key).erase().then(() => del(note.key, NOTES));
    }
    this.known.value = known.sort((a, b) => b.time - a.time);
    return known;
  }
}

/** A folder that the runtime does not recognise keeps its old note and its unsaved text, in case it is opened again. */
async function upgrade({ key, time, source }: OldNote, workspaces: List): Promise<Note | undefined> {
  const id = typeof source === "string" ? key : (await workspaces.list(source))[0]?.id;
  if (!id) return undefined;
  await set(key, { id, key, time } satisfies Note, NOTES);
  return { id, key, time };
}
