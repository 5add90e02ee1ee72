/** A square matrix, row after row. */
export class Matrix {
  readonly cells: Float64Array;

  constructor(readonly size: number) {
    this.cells = new Float64Array(size * size);
  }

  static of(size: number, cell: (row: number, column: number) => number): Matrix {
    const matrix = new Matrix(size);
    for (let row = 0; row < size; row++)
      for (let column = 0; column < size; column++) matrix.add(row, column, cell(row, column));
    return matrix;
  }

  at(row: number, column: number): number {
    return this.cells[row * this.size + column] as number;
  }

  add(row: number, column: number, value: number): void {
    this.cells[row * this.size + column] = this.at(row, column) + value;
  }

  /** Adds `weight` times the outer product of (e_a - e_b): one edge of a graph's Laplacian. */
  addEdge(a: number, b: number, weight: number): void {
    this.add(a, a, weight);
    this.add(b, b, weight);
    this.add(a, b, -weight);
    this.add(b, a, -weight);
  }

  /** The quadratic form on (e_a - e_b). Of a covariance, the variance of a difference. */
  across(a: number, b: number): number {
    return this.at(a, a) + this.at(b, b) - 2 * this.at(a, b);
  }

  diagonal(): Float64Array {
    return new Float64Array(this.size).map((_, index) => this.at(index, index));
  }

  /** Adds `factor` times a row of `source` to a row of this. */
  private addRow(row: number, source: Matrix, sourceRow: number, factor: number): void {
    const { size, cells } = this;
    const from = source.cells;
    for (let to = row * size, at = sourceRow * size, end = to + size; to < end; to++, at++)
      cells[to] = (cells[to] as number) + factor * (from[at] as number);
  }

  times(other: Matrix): Matrix {
    const product = new Matrix(this.size);
    for (let i = 0; i < this.size; i++) for (let k = 0; k < this.size; k++) product.addRow(i, other, k, this.at(i, k));
    return product;
  }

  /** This, times `middle`, times this again: the covariance of this times a vector whose covariance is `middle`. */
  around(middle: Matrix): Matrix {
    return this.times(middle).times(this);
  }

  apply(vector: ArrayLike<number>): Float64Array {
    return new Float64Array(this.size).map((_, row) => {
      let sum = 0;
      for (let column = 0; column < this.size; column++) sum += this.at(row, column) * (vector[column] as number);
      return sum;
    });
  }

  /** Of a positive definite matrix, which needs no pivoting: Gauss-Jordan elimination in place on a copy. */
  inverse(): Matrix {
    const { size } = this;
    const result = new Matrix(size);
    const { cells } = result;
    cells.set(this.cells);
    for (let pivot = 0; pivot < size; pivot++) {
      const scale = 1 / result.at(pivot, pivot);
      cells[pivot * size + pivot] = 1;
      for (let column = 0; column < size; column++) cells[pivot * size + column] = result.at(pivot, column) * scale;
      for (let row = 0; row < size; row++) {
        if (row === pivot) continue;
        const factor = result.at(row, pivot);
        cells[row * size + pivot] = 0;
        result.addRow(row, result, pivot, -factor);
      }
    }
    return result;
  }
}
