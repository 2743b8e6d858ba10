import { signal } from "@preact/signals";
import fuzzysort from "fuzzysort";
import type { Agent } from "../../sdk/agent";
import type { HostSettings } from "../session/host";
import type { Session } from "../session/session";
import { mention, unfinishedMention } from "./mentions";
import { slashCommands, usableSkills } from "./slash-commands";

const MOST = 30;
/** Ranking costs far more than filtering, so of many paths that fit, only the shortest are ranked. */
const MOST_RANKED = 1000;

export interface Suggestion {
  kind: "file" | "command" | "skill";
  label: string;
  detail: string;
  /** What takes the place of the typed word. */
  text: string;
}

/** The suggestions for the draft's characters from `start` to `end`. */
export interface Offer {
  start: number;
  end: number;
  items: Suggestion[];
  active: number;
}

function fileSuggestions(query: string, paths: string[]): Suggestion[] {
  const letters = [...query.replaceAll(" ", "")].map((letter) => `\\u{${letter.codePointAt(0)?.toString(16)}}`);
  const inOrder = new RegExp(`^${letters.map((letter) => `[^${letter}]*${letter}`).join("")}`, "iu");
  const fitting = paths.filter((path) => inOrder.test(path));
  const shortest = fitting.sort((a, b) => a.length - b.length).slice(0, MOST_RANKED);
  const best = query.trim()
    ? fuzzysort.go(query, shortest, { limit: MOST, threshold: 0 }).map(({ target }) => target)
    : shortest.slice(0, MOST);
  return best.map((path) => {
    const slash = path.lastIndexOf("/");
    return {
      kind: "file",
      label: path.slice(slash + 1),
      detail: path.slice(0, Math.max(slash, 0)),
      text: mention(path),
    };
  });
}

interface Needs {
  host: HostSettings;
  session: Session;
}

/** Completes `@file`, `/command` and `/skill` in the message box. */
export class Suggestions {
  readonly offer = signal<Offer | undefined>(undefined);
  readonly #needs: Needs;
  /** The word at the caret. */
  #word: { kind: "@" | "/"; start: number; end: number; query: string } | undefined;
  #paths: string[] = [];
  #skills: Suggestion[] = [];

  constructor(needs: Needs) {
    this.#needs = needs;
  }

  /** Takes the text before the caret. */
  update(before: string): void {
    const file = this.#needs.host.usesFiles.value ? unfinishedMention(before) : undefined;
    const previous = this.#word?.kind;
    const end = before.length;
    if (/^\/[^\s/]*$/.test(before)) this.#word = { kind: "/", start: 0, end, query: before.slice(1) };
    else this.#word = file && file.query.length < 200 ? { kind: "@", end, ...file } : undefined;
    if (this.#word && this.#word.kind !== previous) void this.#load(this.#word.kind);
    this.#suggest();
  }

  close(): void {
    this.#word = undefined;
    this.offer.value = undefined;
  }

  move(by: number): void {
    const offer = this.offer.value;
    if (offer) this.offer.value = { ...offer, active: (offer.active + by + offer.items.length) % offer.items.length };
  }

  async #load(kind: "@" | "/"): Promise<void> {
    try {
      const agent: Agent = await this.#needs.session.agent();
      if (kind === "@") this.#paths = await agent.files.paths();
      else {
        this.#skills = (await usableSkills(agent)).map(({ name, description }) => {
          return { kind: "skill", label: `/${name}`, detail: description, text: `/${name}` };
        });
      }
    } catch {
      // An agent that cannot answer fails the user's next action too, which says why.
    }
    this.#suggest(this.offer.value?.items[this.offer.value.active]?.text);
  }

  #suggest(chosen?: string): void {
    const word = this.#word;
    const items = !word
      ? []
      : word.kind === "@"
        ? fileSuggestions(word.query, this.#paths)
        : this.#commands(word.query);
    const active = Math.max(
      0,
      items.findIndex(({ text }) => text === chosen),
    );
    this.offer.value = word && items.length > 0 ? { start: word.start, end: word.end, items, active } : undefined;
  }

  #commands(query: string): Suggestion[] {
    const commands = slashCommands.map(({ name, meaning }): Suggestion => {
      return { kind: "command", label: `/${name}`, detail: meaning(), text: `/${name}` };
    });
    const place = ({ label }: Suggestion): number =>
      label === `/${query}` ? 0 : label.toLowerCase().indexOf(query.toLowerCase(), 1);
    return [...commands, ...this.#skills]
      .filter((item) => place(item) >= 0)
      .sort((a, b) => place(a) - place(b))
      .slice(0, MOST);
  }
}
