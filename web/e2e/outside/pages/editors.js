// Three editors with no names. Each one's state is read from its own model, never from the DOM.

import { registerRichText } from "@lexical/rich-text";
import { Editor } from "@tiptap/core";
import StarterKit from "@tiptap/starter-kit";
import { $createParagraphNode, $createTextNode, $getRoot, createEditor, FORMAT_TEXT_COMMAND } from "lexical";
import Quill from "quill";
import "quill/dist/quill.snow.css";
import { keep, root } from "./state.js";

root.style.width = "640px";
root.innerHTML = `
  <h2>Lexical</h2><button id="lexical-bold">Bold in Lexical</button><div id="lexical" contenteditable="true" role="textbox"></div>
  <h2>Tiptap</h2><button id="tiptap-bold">Bold in Tiptap</button><div id="tiptap"></div>
  <h2>Quill</h2><div id="quill"><p>Quill draft</p></div>`;
const byId = (id) => document.getElementById(id);

const lexical = createEditor({ onError: reportError });
lexical.setRootElement(byId("lexical"));
registerRichText(lexical);
lexical.registerUpdateListener(({ editorState }) =>
  editorState.read(() => {
    const text = (node) => node.getTextContent();
    keep("lexical")($getRoot().getChildren().map(text));
    keep("lexicalBold")(
      $getRoot()
        .getAllTextNodes()
        .filter((node) => node.hasFormat("bold"))
        .map(text),
    );
  }),
);
lexical.update(() => $getRoot().append($createParagraphNode().append($createTextNode("Lexical draft"))));
byId("lexical-bold").onclick = () => lexical.dispatchCommand(FORMAT_TEXT_COMMAND, "bold");

const tiptap = new Editor({
  element: byId("tiptap"),
  extensions: [StarterKit],
  content: "<p>Tiptap draft</p>",
  onUpdate({ editor }) {
    const blocks = editor.state.doc.children;
    keep("tiptap")(blocks.map((block) => block.textContent));
    keep("tiptapBold")(
      blocks
        .flatMap((block) => block.children)
        .filter(({ marks }) => marks.some(({ type }) => type.name === "bold"))
        .map(({ text }) => text),
    );
  },
});
byId("tiptap-bold").onclick = () => tiptap.chain().focus().toggleBold().run();

const quill = new Quill(byId("quill"), { theme: "snow", modules: { toolbar: ["bold", "italic"] } });
quill.on("text-change", () => {
  keep("quill")(quill.getText().slice(0, -1).split("\n"));
  keep("quillBold")(
    quill
      .getContents()
      .filter((part) => part.attributes?.bold)
      .map((part) => part.insert),
  );
});
