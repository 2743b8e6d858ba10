// What the agents are doing, for the side panels, the badge and the notifications.

import { type Signal, signal } from "@preact/signals";
import type { AgentEvent } from "../../sdk/agent";
import { t } from "../../ui/i18n/language";
import { remote } from "../worker-calls";
import type { Signs } from "./signs";

export interface Place {
  workspace: FileSystemDirectoryHandle | string;
  conversation: string;
}

interface Doing {
  /** "ended" lasts until a panel shows the conversation. */
  state: "working" | "waiting" | "ended";
  /** Whether a panel shows it. */
  shown: boolean;
  title: string;
  end?: AgentEvent<"agent_end">;
}

export type Activity = Place & Doing;

export const activity: Signal<Activity[]> = signal([]);

const signs: Signs = remote<Signs>("signs");

export function activityOf(conversation: string | undefined): Activity | undefined {
  return activity.value.find((other) => other.conversation === conversation);
}

/** Why the user should look, if they should. */
function news(doing: Doing | undefined): string {
  if (!doing || doing.shown || doing.state === "working") return "";
  if (doing.state === "waiting") return t("The agent waits for your answer");
  return doing.end?.stop === "done" ? t("The agent has finished") : t("The agent stopped before it was done");
}

export function report(place: Place, doing: Doing | undefined): void {
  const before = activityOf(place.conversation);
  const others = activity.value.filter((other) => other !== before);
  activity.value = doing ? [...others, { ...place, ...doing }] : others;
  if (news(doing) === news(before)) return;
  const unseen = activity.value.filter(news);
  const waiting = unseen.some(({ state }) => state === "waiting");
  void signs.badge(unseen.length, waiting);
  void signs.notify(place.conversation, news(doing), doing?.title ?? "");
}
