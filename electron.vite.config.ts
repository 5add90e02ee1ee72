import react from '@vitejs/plugin-react';
import { defineConfig } from 'electron-vite';
import { build, type Plugin } from 'vite';
import { scoringDigest } from './bin/setup/scoring-digest.js';

/** Loaded at every start, or before the first request. Node loads one bundle much faster than their hundreds of files. */
const BUNDLED = ['commander', 'lru-cache', 'openai', 'string-width', 'undici', 'yaml', 'yauzl', 'zod'];

/** The notices of the libraries in each bundle, which their licences ask to travel with it. */
const license = { fileName: 'licenses.json' };

/** A pack's page, beside the app's. It is one classic script, since a page that is opened from disk can load no module. */
const packPage: Plugin = {
  name: 'pack-page',
  apply: 'build',
  async closeBundle() {
    await build({
      configFile: false,
      logLevel: 'warn',
      root: 'src/renderer/pack',
      plugins: [react()],
      define: { 'process.env.NODE_ENV': '"production"' },
      build: {
        outDir: '../../../out/renderer/pack',
        emptyOutDir: true,
        // For older ones, `light-dark()` is rewritten in a way that loses the player's own dark colours.
        cssTarget: ['chrome123', 'firefox125', 'safari17.5'],
        license: { fileName: 'licenses.md' },
        lib: { entry: 'main.tsx', name: 'page', formats: ['iife'], fileName: () => 'page.js', cssFileName: 'page' },
      },
    });
  },
};

/** An exported lmms-eval task carries this script, so it shares no chunk with the app. */
const scorer: Plugin = {
  name: 'scorer',
  async closeBundle() {
    const output = { format: 'cjs', entryFileNames: 'scorer.cjs' } as const;
    await build({
      configFile: false,
      logLevel: 'warn',
      build: {
        ssr: 'src/main/hosts/scorer/main.ts',
        outDir: 'out/main',
        emptyOutDir: false,
        rollupOptions: { output },
      },
    });
  },
};

export default defineConfig({
  main: {
    plugins: [scorer],
    define: { 'process.env.FRAMEJUDGE_SCORING_DIGEST': JSON.stringify(scoringDigest(import.meta.dirname)) },
    build: {
      license,
      externalizeDeps: { exclude: BUNDLED },
      rollupOptions: {
        input: {
          desktop: 'src/main/hosts/desktop/main.ts',
          core: 'src/main/hosts/desktop/core-entry.ts',
          cli: 'src/main/hosts/cli/main.ts',
          child: 'src/main/hosts/child/entry.ts',
          library: 'src/main/hosts/library/main.ts',
        },
      },
    },
  },
  // A sandboxed preload must be one CommonJS file.
  preload: { build: { rollupOptions: { output: { format: 'cjs', entryFileNames: '[name].cjs' } } } },
  renderer: {
    plugins: [react(), packPage],
    build: { license, minify: true, cssCodeSplit: false, assetsInlineLimit: 0, chunkSizeWarningLimit: 1500 },
  },
});
