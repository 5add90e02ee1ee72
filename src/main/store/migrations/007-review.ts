export const review7 = ``;
