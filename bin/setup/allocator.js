/**
 * Left alone, glibc keeps what large pictures and request bodies free, in each thread's arena: hundreds of megabytes in
 * a VisualNeedle run. It reads these only when a process starts.
 */
export const ALLOCATOR = {
  MALLOC_ARENA_MAX: '2',
  MALLOC_MMAP_THRESHOLD_: '2097152',
  MALLOC_TRIM_THRESHOLD_: '4194304',
};

/** Once this process has read them, they are kept from ffmpeg and Python models. */
export function unsetAllocator() {
  for (const [name, value] of Object.entries(ALLOCATOR)) if (process.env[name] === value) delete process.env[name];
}
