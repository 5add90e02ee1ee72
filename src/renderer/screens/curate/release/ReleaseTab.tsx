export function ReleaseTab(_: { dataset: string }) {
  return null;
}
