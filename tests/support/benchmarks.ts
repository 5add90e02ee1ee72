// For tests that read files with no core.
import { installBenchmarks } from '../../src/main/benchmarks/registry';

installBenchmarks();
