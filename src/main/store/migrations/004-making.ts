export const making = '';
