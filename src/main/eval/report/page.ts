// The frame of a report's page. Every value goes through `html`, which escapes it, and the page's policy forbids all loading.
import { createHash } from 'node:crypto';
import { html, raw } from 'hono/html';
import { bundledPath } from '../../formats/bundled';
import { diskFile } from '../../formats/source';

export type Html = ReturnType<typeof html>;

let resources: { script: string; digest: string; style: string } | undefined;

function readResources() {
  const text = (name: string): string => diskFile(bundledPath('resources/report', name)).text();
  const script = text('report.js');
  return { script, digest: createHash('sha256').update(script).digest('base64'), style: text('report.css') };
}

/** `imageOrigin` is the one place on the web that the page may show a picture from. */
export async function page(title: string, body: Html, imageOrigin = ''): Promise<string> {
  resources ??= readResources();
  const { script, digest, style } = resources;
  const policy = `default-src 'none'; img-src data: ${imageOrigin}; style-src 'unsafe-inline'; script-src 'sha256-${digest}'; base-uri 'none'`;
  const whole = await html`<!doctype html>
<html lang="en">
<head>
<meta charset="utf-8">
<meta http-equiv="Content-Security-Policy" content="${policy}">
<meta name="viewport" content="width=device-width, initial-scale=1">
<meta name="referrer" content="no-referrer">
<link rel="icon" href="data:,">
<title>${title}</title>
<style>${raw(style)}</style>
</head>
<body>${body}<script>${raw(script)}</script></body>
</html>
`;
  return whole.toString();
}

/** As entities: one character beyond Latin-1 makes V8 hold a page's pictures in two bytes each, and write them five times as slowly. */
const SIGNS: Record<string, string> = { correct: '&check;', wrong: '&#x2715;', unread: '?', failed: '!' };

export const outcomeTag = (outcome: string): Html =>
  html`<span class="outcome ${outcome}">${raw(SIGNS[outcome] ?? '')} ${outcome}</span>`;
