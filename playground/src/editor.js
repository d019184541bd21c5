// The editor of the rules, with a fault marked in its place.

import { defaultKeymap, history, historyKeymap } from "@codemirror/commands";
import { bracketMatching } from "@codemirror/language";
import { setDiagnostics } from "@codemirror/lint";
import { Transaction } from "@codemirror/state";
import { EditorView, keymap, lineNumbers } from "@codemirror/view";
import { byId, make, prose } from "../../crates/views/page/dom.js";
import { language } from "./language.js";

export class Editor {
  #fault = byId("fault", HTMLElement);

  /**
   * @param {(rules: string) => void} edited
   * @param {() => void} prove
   */
  constructor(edited, prove) {
    const run = () => {
      prove();
      return true;
    };
    const listener = EditorView.updateListener.of(({ docChanged, transactions, state }) => {
      if (docChanged && !transactions.some((own) => own.annotation(Transaction.remote))) edited(state.doc.toString());
    });
    // Tab is left to the browser, so that the keyboard can leave the editor.
    const keys = keymap.of([{ key: "Mod-Enter", run }, ...defaultKeymap, ...historyKeymap]);
    const label = EditorView.contentAttributes.of({ "aria-label": "The rules", "aria-describedby": "fault" });
    const extensions = [
      language,
      lineNumbers(),
      history(),
      bracketMatching(),
      EditorView.lineWrapping,
      keys,
      label,
      listener,
    ];
    this.view = new EditorView({ parent: byId("editor", HTMLElement), extensions });
  }

  /** @param {string} rules They replace the text, which an undo brings back. */
  show(rules) {
    const { doc } = this.view.state;
    if (doc.toString() === rules) return;
    const annotations = [Transaction.remote.of(true), Transaction.addToHistory.of(doc.length > 0)];
    this.view.dispatch({ changes: { from: 0, to: doc.length, insert: rules }, annotations });
  }

  /**
   * @param {string} message Empty if there is no fault.
   * @param {[number, number] | null} span
   */
  mark(message, span = null) {
    const { state } = this.view;
    const [from, to] = (span ?? [0, 0]).map((end) => Math.min(end, state.doc.length));
    this.view.dispatch(setDiagnostics(state, span ? [{ from, to, severity: "error", message }] : []));
    const line = state.doc.lineAt(from);
    const place = span ? `Line ${line.number}, column ${from - line.from + 1}: ` : "";
    this.#fault.replaceChildren(make("span", { className: "refusal" }, place, ...prose(message)));
  }
}
