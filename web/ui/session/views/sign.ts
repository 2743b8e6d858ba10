import { useLayoutEffect, useState } from "preact/hooks";
import { t } from "../../i18n/language";
import type { IconName } from "../../kit/icon";
import type { Store } from "../store";

export type Sign = "asking" | "working" | "failed" | "finished" | "idle";

export const SIGNS: Record<Sign, { icon: IconName; text(): string }> = {
  asking: { icon: "shield", text: () => t("Needs your answer") },
  working: { icon: "spinner", text: () => t("Working") },
  failed: { icon: "alert", text: () => t("Needs a look") },
  finished: { icon: "check", text: () => t("Finished") },
  idle: { icon: "keel", text: () => "" },
};

/** What the user would see if the panel were open. How a run ended is no news once it is `watched`. */
export function useSign(store: Store, watched = false): Sign {
  const asked = store.approvals.waiting.value.length + store.questions.waiting.value.length;
  const working = store.chat.running.value || store.progress.busy();
  const problem = store.problem.value;
  const last = store.transcript.entries.value.at(-1)?.value;
  const [worked, setWorked] = useState(false);
  useLayoutEffect(() => {
    if (working || watched) setWorked(working);
  }, [working, watched]);
  if (asked > 0) return "asking";
  if (working) return "working";
  if (watched) return "idle";
  if (problem || (worked && last?.kind === "problem")) return "failed";
  return worked ? "finished" : "idle";
}
