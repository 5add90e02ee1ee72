import react from '@vitejs/plugin-react';
import { defineConfig } from 'electron-vite';
import { scoringDigest } from './bin/setup/scoring-digest.js';

/** Loaded at every start, or before the first request. Node loads one bundle much faster than their hundreds of files. */
const BUNDLED = ['commander', 'lru-cache', 'openai', 'string-width', 'undici', 'yaml', 'yauzl', 'zod'];

/** The notices of the libraries in each bundle, which their licences ask to travel with it. */
const license = { fileName: 'licenses.json' };

export default defineConfig({
  main: {
    define: { 'process.env.FRAMEJUDGE_SCORING_DIGEST': JSON.stringify(scoringDigest(import.meta.dirname)) },
    build: {
      license,
      externalizeDeps: { exclude: BUNDLED },
      rollupOptions: {
        input: {
          desktop: 'src/main/hosts/desktop/main.ts',
          core: 'src/main/hosts/desktop/core-entry.ts',
          cli: 'src/main/hosts/cli/main.ts',
          library: 'src/main/hosts/library/main.ts',
        },
      },
    },
  },
  // A sandboxed preload must be one CommonJS file.
  preload: { build: { rollupOptions: { output: { format: 'cjs', entryFileNames: '[name].cjs' } } } },
  renderer: {
    plugins: [react()],
    build: { license, minify: true, cssCodeSplit: false, assetsInlineLimit: 0, chunkSizeWarningLimit: 1500 },
  },
});
