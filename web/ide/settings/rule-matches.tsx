// What a rule in the form matches, as the runtime reads it.
import type { JSX } from "preact";
import { useEffect, useState } from "preact/hooks";
import type { Agent } from "../../sdk/agent";
import { t } from "../../ui/i18n/language";
import { visible } from "../../ui/i18n/words";
import type { Workspace } from "../workspace";

export type Rule = Parameters<Agent["policy"]["explain"]>[0][number];
export type RuleMatches = Awaited<ReturnType<Agent["policy"]["explain"]>>[number];

const TYPING_PAUSE_MS = 250;

/** The last answer stays while the user types, so that the form does not jump. */
export function useMatches(workspace: Workspace, rules: Rule[]): RuleMatches[] | undefined {
  const agent = workspace.store.session.current.value;
  const written = JSON.stringify(rules);
  const [answer, setAnswer] = useState<RuleMatches[]>();
  useEffect(() => {
    let live = true;
    // An agent that is being replaced fails, and the next is asked.
    const ask = (): unknown =>
      agent?.policy.explain(rules).then(
        (matches) => live && setAnswer(matches),
        () => undefined,
      );
    const timer = setTimeout(ask, TYPING_PAUSE_MS);
    return () => {
      live = false;
      clearTimeout(timer);
    };
  }, [agent, written]);
  return answer?.length === rules.length ? answer : undefined;
}

/** Why the rule cannot be saved. The IDE uses no page's tools, so it knows every name but those of a server that is down. */
export function problemOf({ origin }: Rule, { problem, tools }: RuleMatches): string | undefined {
  const noTool = t(
    "No tool has that name. Choose one from Tools, or give the origin of a server that is not connected now.",
  );
  if (tools?.length === 0 && !origin && problem?.mistake !== "regexp") return noTool;
  if (!problem) return undefined;
  return {
    invalid: t("The path is not a valid glob, or a field cannot be read."),
    blank: t("A field holds no name. Give one, or leave it empty."),
    negation: t("A path cannot leave files out with !. Name the files that the rule is for."),
    regexp: t("That reads like a regular expression. Use names, with * for any text."),
    absolute: t("Give the path from the top of the workspace, such as src/**."),
    no_origin: t("An origin has no path. Write it like https://example.com."),
    no_files: t("That tool or origin touches no files, so the rule cannot have a path."),
    misspelt: noTool,
    other_effect: t("That tool never has this effect. Set the effect to Any."),
  }[problem.mistake];
}

function listed(names: string[] = []): string {
  return visible(names.join(", "));
}

function filesOf({ paths, files, examples }: RuleMatches): string {
  if (!examples) return t("No file matches {paths} now.", { paths: listed(paths) });
  const names = listed(examples);
  return files > examples.length
    ? t("Files now: {n}, such as {names}", { n: files, names })
    : t("Files now: {names}", { names });
}

export function Matches({ rule, matches }: { rule: Rule; matches: RuleMatches }): JSX.Element {
  const { tools, paths, origins, opens } = matches;
  const problem = problemOf(rule, matches);
  const lines = [
    tools && (tools.length ? t("Tools: {names}", { names: listed(tools) }) : t("No tool of that name is here now.")),
    paths && filesOf(matches),
    origins && t("Origins: {names}", { names: listed(origins) }),
  ];
  return (
    <div class="small ide-setting-matches" aria-live="polite">
      {problem ? (
        <p class="ide-setting-problem">{problem}</p>
      ) : (
        lines.map(
          (line) =>
            line && (
              <p key={line} class="muted">
                {line}
              </p>
            ),
        )
      )}
      {opens && <p class="ide-setting-warning">{t("It opens protected files: {names}", { names: listed(opens) })}</p>}
    </div>
  );
}
