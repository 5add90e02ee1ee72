// `framejudge rate` on million-row vote tables, beside Python's csv.DictReader reading them. Needs python3, on Linux or macOS.
import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { bundledPath } from '../src/main/formats/bundled';
import { seededRandom } from '../src/shared/stats/random';
import { anyPair, evenRatings, play } from '../tests/support/studies';
import { medianOf, repeated, run, scratch, seconds } from './speed/measure';

const ROWS = Number(process.argv[2] ?? 1_000_000);
const TRUTH = evenRatings(100, 600);
const READ = `import csv, sys
with open(sys.argv[1], newline='', encoding='utf-8') as file:
    for row in csv.DictReader(file): pass`;
/** Runs a command, and prints what it took with all of its threads and children. */
const MEASURE = `import json, resource, subprocess, sys, time
started = time.perf_counter()
subprocess.run(sys.argv[1:], stdout=subprocess.DEVNULL, check=True)
wall, used = time.perf_counter() - started, resource.getrusage(resource.RUSAGE_CHILDREN)
print(json.dumps({'wall': wall, 'cpu': used.ru_utime + used.ru_stime, 'megabytes': used.ru_maxrss / (2**20 if sys.platform == 'darwin' else 2**10)}))`;

interface Layout {
  name: string;
  head: string;
  votesPerBattle: number;
  line(vote: { battle: number; rater: number; a: string; b: string; winner: string }): string;
}

const LAYOUTS: Layout[] = [
  {
    name: '3 columns',
    head: 'model_a,model_b,winner',
    votesPerBattle: 1,
    line: ({ a, b, winner }) => `${a},${b},${winner}`,
  },
  {
    name: '5 columns, an id for each vote',
    head: 'id,model_a,model_b,winner,judge',
    votesPerBattle: 1,
    line: ({ battle, rater, a, b, winner }) => `${battle},${a},${b},${winner},rater-${rater}`,
  },
  {
    name: '8 columns, quoted, 5 votes a battle',
    head: 'id,prompt,model_x,model_y,worker,winner,left,right',
    votesPerBattle: 5,
    line: ({ battle, rater, a, b, winner }) => `${battle},${battle % 20},1,2,${rater},"${winner}","${a}","${b}"`,
  },
];

function saved({ head, votesPerBattle, line }: Layout): string {
  const random = seededRandom(1);
  const lines = [head];
  for (let battle = 0; lines.length <= ROWS; battle++) {
    const pair = anyPair(TRUTH.length, random);
    for (let vote = 0; vote < votesPerBattle; vote++) {
      const winner = ['model_b', 'tie', 'model_a'][2 * play(TRUTH, pair, random)] as string;
      const rater = Math.floor(random() * 1000);
      lines.push(line({ battle, rater, a: `video-model-${pair.a}`, b: `video-model-${pair.b}`, winner }));
    }
  }
  const file = join(scratch(), 'votes.csv');
  writeFileSync(file, `${lines.join('\r\n')}\r\n`);
  return file;
}

type Used = Record<'wall' | 'cpu' | 'megabytes', number>;
const measure = async (...command: string[]): Promise<Used> =>
  JSON.parse((await run('python3', ['-c', MEASURE, ...command])).stdout);

console.log(
  `${ROWS.toLocaleString('en')} rows, 100 models. The targets are 2.5 times DictReader's time, and 800 MB.\n`,
);
console.log('| Table | DictReader | rate | Wall ratio | CPU ratio | Peak memory |\n|---|---:|---:|---:|---:|---:|');
for (const layout of LAYOUTS) {
  const file = saved(layout);
  const trials = await repeated(async () => ({
    peer: await measure('python3', '-c', READ, file),
    own: await measure(process.execPath, bundledPath('bin/framejudge.js'), 'rate', file, '--json'),
  }));
  const of = (who: 'peer' | 'own', what: keyof Used) =>
    medianOf(
      trials.map((trial) => trial[who]),
      what,
    );
  const ratio = (what: keyof Used) => (of('own', what) / of('peer', what)).toFixed(2);
  const cells = [layout.name, seconds(of('peer', 'wall')), seconds(of('own', 'wall')), ratio('wall'), ratio('cpu')];
  console.log(`| ${cells.join(' | ')} | ${of('own', 'megabytes').toFixed(0)} MB |`);
}
