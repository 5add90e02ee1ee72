export const releases = '';
