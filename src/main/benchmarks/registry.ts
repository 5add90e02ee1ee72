// The one place that names the benchmarks' folders. Those in configs/benchmarks/ need no line here.

import type { BenchmarkDefinition } from '../../shared/benchmark-file';
import type { CuratedBenchmark } from '../curation/benchmark';
import { tableMaking } from '../curation/make/table';
import { type Benchmark, benchmarkOf, registerBenchmarks } from '../eval/benchmark';
import { exportedRunsIn } from '../eval/logs/exported-runs';
import { custom, tableBenchmark, userBenchmark, withOwnTable } from '../eval/table-benchmark';
import { bundledDefinitions } from './bundled';
import { withGrounding } from './nextgqa/index';
import { ovoBench } from './ovo-bench/index';
import { withHighlights } from './qvhighlights/index';
import { streamGaze } from './streamgaze/index';
import { withStreaming } from './streamingbench/index';
import { tempCompass } from './tempcompass/index';
import { videoAutoBench } from './videoautobench/index';
import { videoAutoArena } from './videoautobench/source';
import { withPairScores } from './vinoground/index';
import { visualNeedle } from './visualneedle/index';

/** Code that adds to a benchmark's file, by the benchmark's id. */
const EXTENSIONS: Record<string, (fromFile: Benchmark) => Benchmark> = {
  nextgqa: withGrounding,
  qvhighlights: withHighlights,
  streamingbench: withStreaming,
  vinoground: withPairScores,
};

/** Battles that can be downloaded, and become an arena. */
export const PUBLISHED_ARENAS: Pick<Benchmark, 'id' | 'title' | 'about' | 'download'>[] = [videoAutoArena];

const withTyping = (benchmark: Benchmark, definition?: BenchmarkDefinition): CuratedBenchmark => ({
  ...benchmark,
  making: tableMaking(definition),
});

function fromFiles(): Benchmark[] {
  return bundledDefinitions().map((definition) => {
    const benchmark = withTyping(tableBenchmark(definition), definition);
    return EXTENSIONS[benchmark.id]?.(benchmark) ?? benchmark;
  });
}

let all: Benchmark[] | undefined;

export function installBenchmarks(): void {
  registerBenchmarks({
    builtIn() {
      if (all) return all;
      // Looking for a file's name costs nothing, so those that are known by their files' names are tried first.
      const { named = [], others = [] } = Object.groupBy(fromFiles(), ({ byFileNames }) =>
        byFileNames ? 'named' : 'others',
      );
      all = [...named, streamGaze, tempCompass, videoAutoBench, ovoBench, ...others, visualNeedle, withTyping(custom)];
      return all;
    },
    exportedRuns: exportedRunsIn,
    fromDefinition: (definition) =>
      definition.same_as
        ? withOwnTable(benchmarkOf({ benchmark: definition.same_as }))
        : withTyping(userBenchmark(definition), definition),
  });
}
