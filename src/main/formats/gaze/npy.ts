import { AppError } from '../../../shared/errors';
import { checkCount } from '../limits';

const READERS: Record<string, [size: number, read: (view: DataView, at: number, little: boolean) => number]> = {
  f8: [8, (view, at, little) => view.getFloat64(at, little)],
  f4: [4, (view, at, little) => view.getFloat32(at, little)],
  i8: [8, (view, at, little) => Number(view.getBigInt64(at, little))],
  i4: [4, (view, at, little) => view.getInt32(at, little)],
};

/** A NumPy array of numbers with shape (N, `columns`), as its rows. */
export function readNpy(bytes: Uint8Array, path: string, columns: number): number[][] {
  const fault = (what: string) =>
    new AppError('input', `${path} ${what}. Save it with numpy.save, as numbers of shape (N, ${columns}).`);
  const buffer = Buffer.from(bytes.buffer, bytes.byteOffset, bytes.length);
  if (buffer.length < 12 || buffer.toString('latin1', 0, 6) !== '\x93NUMPY') throw fault('is not a NumPy file');
  const start = buffer[6] === 1 ? 10 + buffer.readUInt16LE(8) : 12 + buffer.readUInt32LE(8);
  const header = buffer.toString('latin1', 0, Math.min(start, 2 ** 16));
  const [, order, type = ''] = /'descr': *'([<>])([fi][48])'/.exec(header) ?? [];
  const [, rows, width] = /'shape': *\((\d+), *(\d+)\)/.exec(header)?.map(Number) ?? [];
  const [size, read] = READERS[type] ?? [];
  if (!size || !read) throw fault('does not hold plain numbers');
  if (rows === undefined || width !== columns)
    throw fault(`has the shape ${/'shape': *(\([^)]*\))/.exec(header)?.[1]}`);
  if (buffer.length < start + rows * columns * size) throw fault('is cut short');
  checkCount(path, 'rows', rows);
  const view = new DataView(buffer.buffer, buffer.byteOffset + start);
  const byColumn = /'fortran_order': *True/.test(header);
  const cell = (row: number, column: number) =>
    read(view, size * (byColumn ? column * rows + row : row * columns + column), order === '<');
  return Array.from({ length: rows }, (_, row) =>
    Array.from({ length: columns }, (_cell, column) => cell(row, column)),
  );
}
