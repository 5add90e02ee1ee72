import { writeFileSync } from 'node:fs';
import { ensureBuild, runPackage } from '../setup/checkout.js';
import { inRoot, onPath } from '../setup/shell.js';
import { buildDeb } from './deb.js';
import { stageFfmpeg } from './ffmpeg.js';
import { thirdPartyNotices } from './notices.js';

/** Packages the app for this system into `dist/`. `args` go to electron-builder, but `--deb` makes the Debian package alone. */
export function packageApp(args) {
  ensureBuild();
  stageFfmpeg(inRoot('out/package/ffmpeg'));
  writeFileSync(inRoot('out/package/THIRD-PARTY.txt'), thirdPartyNotices());
  // A secret that a workflow lacks arrives empty, and electron-builder would take that for a certificate's path.
  const env = Object.fromEntries(Object.entries(process.env).filter(([, value]) => value !== ''));
  const targets = args.map((arg) => (arg === '--deb' ? '--dir' : arg));
  const flags = ['--config', 'electron-builder.config.js', '--publish', 'never', ...targets];
  const wantsDeb = args.includes('--deb') || (args.length === 0 && process.platform === 'linux' && onPath('dpkg-deb'));
  return runPackage('electron-builder', flags, { env, stdio: 'inherit' }) && (!wantsDeb || buildDeb());
}
