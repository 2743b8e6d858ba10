import type { JSX } from "preact";
import { useEffect, useState } from "preact/hooks";
import { t } from "../../ui/i18n/language";
import type { Parts } from "../../ui/store";
import { originOf } from "../browser/sites";
import { onPairingChange, pair, pairedOrigins, unpair } from "./origins";

/** The origins that may fetch through the extension, and the only place where one is added. */
export function PairedPages({ problems }: Parts<"problems">): JSX.Element {
  const [origins, setOrigins] = useState<string[]>([]);
  const [typed, setTyped] = useState("");
  useEffect(() => {
    const read = (): void => void pairedOrigins().then(setOrigins);
    read();
    return onPairingChange(read);
  }, []);
  const submit = async (event: Event): Promise<void> => {
    event.preventDefault();
    if (await problems.attempt(t("The page was not paired"), () => pair(typed))) setTyped("");
  };
  return (
    <section>
      <h2>{t("Paired pages")}</h2>
      <ul class="grants" aria-label={t("Paired pages")}>
        {origins.map((origin) => (
          <li key={origin}>
            <div>
              <code>{origin}</code>
            </div>
            <button
              type="button"
              class="button"
              aria-label={t("Unpair {origin}", { origin })}
              onClick={({ detail }) =>
                detail <= 1 && problems.attempt(t("The page is still paired"), () => unpair(origin))
              }
            >
              {t("Unpair")}
            </button>
          </li>
        ))}
      </ul>
      <form class="form" onSubmit={submit}>
        <label for="pairing-origin">{t("The IDE's origin")}</label>
        <div class="form-row">
          <input
            type="text"
            required
            spellcheck={false}
            placeholder="http://localhost:8080"
            id="pairing-origin"
            aria-describedby="pairing-about"
            value={typed}
            onInput={({ currentTarget }) => setTyped(currentTarget.value)}
          />
          <button type="submit" class="button">
            {t("Pair")}
          </button>
        </div>
        <p id="pairing-about">
          {t(
            "Pair Tabkeel's IDE to let it fetch and search through the extension. Every page of {origin} can then read all your granted sites, with your logins, without asking.",
            { origin: originOf(typed) ?? t("that origin") },
          )}
        </p>
      </form>
    </section>
  );
}
