export function isCheckout(root: string): boolean;
export function toolsFolder(root: string): string;
