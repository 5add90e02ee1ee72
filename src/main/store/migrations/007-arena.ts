export const arena7 = ``;
