// Colours for the rule language. They are only a help to the eye: the engine alone says what the rules mean.

import { HighlightStyle, StreamLanguage, syntaxHighlighting } from "@codemirror/language";
import { tags } from "@lezer/highlight";

const STATEMENT = /^(game|param|def|position|start|players|play|win|lose|draw|end|move|claim)\b/;
const WORD = /^(forall|exists|if|then|else|iff|implies|or|and|not|in|xor|mod|for|where|with|symmetric|misere|loopy)$/;

const rules = StreamLanguage.define({
  token(stream) {
    if (stream.sol() && stream.match(STATEMENT)) return "definitionKeyword";
    if (stream.match(/^#.*/)) return "comment";
    if (stream.match(/^\d+/)) return "number";
    if (stream.match(/^[\p{L}_][\p{L}\d_]*/u)) return WORD.test(stream.current()) ? "keyword" : null;
    stream.next();
    return null;
  },
  languageData: { commentTokens: { line: "#" } },
});

const colours = HighlightStyle.define([
  { tag: tags.definitionKeyword, color: "#1f629f", fontWeight: "bold" },
  { tag: tags.keyword, color: "#7a3e9d" },
  { tag: tags.number, color: "#00694d" },
  { tag: tags.comment, color: "#5b636d", fontStyle: "italic" },
]);

export const language = [rules, syntaxHighlighting(colours)];
