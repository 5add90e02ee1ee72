import { existsSync, readdirSync, readFileSync } from 'node:fs';
import { dirname, join, relative } from 'node:path';
import { expect, test } from 'vitest';
import { ROOT } from '../support/files';
import { REFERENCE_PAGES } from '../support/reference-pages';

const README = join(ROOT, 'README.md');
const pages = readdirSync(join(ROOT, 'docs'), { recursive: true, encoding: 'utf8' }).flatMap((name) =>
  name.endsWith('.md') ? join(ROOT, 'docs', name) : [],
);
const prose = (file: string) => readFileSync(file, 'utf8').replaceAll(/^```.*?^```/gms, '');

const anchorsOf = (file: string) =>
  [...prose(file).matchAll(/^#+ (.+)/gm)].map(([, heading = '']) =>
    heading
      .toLowerCase()
      .replaceAll(/[^\w -]/g, '')
      .replaceAll(' ', '-'),
  );

const linksOf = (file: string) =>
  [...prose(file).matchAll(/\]\((?!https?:)([^)#]*)(?:#([^)]+))?\)/g)].map(([, path, anchor]) => ({
    target: path ? join(dirname(file), path) : file,
    anchor,
  }));

test('every link in the docs leads to a file and a heading that exist', () => {
  const broken = [README, join(ROOT, 'CHANGELOG.md'), ...pages].flatMap((file) =>
    linksOf(file)
      .filter(({ target, anchor }) => !existsSync(target) || (anchor && !anchorsOf(target).includes(anchor)))
      .map(({ target, anchor = '' }) => `${relative(ROOT, file)}: ${relative(ROOT, target)}#${anchor}`),
  );
  expect(broken).toEqual([]);
});

test('the README leads to every page', () => {
  const linked = linksOf(README).map(({ target }) => target);
  expect(pages.filter((page) => !linked.includes(page))).toEqual([]);
});

test.each(Object.entries(REFERENCE_PAGES))('the reference page %s says what the code does', async (name, generate) => {
  await expect(generate()).toMatchFileSnapshot(join(ROOT, 'docs/reference', name));
});
