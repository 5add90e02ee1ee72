export function CompareScreen(_: { name?: string }) {
  return null;
}
