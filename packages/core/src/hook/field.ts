/** The value of a field that is named by its keys joined with dots. A key may hold dots itself. */
export function fieldOf(data: unknown, name: string): unknown {
  const step = (value: unknown, key: string): unknown =>
    typeof value === "object" && value !== null && Object.hasOwn(value, key)
      ? Reflect.get(value, key)
      : undefined;
  return step(data, name) ?? name.split(".").reduce(step, data);
}
