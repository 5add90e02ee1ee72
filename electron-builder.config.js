// Use `npm run package`, which first puts ffmpeg and the libraries' notices into out/package/.
import { existsSync, readFileSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { Arch } from 'electron-builder';
import { bundledInto } from './bin/package/notices.js';
import { inRoot, readJson } from './bin/setup/shell.js';

const { platform, arch, env } = process;
const electronDist = env.ELECTRON_OVERRIDE_DIST_PATH;
const isSigned = Boolean(env.CSC_LINK || env.CSC_NAME);
const { dependencies } = readJson(inRoot('package.json'));
const inBundle = bundledInto('main').flatMap(({ name }) => (name in dependencies ? name : []));

/** @type {import('electron-builder').Configuration} */
export default {
  appId: 'app.framejudge.desktop',
  copyright: 'Copyright © The FrameJudge contributors',
  // biome-ignore lint/suspicious/noTemplateCurlyInString: electron-builder fills these in.
  artifactName: '${productName}-${version}-${os}-${arch}.${ext}',
  directories: { output: 'dist', buildResources: 'resources/icons' },
  icon: 'resources/icons/icon.png',
  publish: null,
  ...(electronDist && {
    electronDist,
    electronVersion: readFileSync(join(electronDist, 'version'), 'utf8').trim().replace(/^v/, ''),
  }),
  electronLanguages: ['en', 'en-US', 'en-GB', 'en_GB'],
  // Both native modules ship Node-API builds, which Electron loads as they are.
  npmRebuild: false,

  files: [
    'out/{main,preload,renderer}/**',
    'bin/framejudge.js',
    'bin/setup/**',
    'configs/**',
    'resources/{icons,python,report}/**',
    'LICENSE',
    'NOTICE.md',
    ...[...inBundle, 'ffmpeg-static', 'node-addon-api', '@types'].map((name) => `!node_modules/${name}/**`),
    '!**/node_modules/**/*.{map,ts,mts,cts,md}',
    '!node_modules/better-sqlite3/{build,deps,src}/**',
    `!node_modules/better-sqlite3/prebuilds/!(${platform}-${arch}.node)`,
    '!node_modules/dejavu-fonts-ttf/ttf/!(DejaVuSansCondensed.ttf|DejaVuSansCondensed-Bold.ttf)',
    '!node_modules/pdfkit/js/pdfkit.{standalone.js,browser.mjs}',
    '!node_modules/fluent-ffmpeg/{coverage,doc,tools}/**',
    // On Linux the app loads only sharp's WebAssembly build.
    '!node_modules/@img/sharp-{libvips-,}linux*/**',
  ],
  asarUnpack: ['resources/**', 'node_modules/{better-sqlite3,sharp,@img}/**'],
  extraResources: [
    { from: 'out/package/ffmpeg', to: 'ffmpeg' },
    { from: 'out/package/THIRD-PARTY.txt', to: 'licenses/THIRD-PARTY.txt' },
    { from: 'resources/licenses', to: 'licenses' },
    { from: 'LICENSE', to: 'licenses/LICENSE' },
    { from: 'NOTICE.md', to: 'licenses/NOTICE.md' },
    { from: 'resources/cli', to: 'bin', filter: platform === 'win32' ? 'framejudge.cmd' : 'framejudge' },
  ],

  electronFuses: {
    // The command line in resources/bin is the app, run as Node.
    runAsNode: true,
    // Turning this off would also turn off NODE_EXTRA_CA_CERTS, which a server with a private certificate needs.
    enableNodeOptionsEnvironmentVariable: true,
    enableNodeCliInspectArguments: false,
    onlyLoadAppFromAsar: true,
    enableEmbeddedAsarIntegrityValidation: true,
    grantFileProtocolExtraPrivileges: false,
    // Setting fuses breaks Electron's own signature, and a pull request's build gets no other.
    resetAdHocDarwinSignature: true,
  },

  beforePack(target) {
    if (target.electronPlatformName !== platform || Arch[target.arch] !== arch)
      throw new Error(
        `ffmpeg and the native modules here are for ${platform} ${arch}. Package on the system that the app is for.`,
      );
    if (!existsSync(inRoot('out/package/ffmpeg/BUILD.txt')))
      throw new Error('No ffmpeg is ready to go into the app. Use "npm run package".');
  },
  afterPack({ packager, appOutDir }) {
    // electron-builder leaves this in an Electron that it did not download itself.
    rmSync(join(packager.getResourcesDir(appOutDir), 'default_app.asar'), { force: true });
  },

  mac: {
    target: 'dmg',
    // As Electron asks from version 44 on.
    minimumSystemVersion: '13.0',
    category: 'public.app-category.developer-tools',
    // Apple silicon runs nothing unsigned, so without a certificate the app is signed ad hoc.
    ...(!isSigned && { identity: '-', hardenedRuntime: false, notarize: false }),
  },
  dmg: { writeUpdateInfo: false },
  win: { target: 'nsis' },
  nsis: { oneClick: false, allowToChangeInstallationDirectory: true, differentialPackage: false },
  linux: { target: ['AppImage', 'tar.gz'], category: 'Science', executableName: 'framejudge', syncDesktopName: true },
};
