export function CurateScreen(_: { name?: string }) {
  return null;
}
