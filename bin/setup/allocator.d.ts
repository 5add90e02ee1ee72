export const ALLOCATOR: Record<string, string>;
export function unsetAllocator(): void;
