import type { JSX } from "preact";
import { t } from "../../ui/i18n/language";
import { failure } from "../../ui/kit/problem";
import { useChosen, useDraft } from "./hooks";
import { Add, Field, Form, Page, type Props, Remove, Row, Rows } from "./parts";
import { Matches, problemOf, type Rule, type RuleMatches, useMatches } from "./rule-matches";

/** A field that is left blank matches anything, which the runtime wants said by leaving it out. */
function filled(rule: Rule): Rule {
  const fields = Object.entries(rule).map(([name, text]) => [name, text.trim()]);
  return Object.fromEntries(fields.filter(([, text]) => text));
}

interface RuleProps {
  rule: Rule;
  number: number;
  matches: RuleMatches | undefined;
  edit(change: Partial<Rule>): void;
  remove(): void;
}

function RuleFields({ rule, number, matches, edit, remove }: RuleProps): JSX.Element {
  const choice = (name: "action" | "effect", label: string, options: Record<string, string>): JSX.Element => (
    <label>
      {label}
      <select class="field" value={rule[name] ?? ""} onInput={(event) => edit({ [name]: event.currentTarget.value })}>
        {Object.entries(options).map(([value, text]) => (
          <option key={value} value={value}>
            {text}
          </option>
        ))}
      </select>
    </label>
  );
  const text = (name: "tool" | "path" | "origin", label: string): JSX.Element => (
    <Field label={label} value={rule[name] ?? ""} placeholder={t("Any")} onText={(value) => edit({ [name]: value })} />
  );
  const { action: _, ...fields } = filled(rule);
  return (
    <fieldset class="ide-setting-card">
      <legend>{t("Rule {number}", { number })}</legend>
      <div class="ide-setting-rule">
        {choice("action", t("Action"), { allow: t("Allow"), ask: t("Ask"), deny: t("Deny") })}
        {choice("effect", t("Effect"), { "": t("Any"), read: "read", write: "write", net: "net", act: "act" })}
        {text("tool", t("Tool"))}
        {text("path", t("Path"))}
        {text("origin", t("Origin"))}
      </div>
      <Remove label={t("Remove rule {number}", { number })} onClick={remove} />
      {Object.keys(fields).length === 0 && (
        <p class="small ide-setting-warning">{t("This rule applies to every call.")}</p>
      )}
      {matches && <Matches rule={filled(rule)} matches={matches} />}
    </fieldset>
  );
}

export function Policy({ workspace }: Props): JSX.Element {
  const [{ policy = [] }, update] = useChosen(workspace);
  const draft = useDraft(workspace, "policy", policy);
  const rules = draft.value;
  const matches = useMatches(workspace, rules.map(filled));
  const save = async (): Promise<void> => {
    const next = rules.map(filled);
    const explained = await (await workspace.agent()).policy.explain(next);
    for (const [at, rule] of next.entries()) {
      const problem = explained[at] && problemOf(rule, explained[at]);
      if (problem) throw failure(`${t("Rule {number}", { number: at + 1 })}: ${problem}`, "");
    }
    await update(() => ({ policy: next }));
  };
  return (
    <Page
      about={t(
        "A rule applies to the calls that match all of its fields. Deny beats ask, and ask beats allow, in any order. Use * in a tool or an origin, and a glob such as src/** in a path. Separate several with commas.",
      )}
    >
      <Form
        {...draft}
        save={save}
        extra={<Add label={t("Add rule")} onClick={() => draft.set([...rules, { action: "ask" }])} />}
      >
        {rules.length === 0 && <p class="ide-setting-none">{t("No rules. The defaults below hold.")}</p>}
        {rules.map((rule, at) => (
          <RuleFields
            key={at}
            rule={rule}
            number={at + 1}
            matches={matches?.[at]}
            edit={(change) => draft.set(rules.with(at, { ...rule, ...change }))}
            remove={() => draft.set(rules.toSpliced(at, 1))}
          />
        ))}
      </Form>
      <h3>{t("Where no rule applies")}</h3>
      <Rows label={t("Where no rule applies")}>
        <Row name="read" about={t("Changes nothing of yours.")}>
          <span class="tag">{t("Allowed")}</span>
        </Row>
        <Row name="write" about={t("Stages a change for your review. Never in Plan mode.")}>
          <span class="tag">{t("Allowed")}</span>
        </Row>
        <Row name="net" about={t("Sends a request over the network.")}>
          <span class="tag">{t("Asks once per origin")}</span>
        </Row>
        <Row name="act" about={t("Does what review cannot take back. Never in Plan mode.")}>
          <span class="tag">{t("Asks")}</span>
        </Row>
        <Row
          name={t("Sending your data")}
          about={t("A request to a site or a server, once the conversation has read your files or another site.")}
        >
          <span class="tag">{t("Asks")}</span>
        </Row>
        <Row
          name={t("Protected files")}
          about={t(
            "Known by name: .env, private keys, .ssh, .npmrc, .git and the like. Only a rule that names one opens it.",
          )}
        >
          <span class="tag danger">{t("Denied")}</span>
        </Row>
      </Rows>
    </Page>
  );
}
