// Sets text in lines, by the real widths of its glyphs. Each piece of a line has one font and one direction.
import bidiFactory from 'bidi-js';
import { LineBreaker } from 'linebreak';
import type { Face, Fonts } from './fonts';

export interface TextStyle {
  /** In points. */
  size: number;
  isBold?: boolean;
  colour?: string;
}

export interface Piece {
  text: string;
  face: Face;
  x: number;
  width: number;
}

export interface Line {
  pieces: Piece[];
  width: number;
}

const bidi = bidiFactory();
const graphemes = new Intl.Segmenter('en');
const lettersOf = (text: string): string[] => Array.from(graphemes.segment(text), ({ segment }) => segment);

/** Control codes, lone surrogates and noncharacters have no glyph, and XML forbids them. */
const printable = (text: string): string =>
  text
    .toWellFormed()
    .replace(/(?!\n)[\s\p{Cc}\p{Noncharacter_Code_Point}]/gu, ' ')
    .replace(/\p{Bidi_Control}/gu, '')
    .replace(/ +/g, ' ')
    .replace(/\s*\n\s*/g, '\n')
    .trim();

export class Typesetter {
  constructor(private readonly fonts: Fonts) {}

  /** From left to right. fontkit shapes and reverses a right-to-left word, and the words are put in order here. */
  private piecesOf(text: string, isBold: boolean, direction: 'ltr' | 'rtl'): Pick<Piece, 'text' | 'face'>[] {
    const embedding = bidi.getEmbeddingLevels(text, direction);
    const isMixed = embedding.levels.some((level) => level > 0);
    const pieces: (Pick<Piece, 'text' | 'face'> & { index: number; level: number })[] = [];
    for (const { segment: given, index } of graphemes.segment(text)) {
      const { face, letter: segment } = this.fonts.glyphFor(given, isBold);
      // Spaces, digits and signs in mixed text stand alone, so that no renderer orders them again.
      const level = isMixed && !/^\p{L}/u.test(segment) ? -1 : (embedding.levels[index] ?? 0);
      const mirrored = (embedding.levels[index] ?? 0) % 2 ? bidi.getMirroredCharacter(segment) : null;
      const last = pieces.at(-1);
      if (last?.face === face && last.level === level && level >= 0) last.text += segment;
      else pieces.push({ text: mirrored ?? segment, face, index, level });
    }
    // An SVG viewer drops the spaces at a text's ends, so those become pieces of their own.
    if (!isMixed)
      return pieces.flatMap(({ text, face }) =>
        text.split(/(^ | $)/).flatMap((part) => (part ? { text: part, face } : [])),
      );
    const order = bidi.getReorderedIndices(text, embedding);
    return pieces.sort((a, b) => order.indexOf(a.index) - order.indexOf(b.index));
  }

  private line(text: string, { size, isBold = false }: TextStyle, direction: 'ltr' | 'rtl'): Line {
    let x = 0;
    const pieces = this.piecesOf(text.trimEnd(), isBold, direction).map(({ text, face }) => {
      const width = (face.font.layout(text).advanceWidth * size) / face.font.unitsPerEm;
      x += width;
      return { text, face, x: x - width, width };
    });
    return { pieces, width: x };
  }

  /** Text that needs more than `most` lines ends in an ellipsis. A word wider than a line is broken. */
  wrap(text: string, style: TextStyle, width: number, most = Number.POSITIVE_INFINITY): Line[] {
    const lines: { text: string; direction: 'ltr' | 'rtl' }[] = [];
    const fits = (words: string) => this.line(words, style, 'ltr').width <= width + 0.01;
    // No line holds more characters than it is points wide, and a reply may be megabytes long.
    for (const paragraph of printable(text.slice(0, 4 * (most + 1) * width)).split('\n')) {
      if (lines.length > most) break;
      const direction = bidi.getEmbeddingLevels(paragraph).paragraphs[0]?.level ? 'rtl' : 'ltr';
      let line = '';
      for (const { substring: word } of new LineBreaker(paragraph)) {
        if (lines.length > most) break;
        for (const part of fits(word) ? [word] : lettersOf(word)) {
          if (lines.length > most) break;
          if (line && !fits(line + part)) {
            lines.push({ text: line, direction });
            line = '';
          }
          line += part;
        }
      }
      lines.push({ text: line, direction });
    }
    const last = lines.length > most ? lines[most - 1] : undefined;
    if (last) {
      const letters = lettersOf(last.text.trimEnd());
      while (letters.length && !fits(`${letters.join('')}…`)) letters.pop();
      last.text = `${letters.join('')}…`;
    }
    return lines.slice(0, most).map(({ text, direction }) => this.line(text, style, direction));
  }

  widthOf(text: string, style: TextStyle): number {
    return this.line(printable(text), style, 'ltr').width;
  }
}
