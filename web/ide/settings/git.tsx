import type { JSX } from "preact";
import { t } from "../../ui/i18n/language";
import { useChosen, useDraft } from "./hooks";
import { Field, Form, Page, type Props } from "./parts";

export function GitAuthor({ workspace }: Props): JSX.Element {
  const [{ git = { name: "", email: "" } }, update] = useChosen(workspace);
  const draft = useDraft(workspace, "git", git);
  const author = draft.value;
  const [name, email] = [author.name, author.email].map((text = "") => text.trim()) as [string, string];
  const given = Boolean(name || email);
  return (
    <Page
      about={t(
        "The author of commits in a repository whose own config names none. A page cannot read your global git config.",
      )}
    >
      <Form {...draft} save={() => update(() => ({ git: given ? { name, email } : undefined }))}>
        <Field
          label={t("Name")}
          required={given}
          pattern="[^<>]*"
          value={author.name}
          onText={(name) => draft.set({ ...author, name })}
        />
        <Field
          label={t("Email")}
          required={given}
          pattern="[^<>]*"
          value={author.email}
          onText={(email) => draft.set({ ...author, email })}
        />
      </Form>
    </Page>
  );
}
