// A game as the fragment of an address, which a browser sends to nobody: `#rules=TEXT&misere=1`.

/** @import { Setup } from "./protocol.js" */

/** @type {Setup} */
export const BLANK = { name: "game", rules: "", set: [], misere: false, all: [], given: "", grundy: false };

/** @param {Setup} setup */
export function toFragment({ name, rules, set, misere, all, given, grundy }) {
  const options = [
    ["name", name === BLANK.name ? "" : name],
    ...set.map((own) => ["set", own.join("=")]),
    ["misere", misere ? "1" : ""],
    ["all", all.join(",")],
    ["given", given],
    ["grundy", grundy ? "1" : ""],
  ];
  const fields = [["rules", rules], ...options.filter(([, value]) => value)];
  // Mail and Markdown end a link at a bracket or a final stop.
  const encode = (/** @type {string} */ text) =>
    encodeURIComponent(text.replace(/\p{Surrogate}/gu, "\ufffd")).replace(
      /[()*!']|\.$/g,
      (own) => `%${own.charCodeAt(0).toString(16)}`,
    );
  return `#${fields.map(([key, value]) => `${key}=${encode(value)}`).join("&")}`;
}

/**
 * @param {string} fragment
 * @returns {Setup | null}
 */
export function fromFragment(fragment) {
  // `&` and `+` are operators too. Rules need a space, so `+` stands for one just if nothing else does.
  const escaped = fragment.slice(1).replace(/&(?!(rules|name|set|misere|all|given|grundy)=)/g, "%26");
  const fields = new URLSearchParams(/%20| /.test(escaped) ? escaped.replaceAll("+", "%2B") : escaped);
  const rules = fields.get("rules");
  if (rules === null) return null;
  /** @param {string} key */
  const isOn = (key) => !["0", "false", "", null].includes(fields.get(key));
  return {
    name: fields.get("name") || BLANK.name,
    rules: rules.replace(/^\ufeff/, "").replace(/\r\n?/g, "\n"),
    set: fields.getAll("set").map((own) => [own.split("=")[0], own.slice(own.indexOf("=") + 1)]),
    misere: isOn("misere"),
    all: (fields.get("all") ?? "").split(",").filter((name) => name),
    given: fields.get("given") ?? "",
    grundy: isOn("grundy"),
  };
}
