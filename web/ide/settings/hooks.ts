import { useEffect, useReducer, useState } from "preact/hooks";
import type { Agent } from "../../sdk/agent";
import { t } from "../../ui/i18n/language";
import { problemFrom } from "../../ui/kit/problem";
import type { Workspace } from "../workspace";
import type { Chosen } from "./stored";

export interface Draft<T> {
  value: T;
  changed: boolean;
  set(value: T): void;
  discard(): void;
}

/** A form's value: what was typed, or else `saved`. */
export function useDraft<T>(workspace: Workspace, form: string, saved: T): Draft<T> {
  const { drafts } = workspace.ide.settings;
  const [, redraw] = useReducer<number, void>((count) => count + 1, 0);
  const value = drafts.has(form) ? (drafts.get(form) as T) : saved;
  return {
    value,
    changed: JSON.stringify(value) !== JSON.stringify(saved),
    set(next) {
      drafts.set(form, next);
      redraw();
    },
    discard() {
      drafts.delete(form);
      redraw();
    },
  };
}

/** What `read` gives. It is read again for a new agent, after a run, when the tools change, and on request. */
export function useRead<T>(workspace: Workspace, read: (agent: Agent) => Promise<T>): [T | undefined, () => void] {
  const agent = workspace.store.session.current.value;
  const [value, setValue] = useState<T>();
  const [round, again] = useReducer<number, void>((count) => count + 1, 0);
  useEffect(() => {
    if (!agent) return undefined;
    let live = true;
    read(agent).then(
      (result) => live && setValue(result),
      (error: unknown) => {
        if (!live || agent !== workspace.store.session.current.value) return;
        workspace.ide.jobs.problem.value = problemFrom(t("This page could not be loaded"), error);
      },
    );
    const offs = [agent.on("tools", () => again()), agent.on("agent_end", () => again())];
    return () => {
      live = false;
      for (const off of offs) off();
    };
  }, [agent, round]);
  return [value, () => again()];
}

export function useChosen(workspace: Workspace): [Chosen, (change: (now: Chosen) => Chosen) => Promise<void>] {
  const { settings } = workspace.ide;
  return [settings.chosen.value, async (change) => settings.update(await workspace.agent(), change)];
}
