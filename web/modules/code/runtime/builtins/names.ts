// The build shortens names, and programs print and compare those of Node's classes.

export function keepNames(classes: Record<string, object>): void {
  for (const [value, named] of Object.entries(classes)) Object.defineProperty(named, "name", { value });
}
