import { existsSync } from 'node:fs';
import { createRequire } from 'node:module';
import { runPackage } from './checkout.js';
import { onPath, run, SetupError, say } from './shell.js';

const INSTALLED = [
  '/Applications/Google Chrome.app/Contents/MacOS/Google Chrome',
  'C:\\Program Files\\Google\\Chrome\\Application\\chrome.exe',
];

function installed() {
  const playwrights = createRequire(import.meta.url)('playwright').chromium.executablePath();
  const candidates = [
    process.env.FRAMEJUDGE_TEST_BROWSER,
    ...['chromium', 'chromium-browser', 'google-chrome'].map(onPath),
    ...INSTALLED,
    playwrights,
  ];
  return candidates.find((path) => path && existsSync(path));
}

/** A Chromium for the end-to-end tests, fetched if there is none. */
export function findBrowser() {
  if (!installed()) {
    say('getting a browser for the end-to-end tests');
    runPackage('playwright', ['install', 'chromium', '--no-shell'], {});
  }
  if (!installed() && process.getuid?.() === 0 && onPath('apt-get')) {
    const env = { ...process.env, DEBIAN_FRONTEND: 'noninteractive' };
    run('apt-get', ['update', '-qq'], { env });
    run('apt-get', ['install', '-y', '-qq', 'chromium', 'xvfb', 'xauth'], { env });
  }
  const browser = installed();
  if (!browser)
    throw new SetupError(
      'No browser could be fetched. Install Chrome or Chromium, or set FRAMEJUDGE_TEST_BROWSER to one.',
    );
  return browser;
}
