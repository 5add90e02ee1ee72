export const releases7 = ``;
