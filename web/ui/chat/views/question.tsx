import type { JSX } from "preact";
import { useState } from "preact/hooks";
import { t } from "../../i18n/language";
import { visible } from "../../i18n/words";
import { Icon } from "../../kit/icon";
import { trusted } from "../../kit/trusted";
import type { Parts } from "../../store";
import type { OpenQuestion } from "../questions";

function Card({ asked: { question, options = [], origin, answer } }: { asked: OpenQuestion }): JSX.Element {
  const [text, setText] = useState("");
  return (
    <section class="approval asking" aria-label={t("Question")}>
      <div class="approval-title">
        <Icon name="question" />
        <strong>{origin ? t("A server asks") : t("The agent asks")}</strong>
      </div>
      <p class="question-text">{visible(question)}</p>
      {options.map((option, index) => (
        <button key={index} type="button" class="button option" onClick={trusted(() => answer(option))}>
          {visible(option)}
        </button>
      ))}
      {/* Enter in the field clicks the button, so a script's submit answers nothing. */}
      <form class="listing-tools" onSubmit={(event) => event.preventDefault()}>
        <input
          class="field"
          aria-label={t("Your answer")}
          placeholder={options.length > 0 ? t("Or in your own words…") : t("Your answer…")}
          value={text}
          onInput={(event) => setText(event.currentTarget.value)}
        />
        <button
          type="submit"
          class="button primary"
          disabled={!text.trim()}
          onClick={trusted(() => answer(text.trim()))}
        >
          {t("Answer")}
        </button>
      </form>
    </section>
  );
}

/** The oldest question of ask_user. Like an approval, it takes no focus. */
export function Question({ questions }: Parts<"questions">): JSX.Element {
  const [asked] = questions.waiting.value;
  return <div aria-live="assertive">{asked && <Card key={asked.id} asked={asked} />}</div>;
}
