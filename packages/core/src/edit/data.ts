export type JsonValue =
  string | number | boolean | null | readonly JsonValue[] | { readonly [key: string]: JsonValue };

/** Keys and list indexes, from the root of a file's data. */
export type DataPath = readonly (string | number)[];

export function isTable(value: unknown): value is Record<string, unknown> {
  return (
    typeof value === "object" && value !== null && !Array.isArray(value) && !(value instanceof Date)
  );
}

/** The value at `path`, or `undefined` if any step is missing or has another type. */
export function valueAt(data: unknown, path: DataPath): unknown {
  let value = data;
  for (const step of path) {
    const fits = typeof step === "number" ? Array.isArray(value) : isTable(value);
    if (!fits || !Object.hasOwn(value as object, step)) return undefined;
    value = Reflect.get(value as object, step);
  }
  return value;
}

/** Sets a value in place, creating missing tables on the way. */
export function putValue(data: unknown, path: DataPath, value: unknown): void {
  let parent = data as object;
  for (const [index, step] of path.entries()) {
    const child = index === path.length - 1 ? value : (valueAt(parent, [step]) ?? {});
    Reflect.set(parent, step, child);
    parent = child as object;
  }
}

/** Deep equality that ignores key order and prototypes, which differ between parsers. */
export function sameData(left: unknown, right: unknown): boolean {
  // YAML aliases can form cycles, or repeat one value billions of times.
  const compared = new Map<object, object>();
  const same = (a: unknown, b: unknown): boolean => {
    if (typeof a !== "object" || typeof b !== "object" || !a || !b) return Object.is(a, b);
    if (a instanceof Date) return b instanceof Date && Object.is(a.getTime(), b.getTime());
    if (compared.get(a) === b) return true;
    compared.set(a, b);
    const keys = Object.keys(a);
    return (
      Array.isArray(a) === Array.isArray(b) &&
      keys.length === Object.keys(b).length &&
      keys.every((key) => Object.hasOwn(b, key) && same(Reflect.get(a, key), Reflect.get(b, key)))
    );
  };
  return same(left, right);
}

/** The type of a value in a message: "a list", "null". */
export function kindOf(value: unknown): string {
  if (value === null) return "null";
  if (Array.isArray(value)) return "a list";
  if (value instanceof Date) return "a date";
  if (typeof value === "object") return "a set of keys";
  return typeof value === "bigint" ? "a number" : `a ${typeof value}`;
}
