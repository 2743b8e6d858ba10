// Native dialogs during an action. A question is the user's to answer, and never the agent's.
import { tell, type View } from "./news";
import { standIn } from "./stand-in";

export function reportDialogs(view: View, ended: AbortSignal): void {
  for (const [dialog, declined] of Object.entries({ alert: undefined, confirm: false, prompt: null })) {
    standIn(view, dialog, ended, (show, [text = ""]) => {
      // An alert asks nothing. Nobody would see a question in a background tab, and a sandbox such as the preview shows none.
      const shown = dialog !== "alert" && !document.hidden && origin !== "null";
      const answer = (shown ? show() : declined) as string | boolean | null | undefined;
      tell({ kind: "dialog", dialog, text: String(text), shown, answer: answer ?? null });
      return answer;
    });
  }
}
