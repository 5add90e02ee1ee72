export function MakeTab(_: { dataset: string }) {
  return null;
}
