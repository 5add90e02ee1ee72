// Commands that open the app: in its own window, or on loopback.
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { resolve } from 'node:path';
import type { Command } from 'commander';
import { bundledPath, isPackaged } from '../../formats/bundled';
import { type Session, wholeNumber } from './session';

/** A desktop app that fails within this time never showed its window. */
const START_MS = 10_000;

async function serve(session: Session, port: number): Promise<void> {
  await session.call('workspace.info', {});
  session.core.collectsBatches = true;
  session.core.startSecond = (await import('../child/start')).startSecondCore;
  const { startWebHost } = await import('../web/server');
  const host = await startWebHost(session.core, port);
  session.print(
    { url: host.url },
    () => `FrameJudge is at ${host.url}\nOpen that address in a browser. Ctrl+C stops it.`,
  );
  await new Promise((stop) => process.on('SIGINT', stop).on('SIGTERM', stop));
  host.close();
}

/** Returns why the window could not be opened, or undefined once it has been closed. */
async function openDesktop(session: Session): Promise<string | undefined> {
  if (process.platform === 'linux' && !process.env.DISPLAY && !process.env.WAYLAND_DISPLAY)
    return 'There is no display';
  const electron = session.launcher.findElectron();
  if (!electron) return "Electron's binary could not be downloaded";
  const { path } = await session.call('workspace.info', {});
  const { config } = session.flags;
  const args = [`--workspace=${path}`, ...(config ? [`--config=${resolve(config)}`] : [])];
  if (!isPackaged) args.unshift(bundledPath());
  args.push(...(process.env.FRAMEJUDGE_ELECTRON_FLAGS?.match(/\S+/g) ?? []));
  // Chromium refuses to start its sandbox as root.
  if (process.getuid?.() === 0) args.push('--no-sandbox');
  const { ELECTRON_RUN_AS_NODE: _, ...env } = process.env;
  const started = Date.now();
  const child = spawn(electron, args, { env, stdio: ['ignore', 2, 2] });
  let stopped = false;
  const stop = () => {
    stopped = true;
    child.kill();
  };
  process.on('SIGINT', stop).on('SIGTERM', stop);
  const [code] = await once(child, 'exit').catch(() => [1]);
  if (code === 0 || stopped) return undefined;
  if (Date.now() - started < START_MS) return 'The desktop app could not start';
  session.status = 2;
  return undefined;
}

export function addAppCommands(program: Command, session: Session): void {
  program
    .command('open', { isDefault: true })
    .description('open the desktop app (the default)')
    .argument('[unknown...]')
    .usage('[options]')
    .action(async ([unknown]: string[]) => {
      if (unknown !== undefined) program.error(`error: there is no command "${unknown}". See framejudge --help.`);
      session.fetchFfmpegIfMissing();
      const obstacle = await openDesktop(session);
      if (obstacle === undefined) return;
      session.note(`${obstacle}, so the same app is served on this machine instead.`);
      await serve(session, 0);
    });

  program
    .command('serve')
    .description('serve the app on loopback, for a browser')
    .option('--port <n>', 'the port (default: any free one)', wholeNumber(0))
    .action(({ port = 0 }: { port?: number }) => {
      session.fetchFfmpegIfMissing();
      return serve(session, port);
    });
}
