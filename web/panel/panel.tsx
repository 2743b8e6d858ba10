import { render } from "preact";
import type { Panel } from "../sdk/element";
import type { Host } from "./state/options";
import { problemFrom } from "./state/problem";
import type { Create } from "./state/session";
import { Store } from "./state/store";
import { styles } from "./styles";
import { App } from "./views/app";
import { Frame } from "./views/floating";

/** Draws the panel in the element's shadow root. The runtime starts when it is first needed. */
export function mount(element: Host, tabkeel: { create: Create }): Panel {
  const root = element.shadowRoot ?? element.attachShadow({ mode: "open" });
  const sheet = new CSSStyleSheet();
  sheet.replaceSync(styles);
  root.adoptedStyleSheets = [sheet];
  // A container of its own lets a closing panel and its successor share the root.
  const container = document.createElement("div");
  container.className = "container";
  root.replaceChildren(container);

  const store = new Store(element, (options) => tabkeel.create(options));
  render(
    <Frame store={store}>
      <App store={store} />
    </Frame>,
    container,
  );

  let configured: Promise<void> = Promise.resolve();
  return {
    async agent() {
      await configured;
      return store.session.agent().catch((error: unknown) => {
        store.problem.value = problemFrom("The agent could not start", error);
        throw error;
      });
    },
    attributeChanged() {
      // Waiting applies attributes that are set together as one change.
      configured = configured.then(() => store.reconfigure());
    },
    close() {
      render(null, container);
      container.remove();
      return store.close();
    },
  };
}
