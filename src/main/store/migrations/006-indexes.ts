export const indexes = '';
