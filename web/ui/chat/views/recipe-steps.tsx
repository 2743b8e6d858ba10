import type { JSX } from "preact";
import type { PageStep } from "../../../sdk/types.gen";
import { t } from "../../i18n/language";
import { visible } from "../../i18n/words";
import { Fields } from "../../kit/fields";
import { Fold } from "../../kit/fold";
import { Icon } from "../../kit/icon";
import type { Recipe, Replay } from "../recipes";
import { capitalised, stepInWords } from "./page-steps";

type Step = Recipe["steps"][number];

/** A step in words, with each parameter's name in place of its value. */
function wordsFor({ tool, schema, element, to, fields, args }: Step, parameters: Recipe["parameters"]): string {
  const shown = (value: unknown): string => {
    const text = typeof value === "object" ? JSON.stringify(value) : String(value);
    const parameter = parameters.find((parameter) => parameter.value === text);
    return parameter ? `{${parameter.name}}` : text;
  };
  const given = Object(args);
  const nameOf = (on: Step["element"]): string => (on ? shown(on.name || on.role) : "");
  const said = (action: PageStep["action"], value: string = "", on: Step["element"] = element): string =>
    stepInWords({ action, value, role: on?.role ?? "", name: nameOf(on) });
  const set = (on: Step["element"], value: unknown): string =>
    t("Set “{name}” to {value}", { name: nameOf(on), value: shown(value) });
  if (!schema && tool === "page_fill") {
    return fields?.map((field, at) => set(field, given.fields?.[at]?.value)).join(t(", ")) ?? set(element, given.value);
  }
  if (!schema && tool === "page_click") {
    const click = given.button === "right" ? "right-click" : given.count === 2 ? "double-click" : "click";
    return capitalised(given.text ? said("select", shown(given.text)) : said(click));
  }
  if (!schema && tool === "page_press") return capitalised(said("press", given.key));
  if (!schema && tool === "page_hover") return capitalised(said("hover"));
  if (!schema && tool === "page_scroll") return capitalised(said("scroll", given.to));
  if (!schema && tool === "page_drag") {
    return capitalised(to ? said("drag") + t(", ") + said("drop", "", to) : said("drag", given.to));
  }
  if (!schema && tool === "page_read") return t("Read the page");
  if (!schema && tool === "tab_open") return t("Open {address}", { address: shown(given.url) });
  if (!schema && tool === "tab_close") return t("Close the tab");
  const members = Object.entries(given).map(([key, value]) => `${key}: ${shown(value)}`);
  return `${tool}(${members.join(", ")})`;
}

function Mark({ at, replay }: { at: number; replay?: Replay }): JSX.Element {
  if (!replay || at >= replay.results.length) return <span class="recipe-mark muted">{at + 1}</span>;
  const result = replay.results[at];
  const label = result ? (result.ok ? t("Done") : t("Stopped")) : t("Working…");
  return (
    <span class="recipe-mark" role="img" aria-label={label}>
      <Icon name={result ? (result.ok ? "check" : "alert") : "spinner"} />
    </span>
  );
}

export function RecipeSteps(props: Pick<Recipe, "steps" | "parameters"> & { replay?: Replay }): JSX.Element {
  const { steps, parameters, replay } = props;
  return (
    <ol class="recipe-steps" aria-label={t("Steps")}>
      {steps.map((step, at) => {
        const words = visible(wordsFor(step, parameters).slice(0, 300));
        const result = replay?.results[at];
        return (
          <li key={at}>
            <Mark at={at} replay={replay} />
            {result?.ok ? (
              <Fold class="recipe-result" summary={words}>
                <Fields value={result.data} label={t("Result")} />
              </Fold>
            ) : (
              <span>{words}</span>
            )}
          </li>
        );
      })}
    </ol>
  );
}
