export function isCheckout(root: string): boolean;
export function cacheFolder(): string;
export function toolsFolder(root: string): string;
