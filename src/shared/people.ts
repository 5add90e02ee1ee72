/** Equal for names that differ only in letter case, Unicode form or spacing. */
export const personKey = (name: string): string => name.normalize('NFKC').replace(/\s+/g, ' ').trim().toLowerCase();

/** The spelling that `known` already has for this name, or else the name itself, tidied. */
export function knownSpelling(name: string, known: string[]): string {
  const tidy = name.normalize('NFC').replace(/\s+/g, ' ').trim();
  return (
    known.find((person) => person === name.trim()) ??
    known.find((person) => personKey(person) === personKey(name)) ??
    tidy
  );
}
