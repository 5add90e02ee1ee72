/** A time just inside a numbered frame, so that rounding in the video's timestamps cannot put it in the one before. */
export const atFrame = (frame: number, rate: number): number => (frame + 0.25) / rate;
