// A Debian package of the unpacked app. electron-builder's own needs a homepage, and downloads a Ruby to build it.
import { execFileSync } from 'node:child_process';
import { chmodSync, cpSync, mkdirSync, rmSync, symlinkSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { inRoot, readJson, run } from '../setup/shell.js';

const APP = '/opt/FrameJudge';
const DEPENDS = 'libgtk-3-0, libnss3, libasound2, libgbm1, libxtst6, libnotify4, libsecret-1-0, xdg-utils';

const lines = (fields, separator) =>
  Object.entries(fields)
    .map(([name, value]) => `${name}${separator}${value}\n`)
    .join('');

export function buildDeb() {
  const { name, productName, desktopName, version, description, author } = readJson(inRoot('package.json'));
  const arch = execFileSync('dpkg', ['--print-architecture'], { encoding: 'utf8' }).trim();
  const stage = inRoot('dist/deb');
  const staged = (path) => {
    mkdirSync(dirname(join(stage, path)), { recursive: true });
    return join(stage, path);
  };
  rmSync(stage, { recursive: true, force: true });
  const unpacked = inRoot('dist', process.arch === 'x64' ? 'linux-unpacked' : `linux-${process.arch}-unpacked`);
  cpSync(unpacked, staged(APP), { recursive: true, verbatimSymlinks: true });
  symlinkSync(`${APP}/resources/bin/${name}`, staged(`/usr/bin/${name}`));
  cpSync(inRoot('resources/icons/icon.svg'), staged(`/usr/share/icons/hicolor/scalable/apps/${name}.svg`));
  cpSync(inRoot('LICENSE'), staged(`/usr/share/doc/${name}/copyright`));
  const entry = {
    Type: 'Application',
    Name: productName,
    Comment: description,
    Exec: `${APP}/${name}`,
    Icon: name,
    StartupWMClass: name,
    Categories: 'Science;',
  };
  writeFileSync(staged(`/usr/share/applications/${desktopName}`), `[Desktop Entry]\n${lines(entry, '=')}`);
  const control = {
    Package: name,
    Version: version,
    Architecture: arch,
    Maintainer: author,
    'Installed-Size': Number.parseInt(execFileSync('du', ['-sk', stage], { encoding: 'utf8' }), 10),
    Depends: DEPENDS,
    Section: 'science',
    Priority: 'optional',
    Description: description,
  };
  writeFileSync(staged('DEBIAN/control'), lines(control, ': '));
  // The builder's umask must not decide who can run the app.
  execFileSync('chmod', ['-R', 'u+rwX,go=rX', stage]);
  // Ubuntu 24.04 and later give Chromium no other sandbox.
  chmodSync(staged(`${APP}/chrome-sandbox`), 0o4755);
  const file = inRoot('dist', `${name}_${version}_${arch}.deb`);
  const built = run('dpkg-deb', ['--root-owner-group', '-Zzstd', '--build', stage, file]);
  rmSync(stage, { recursive: true });
  return built;
}
