// FrameJudge as npm installs it from a fresh clone, on the Node that `npm run test:install` was started with.
import { execFileSync } from 'node:child_process';
import { cpSync, existsSync, mkdirSync, readdirSync } from 'node:fs';
import { delimiter, dirname, join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { expect, test } from '@playwright/test';
import { goTo } from '../e2e/app';
import { ROOT, removeScratch, scratch, write } from '../support/files';
import { finish, playFirstVideo, start, testFlags, WINDOWS, windowOf } from './programs';

const NODE = process.env.npm_node_execpath ?? process.execPath;
const NPM = WINDOWS ? 'npm.cmd' : 'npm';
const [major = 0, minor = 0] = execFileSync(NODE, ['-p', 'process.versions.node']).toString().split('.').map(Number);
const nodeIsOld = major < 22 || (major === 22 && minor < 15);

let env: Record<string, string | undefined>;
let repository: string;

test.afterAll(removeScratch);
test.beforeAll(() => {
  // Without what the npm that runs these tests has added.
  const path = (process.env.PATH ?? '').split(delimiter).filter((folder) => !folder.startsWith(ROOT));
  env = Object.fromEntries(
    Object.entries(process.env).filter(([name]) => !/^(?:npm_|FRAMEJUDGE_|PATH$|Path$)/.test(name)),
  );
  Object.assign(env, { PATH: [dirname(NODE), ...path].join(delimiter), XDG_CACHE_HOME: scratch() });

  // The working tree as it is, committed or not.
  repository = scratch();
  const files = execFileSync('git', ['ls-files', '-z', '--cached', '--others', '--exclude-standard'], { cwd: ROOT });
  for (const file of files.toString().split('\0'))
    if (file && existsSync(join(ROOT, file))) cpSync(join(ROOT, file), join(repository, file));
  const git = (...args: string[]) => execFileSync('git', args, { cwd: repository, stdio: 'pipe' });
  git('init');
  git('add', '.');
  git('-c', 'user.name=test', '-c', 'user.email=test@example.invalid', 'commit', '--no-gpg-sign', '-m', 'test');
});

const SOURCES = {
  async tarball() {
    const name = (await finish(NPM, ['pack', '--silent'], { cwd: repository, env })).stdout.trim();
    return join(repository, name);
  },
  git: async () => `git+${pathToFileURL(repository).href}`,
};

async function install(source: string, isGlobal: boolean) {
  const cwd = join(scratch(), 'my project');
  write(join(cwd, 'package.json'), { private: true });
  const prefix = join(cwd, 'prefix');
  if (isGlobal) mkdirSync(join(prefix, 'lib'), { recursive: true });
  await finish(NPM, ['install', source, ...(isGlobal ? ['--global', '--prefix', prefix] : [])], { cwd, env });
  const commands = isGlobal ? join(prefix, WINDOWS ? '' : 'bin') : join(cwd, 'node_modules/.bin');
  return { cwd, command: join(commands, WINDOWS ? 'framejudge.cmd' : 'framejudge') };
}

const listing = (folder: string) => readdirSync(folder, { recursive: true }).sort();

for (const [name, source] of Object.entries(SOURCES)) {
  for (const isGlobal of [false, true]) {
    test(`from ${name}, ${isGlobal ? 'globally' : 'into a project'}`, async () => {
      const { cwd, command } = await install(await source(), isGlobal);
      const installed = listing(cwd);
      const workspace = scratch();

      const demo = await finish(command, ['demo', '--workspace', workspace], { cwd, env });
      expect(demo.stdout).toContain('baseline-search on the dense pictures: 83.3% standard');
      expect(existsSync(join(env.XDG_CACHE_HOME as string, 'framejudge-tools/node'))).toBe(nodeIsOld);

      await test.step('the desktop window opens', async () => {
        const flags = { FRAMEJUDGE_ELECTRON_FLAGS: testFlags().join(' ') };
        const app = start(command, ['--workspace', workspace], { cwd, env: { ...env, ...flags } });
        try {
          const page = await windowOf(app);
          await goTo(page, 'Datasets');
          await page.getByRole('link', { name: 'demo', exact: true }).click();
          await playFirstVideo(page);
        } finally {
          await app.stop();
        }
      });

      await test.step('without Electron, the app is served', async () => {
        const app = start(command, ['--workspace', workspace], {
          cwd,
          env: { ...env, ELECTRON_OVERRIDE_DIST_PATH: scratch() },
        });
        try {
          const url = new URL(await app.says(/http:\/\/127\.0\.0\.1\S+token=\w+/));
          const page = await fetch(url.origin, {
            headers: { authorization: `Bearer ${url.searchParams.get('token')}` },
          });
          expect(await page.text()).toContain('<title>FrameJudge');
        } finally {
          await app.stop();
        }
      });

      if (!isGlobal) {
        const script = `import { evaluate } from 'framejudge';
          const options = { workspace: process.argv[1], dataset: 'demo', model: 'baseline-motion', limit: 2, fresh: true };
          console.log(await evaluate(options).then(({ items }) => items.map((item) => item.outcome).join(), (error) => error.message));`;
        const { stdout } = await finish(NODE, ['--input-type=module', '-e', script, workspace], { cwd, env });
        expect(stdout).toMatch(nodeIsOld ? /needs Node 22\.15 or later/ : /^correct,correct/);
      }

      // So a folder that the user cannot write to will do.
      expect(listing(cwd)).toEqual(installed);
      for (const file of ['LICENSE', 'NOTICE.md', 'out/renderer/licenses.json'])
        expect(installed).toContainEqual(expect.stringContaining(join('framejudge', file)));
    });
  }
}
