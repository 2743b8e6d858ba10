import type { JSX } from "preact";
import { t } from "../../ui/i18n/language";
import { useChosen, useDraft } from "./hooks";
import { Field, Form, Page, type Props } from "./parts";

export function Limits({ workspace }: Props): JSX.Element {
  const [{ limits = {} }, update] = useChosen(workspace);
  const texts = Object.fromEntries(Object.entries(limits).map(([name, limit]) => [name, String(limit)]));
  const draft = useDraft(workspace, "limits", texts);
  const save = (): Promise<void> => {
    const given = Object.entries(draft.value).filter(([, text]) => text);
    return update(() => ({ limits: Object.fromEntries(given.map(([name, text]) => [name, Number(text)])) }));
  };
  const field = (name: string, label: string, placeholder: string, about: string): JSX.Element => (
    <Field
      type="number"
      min={name === "cost" ? 0.01 : 1}
      step={name === "cost" ? "any" : 1}
      label={label}
      about={about}
      placeholder={placeholder}
      value={draft.value[name] ?? ""}
      onText={(text) => draft.set({ ...draft.value, [name]: text })}
    />
  );
  return (
    <Page about={t("A run stops when it reaches a limit, and you can let it go on.")}>
      <Form {...draft} save={save}>
        {field("turns", t("Turns"), "500", t("The model's replies in one run."))}
        {field("tokens", t("Tokens"), t("No limit"), t("Input and output, over all of a run's requests."))}
        {field("cost", t("Cost, in dollars"), t("No limit"), t("Counts only if the model has prices, under Models."))}
        {field("subagents", t("Sub-agents at once"), t("Default"), t("The rest wait their turn."))}
      </Form>
    </Page>
  );
}
