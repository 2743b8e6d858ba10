import { language, languageOf, teach } from "../../ui/i18n/language";
import { extensionPhrases } from "../phrases";
import { runTasks } from "../tasks/runner";
import { remote } from "../worker-calls";
import { accept } from "./bridge";
import { offer } from "./offer";
import type { Signs } from "./signs";

teach(...extensionPhrases);
language.value = languageOf(navigator.language);

accept(offer);
// The badge may still count what waited in a document that died.
void remote<Signs>("signs").badge(0, false);
runTasks();
