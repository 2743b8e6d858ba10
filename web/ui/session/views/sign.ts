import { useLayoutEffect, useState } from "preact/hooks";
import { t } from "../../i18n/language";
import type { IconName } from "../../kit/icon";
import type { Parts } from "../../store";

export type Sign = "asking" | "working" | "failed" | "finished" | "idle";

export const SIGNS: Record<Sign, { icon: IconName; text(): string }> = {
  asking: { icon: "shield", text: () => t("Needs your answer") },
  working: { icon: "spinner", text: () => t("Working") },
  failed: { icon: "alert", text: () => t("Needs a look") },
  finished: { icon: "check", text: () => t("Finished") },
  idle: { icon: "keel", text: () => "" },
};

/** What the user would see if the panel were open. How a run ended is no news once it is `watched`. */
export function useSign(
  {
    problems,
    approvals,
    questions,
    conversations,
    transcript,
  }: Parts<"problems" | "approvals" | "questions" | "conversations" | "transcript">,
  watched = false,
): Sign {
  const asked = approvals.waiting.value.length + questions.waiting.value.length;
  const working = conversations.working;
  const problem = problems.current.value;
  const last = transcript.entries.value.at(-1)?.value;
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
