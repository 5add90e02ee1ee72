/** A square matrix, row after row. */
export class Matrix {
  readonly cells: Float64Array;

  constructor(readonly size: number) {
    this.cells = new Float64Array(size * size);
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

  times(other: Matrix): Matrix {
    const product = new Matrix(this.size);
    for (let i = 0; i < this.size; i++) {
      for (let k = 0; k < this.size; k++)
        for (let j = 0; j < this.size; j++) product.add(i, j, this.at(i, k) * other.at(k, j));
    }
    return product;
  }

  apply(vector: ArrayLike<number>): Float64Array {
    return Float64Array.from({ length: this.size }, (_, row) => {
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
        for (let column = 0; column < size; column++) result.add(row, column, -factor * result.at(pivot, column));
      }
    }
    return result;
  }
}
