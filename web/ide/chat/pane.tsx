import { App } from "../../panel/views/app";
import type { Pane } from "../shell/view";

export const ChatPane: Pane = ({ workspace }) => <App store={workspace.store} />;
