// The notices of every library in the packaged app, taken from the libraries themselves.
import { existsSync, readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { inRoot, readJson } from '../setup/shell.js';

/** What the bundler took into `out/main` or `out/renderer`. */
export const bundledInto = (part) => readJson(inRoot('out', part, 'licenses.json'));

function describe(folder) {
  const { name, version, license } = readJson(join(folder, 'package.json'));
  // sharp's builds list the libraries inside them, libvips among them, in their READMEs.
  const wanted = name.startsWith('@img/sharp-') ? /^(?:licen[cs]e|readme)/i : /^(?:licen[cs]e|copying|notice)/i;
  const files = readdirSync(folder, { withFileTypes: true }).filter((file) => file.isFile() && wanted.test(file.name));
  const text = files.map((file) => readFileSync(join(folder, file.name), 'utf8').trim()).join('\n\n');
  return { name, version, identifier: license, text };
}

export function thirdPartyNotices() {
  const installed = Object.entries(readJson(inRoot('package-lock.json')).packages)
    .filter(([path, { dev }]) => path && !dev && existsSync(inRoot(path)))
    .map(([path]) => describe(inRoot(path)));
  const all = [...bundledInto('main'), ...bundledInto('renderer'), ...installed];
  const sections = new Map(
    all.map(({ name, version, identifier = 'see below', text }) => [
      `${name} ${version} (${identifier})`,
      text || 'The package names this licence, and carries no text of it.',
    ]),
  );
  return [...sections.keys()]
    .sort()
    .map((title) => `${title}\n${'='.repeat(title.length)}\n\n${sections.get(title)}\n`)
    .join('\n\n');
}
