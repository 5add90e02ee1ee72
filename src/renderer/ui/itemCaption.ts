/** What kind of question it is, after anything in `first`. Own questions all have the task `custom`, which says nothing. */
export function itemCaption({ task, groups }: { task: string; groups: string[] }, ...first: string[]): string {
  return [...new Set([...first, ...(task === 'custom' ? [] : [task]), ...groups])].join(' · ');
}
