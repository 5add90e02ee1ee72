/** The headings of a table's columns of numbers. */
export function NumberHeads({ titles }: { titles: readonly string[] }) {
  return titles.map((title) => (
    <th key={title} className="number">
      {title}
    </th>
  ));
}
