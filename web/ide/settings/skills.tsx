import type { JSX } from "preact";
import { t } from "../../ui/i18n/language";
import { visible } from "../../ui/i18n/words";
import { confirm } from "../shell/confirm";
import { useDraft, useRead } from "./hooks";
import { mayReplace } from "./instructions";
import { Add, Field, Form, Page, type Props, Remove, Row, Rows } from "./parts";

/** A skill in the form. A new one has no `base`, and its text is the body alone. */
interface Typed {
  name: string;
  description?: string;
  text: string;
  base?: string;
}

/** The folder of a skill that is kept in the browser. */
function ownName(path: string): string | undefined {
  return /^agent:\/\/skills\/([^/]+)\//.exec(path)?.[1];
}

export function Skills({ workspace }: Props): JSX.Element {
  const { ide } = workspace;
  const [skills, again] = useRead(workspace, (agent) => agent.skills());
  const draft = useDraft<Typed | undefined>(workspace, `skill ${workspace.key}`, undefined);
  const typed = draft.value;
  const textOf = async (name: string): Promise<string> =>
    (await workspace.agent()).ownSkills.get(name).catch((error: { code?: string }) => {
      if (error.code === "not_found") return "";
      throw error;
    });
  const open = (name: string): Promise<void> =>
    ide.jobs.run(t("Loading…"), t("The skill could not be read"), async () => {
      const text = await textOf(name);
      draft.set({ name, text, base: text });
    });
  const save = async ({ name, description = "", text, base }: Typed): Promise<boolean> => {
    const create = base === undefined;
    if (!create && !(await mayReplace(workspace, base, await textOf(name)))) return false;
    const head = create ? `---\nname: ${name}\ndescription: ${JSON.stringify(description.trim())}\n---\n` : "";
    await (await workspace.agent()).ownSkills.set(name, head + text, { create });
    again();
    return true;
  };
  const remove = async (name: string): Promise<void> => {
    const message = t("The skill and every file in its folder are deleted. This cannot be undone.");
    if (!(await confirm(ide, t("Delete {name}?", { name }), message, t("Delete")))) return;
    await ide.jobs.run(t("Deleting…"), t("Nothing was deleted"), async () =>
      (await workspace.agent()).ownSkills.delete(name),
    );
    again();
  };
  if (typed) {
    const edit = (change: Partial<Typed>): void => draft.set({ ...typed, ...change });
    return (
      <Page about={t("The agent sees each skill's name and description, and loads the rest when it fits the task.")}>
        <Form {...draft} closes save={() => save(typed)}>
          {typed.base === undefined && (
            <>
              <Field
                label={t("Name")}
                required
                maxLength={64}
                pattern="[\p{Ll}\p{Lo}\p{Nd}]+(-[\p{Ll}\p{Lo}\p{Nd}]+)*"
                about={t("Lowercase letters, digits and hyphens, as in release-notes.")}
                value={typed.name}
                onText={(name) => edit({ name })}
              />
              <Field
                label={t("Description")}
                required
                maxLength={1024}
                about={t("What it does, and when to use it.")}
                value={typed.description ?? ""}
                onText={(description) => edit({ description })}
              />
            </>
          )}
          <label>
            {typed.base === undefined ? t("Instructions") : `agent://skills/${typed.name}/SKILL.md`}
            <textarea class="field" value={typed.text} onInput={(event) => edit({ text: event.currentTarget.value })} />
          </label>
        </Form>
      </Page>
    );
  }
  return (
    <Page
      about={t(
        "Skills that you make here stay in this browser, for this workspace. Those in .agents/skills and .claude/skills are edited as files.",
      )}
    >
      <Rows label={t("Skills")} empty={skills && t("No skills yet.")}>
        {skills?.map(({ name, description, path, problem }) => {
          const own = ownName(path);
          return (
            <Row key={path} name={name} about={description} problems={problem ? [problem] : []}>
              {own ? (
                <>
                  <button type="button" class="button" onClick={() => open(own)}>
                    {t("Edit")}
                  </button>
                  <Remove label={t("Delete {name}", { name })} onClick={() => remove(own)} />
                </>
              ) : (
                <code class="clipped muted">{visible(path)}</code>
              )}
            </Row>
          );
        })}
      </Rows>
      <Add label={t("New skill")} onClick={() => draft.set({ name: "", text: "" })} />
    </Page>
  );
}
