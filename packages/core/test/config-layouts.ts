import fc from "fast-check";

/** Turns a generator that makes choices into an arbitrary text, saved in every usual way. */
function layouts(generate) {
  return fc.gen().map((gen) => {
    const pick = (...options) => options[gen(fc.nat, options.length - 1)];
    const some = (...options) => options.filter(() => pick(false, true));
    const mix = (items) =>
      items
        .map((item) => [gen(fc.nat, 9), item])
        .sort((a, b) => a[0] - b[0])
        .map(([, item]) => item);
    const body = generate({ pick, some, mix }) + pick("\n", "", "\n\n");
    const eol = pick("\n", "\r\n", "mixed");
    const text = body.replaceAll("\n", () => (eol === "mixed" ? pick("\n", "\r\n") : eol));
    return pick("", "\uFEFF") + text;
  });
}

export const jsonLayouts = layouts(({ pick, some, mix }) => {
  const unit = pick("  ", "\t", "    ", "");
  const loose = pick(false, true);
  const colon = pick(": ", ":", " :  ");
  const gap = () => (loose ? pick("", "", " /* a, ] */", " // b, }\n", "\n// c\n") : pick("", " "));
  const write = (value, indent) => {
    if (typeof value !== "object" || value === null) return JSON.stringify(value);
    const [open, close] = Array.isArray(value) ? "[]" : "{}";
    const inner = indent + unit;
    const lead = pick(`\n${inner}`, `\n${inner}`, " ", "");
    const items = Object.entries(value).map(
      ([key, item]) =>
        `${gap()}${lead}${open === "{" ? `"${key}"${colon}` : ""}${write(item, inner)}${pick("", gap())}`,
    );
    const tail = (loose ? pick("", ",") : "") + gap() + pick(`\n${indent}`, lead, "");
    return items.length > 0 ? open + items.join(",") + tail + close : open + close;
  };
  const entries = () => [{ command: "a // b" }, ...some({ hooks: [{ command: "nagi é" }] })];
  const hooks = mix([
    [pick("Start", "Other"), entries()],
    ...some(["Stop", entries()], ["Idle", []]),
  ]);
  const root = mix(
    some(["hooks", Object.fromEntries(hooks)], ["env", { hooks: [1, null] }], ["url", "x/*y"]),
  );
  return (loose ? pick("", "// top\n") : "") + write(Object.fromEntries(root), "");
});

export const tomlLayouts = layouts(({ pick, some, mix }) => {
  const note = () => pick("", "", " # note", "  ", "\n# below", "\n");
  const hooks = pick("none", "tables", "inline");
  const features = pick("none", "table", "inline", "dotted", "implied");
  const entry = '{ event = "Stop", command = "say #1" }';
  const pairs = some('model = "m"', "fake = '''\n[features]\n[[hooks]]\n'''", "day = 2024-01-02");
  const tables = some("[a]\nhooks = 1", '  [b."c d"]\n  x = [\n 1,\n]', "[[list]]");
  if (hooks === "inline") {
    const list = pick(`[${entry}]`, `[ ${entry}, ]`, `[\n  ${entry},\n]`, `[\n\t${entry} # c\n]`);
    pairs.push(`hooks = ${list}`);
  }
  if (hooks === "tables") tables.push('[[hooks]]\nevent = "Stop"\ncommand = "say"');
  if (features === "inline") pairs.push(`features = ${pick("{}", "{ a = 1 }", "{a.b=1}")}`);
  if (features === "dotted") pairs.push(pick("features.a = 1", '"features" . a.b = 1'));
  if (features === "table") tables.push(pick("[features]", '[ "features" ] # c\n\ta = 1'));
  if (features === "implied") tables.push("[features.deep]\na = 1");
  return [...mix(pairs), ...mix(tables)].map((part) => part + note()).join("\n");
});

export const yamlLayouts = layouts(({ pick, some, mix }) => {
  const unit = pick("  ", "    ", " ");
  const note = () => pick("", "", " # note", "  ", "\n# below", "\n", `\n${unit}${unit}# inner`);
  const dash = `\n${unit}${pick("", unit)}-${pick(" ", "   ")}`;
  const list = () =>
    pick(
      `${pick("", " &list")}${note()}${dash}a${note()}${pick("", `${dash}"b"`, `${dash}k: v`)}`,
      ` ${pick("[a]", "[ a, 'b' ]", "[a,]", "[]", `[\n${unit}${unit}a, # c\n${unit}${unit}b\n${unit} ]`)}`,
      `\n${unit}# - off`,
    );
  const text = (indent) => `text: ${pick("|", "|+", ">-")}\n${indent}${unit}enabled: [x]`;
  const children = mix([
    pick(`enabled:${list()}`, "other: 1"),
    ...some("disabled: []", "none:", text(unit)),
  ]);
  const plugins = pick(
    `plugins:${note()}${children.map((child) => `\n${unit}${child}${note()}`).join("")}`,
    `plugins: ${pick("{enabled: [a]}", "{ other: 1 }", "{}")}`,
  );
  const others = some(`memory:\n${unit}enabled: true`, `list:\n- a\n- b: c`, "none:", text(""));
  const parts = mix([...others, pick(plugins, plugins, "model: m")]);
  return pick("", "---\n", "# top\n") + parts.map((part) => part + note()).join("\n");
});
