// The happy-dom that is shipped, as dom-happy-dom.js.
export { GlobalWindow, Window } from "happy-dom";
