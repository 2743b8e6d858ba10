import { type Language, language, languageOf } from "../../ui/i18n/language";
import type { Cell } from "../../ui/kit/cell";
import { remembered } from "./remembered";

export type Theme = "system" | "light" | "dark";

/** A pane beside the main one. */
export interface Flank {
  open: Cell<boolean>;
  /** In pixels. */
  width: Cell<number>;
}

/** How the window looks, in every workspace and on later visits. */
export class Look {
  readonly theme: Cell<Theme> = remembered<Theme>("theme", "system");
  /** The browser's, until the user chooses. */
  readonly language: Cell<Language> = remembered("language", languageOf(navigator.language));
  readonly side: Flank = { open: remembered("side-open", true), width: remembered("side-width", 260) };
  readonly chat: Flank = { open: remembered("chat-open", true), width: remembered("chat-width", 400) };

  constructor() {
    const apply = (): void => {
      language.value = languageOf(this.language.value);
      document.documentElement.lang = language.value;
      document.documentElement.dataset.theme = this.theme.value;
    };
    apply();
    this.theme.subscribe(apply);
    this.language.subscribe(apply);
  }
}
