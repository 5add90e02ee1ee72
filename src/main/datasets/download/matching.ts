// Which member of an archive is a wanted file. FOLDER/a/b.mp4 is the member whose path is, or ends in, a/b.mp4.
import { posix } from 'node:path';
import { JOINED_EXTENSION } from '../../media/frame-folder';
import type { Member } from './archive';

const plain = (name: string): string => name.normalize('NFC');

/** `x/a/b`, `a/b` and `b`. */
function tailsOf(path: string): string[] {
  const parts = plain(path).split('/');
  return parts.map((_, index) => parts.slice(index).join('/'));
}

/** A table may name its media without their extensions. */
const bare = (name: string): string => name.replace(/\.(?:mp4|m4v|mov|mkv|webm|avi|jpe?g|png|webp|gif)$/i, '');

export class Wanted {
  /** Each name within the download, by what follows the folder in it. */
  private readonly names: Map<string, string>;

  constructor(
    folder: string,
    names: string[],
    private readonly hasFrames = false,
  ) {
    this.names = new Map(names.map((name) => [plain(posix.relative(folder, name)), name]));
  }

  get left(): string[] {
    return [...this.names.values()];
  }

  get isEmpty(): boolean {
    return this.names.size === 0;
  }

  private tailsFitting(member: string): string[] {
    return [...new Set([member, bare(member)])].flatMap(tailsOf).filter((tail) => this.names.has(tail));
  }

  fitting(member: string): string | undefined {
    return this.tailsFitting(member)[0];
  }

  private takeTail(tail: string): string {
    const name = this.names.get(tail) as string;
    this.names.delete(tail);
    return name;
  }

  /** The name that this member fits, which is then wanted no longer. */
  take(member: string): string {
    return this.takeTail(this.fitting(member) as string);
  }

  /** The leading names that pass the test. */
  takeFirst(test: (name: string) => boolean): string[] {
    const taken: string[] = [];
    for (const [tail, name] of this.names) {
      if (!test(name)) break;
      taken.push(this.takeTail(tail));
    }
    return taken;
  }

  takeAll(): string[] {
    return this.takeFirst(() => true);
  }

  /** Of several members that fit, the one at the very path is taken. Two that differ are never guessed between. */
  takeAmong(members: Member[]): { found: Map<string, Map<string, Member>>; ambiguous: string[] } {
    const candidates = new Map<string, { root: string; member: Member }[]>();
    const add = (tail: string, root: string, member: Member) =>
      candidates.get(tail)?.push({ root, member }) ?? candidates.set(tail, [{ root, member }]);
    for (const member of members) {
      for (const tail of this.tailsFitting(member.name)) add(tail, member.name, member);
      // A folder of frames is one medium.
      const parent = posix.dirname(member.name);
      for (const tail of this.hasFrames ? tailsOf(parent + JOINED_EXTENSION) : [])
        if (this.names.has(tail)) add(tail, parent, member);
    }
    const [found, ambiguous] = [new Map<string, Map<string, Member>>(), [] as string[]];
    for (const [tail, all] of candidates) {
      const name = this.takeTail(tail);
      const [chosen = all] = [name, tail]
        .map((path) => all.filter(({ root }) => root === path || bare(root) === path))
        .filter((exact) => exact.length);
      const byInnerName = Map.groupBy(chosen, ({ root, member }) => member.name.slice(root.length + 1));
      const differs = [...byInnerName.values()].some(
        (rivals) => new Set(rivals.map(({ member }) => member.content ?? member.name)).size > 1,
      );
      if (differs) ambiguous.push(name);
      else found.set(name, new Map([...byInnerName].map(([inner, [first]]) => [inner, first?.member as Member])));
    }
    return { found, ambiguous };
  }
}
